//! In what capacity a model is working, which bars some tools whatever the rules say.

use serde::{Deserialize, Serialize};

use super::TranscriptId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capacity {
    #[default]
    Chat,
    /// Doing a subtask for the turn in `parent`.
    Delegate { parent: TranscriptId },
}

impl Capacity {
    /// Whether its words go to people.
    pub fn speaks(&self) -> bool {
        *self == Self::Chat
    }

    pub fn bars(&self, tool: &str) -> bool {
        let lasts =
            matches!(tool, "memory_add" | "memory_replace" | "memory_remove" | "skill_propose");
        match self {
            Self::Chat => false,
            Self::Delegate { .. } => lasts || matches!(tool, "delegate" | "send_message"),
        }
    }
}
