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
    /// `only` is set at the stage at which a job may use no other tools, and may post nothing.
    Job { name: String, only: Option<Vec<String>> },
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
            Self::Job { only: Some(only), .. } => only.iter().all(|it| it != tool),
            Self::Job { .. } => matches!(tool, "delegate" | "send_message" | "skill_propose"),
        }
    }

    /// Whether not even a card or a notice may be posted for it.
    pub fn is_silent(&self) -> bool {
        matches!(self, Self::Job { only: Some(_), .. })
    }

    pub fn job(&self) -> Option<&str> {
        if let Self::Job { name, .. } = self { Some(name) } else { None }
    }
}
