//! The JSON Schemas of tools, which their servers write in many dialects. No I/O.

mod coerce;
mod dialect;
mod keywords;
mod portable;
#[cfg(test)]
mod tests;

pub use coerce::coerce;
pub use portable::portable;
use serde_json::Value;

/// Why a tool's schema can neither be offered nor check arguments.
#[derive(Debug, thiserror::Error)]
#[error("its schema is not valid JSON Schema ({0})")]
pub struct Unusable(String);

/// Checks arguments against `schema`, in whichever dialect it is.
pub fn validator(schema: &Value) -> Result<jsonschema::Validator, Unusable> {
    compile(&dialect::modern(schema))
}

fn compile(modern: &Value) -> Result<jsonschema::Validator, Unusable> {
    jsonschema::draft202012::new(modern).map_err(|error| {
        Unusable(format!("{} {}", error.instance_path(), error.masked()).trim().to_owned())
    })
}
