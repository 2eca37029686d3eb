//! Evidence.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::chat::Untrusted;

/// What a tool returned, as the gateway saw it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub url: Option<String>,
    pub title: String,
    pub at: Timestamp,
    pub text: Untrusted,
    /// The call's arguments, which are the model's words and so prove nothing when they come back.
    pub asked: String,
}
