//! Proof that the gate let one call through.

use serde_json::{Map, Value};

use crate::chat::Place;

pub type Arguments = Map<String, Value>;

pub struct Permit {
    tool: String,
    arguments: Arguments,
    place: Place,
}

impl Permit {
    pub fn tool(&self) -> &str {
        &self.tool
    }

    pub fn arguments(&self) -> &Arguments {
        &self.arguments
    }

    /// Where the call was asked for, which sets its audience.
    pub fn place(&self) -> &Place {
        &self.place
    }
}
