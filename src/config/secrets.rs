//! The values of the variables that the config names.

use std::collections::BTreeMap;

use secrecy::SecretString;

#[derive(Clone, Debug, Default)]
pub struct Secrets(pub(super) BTreeMap<String, SecretString>);

impl Secrets {
    /// Loading a config fails unless every variable that it names is here.
    pub fn get(&self, variable: &str) -> Option<&SecretString> {
        self.0.get(variable)
    }
}
