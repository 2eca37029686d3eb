//! Lenient reading of JSON. A field that is missing or of the wrong type gets its default, and
//! costs nothing else in its message.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A part of a message that is not read yet, since its type depends on the rest.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Payload(Option<Box<RawValue>>);

impl Payload {
    /// The payload as the struct `T`, or `T`'s default if it is not an object.
    pub fn read<T: DeserializeOwned + Default>(&self) -> T {
        self.read_if_it_opens_with('{')
    }

    /// Left alone, serde would also take an array for a struct, and an object for an enum.
    fn read_if_it_opens_with<T: DeserializeOwned + Default>(&self, opening: char) -> T {
        let json = self.0.as_deref().map(RawValue::get).filter(|it| it.starts_with(opening));
        json.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default()
    }
}

/// Reads a field that should be a string, as text or as an enum.
pub fn string<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(Payload::deserialize(field)?.read_if_it_opens_with('"'))
}

/// Reads a field that should be an object.
pub fn object<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(Payload::deserialize(field)?.read())
}

/// Reads a field that should be an array of objects.
pub fn objects<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<Vec<T>, D::Error> {
    let items: Vec<Payload> = Payload::deserialize(field)?.read_if_it_opens_with('[');
    Ok(items.iter().map(Payload::read).collect())
}
