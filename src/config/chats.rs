//! The tables of `[chats]`.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;

use super::values::duration_or_off;
use crate::chat::{Address, BadId};

/// The most that `recent` may be, which is one page of a platform's history.
pub(super) const MOST_RECENT: u32 = 100;

/// Which chats a table is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum ChatKey {
    /// `"*"`, which holds the defaults.
    All,
    One(Address),
}

impl TryFrom<String> for ChatKey {
    type Error = BadId;

    fn try_from(text: String) -> Result<Self, BadId> {
        if text.trim() == "*" { Ok(Self::All) } else { text.parse().map(Self::One) }
    }
}

impl fmt::Display for ChatKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("*"),
            Self::One(address) => address.fmt(f),
        }
    }
}

/// One table of `[chats]`. A key that a thread's table leaves out is taken from its chat's, and then
/// from the defaults.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChatConfig {
    pub listen: Option<bool>,
    pub answer: Option<AnswerMode>,
    pub enabled: Option<bool>,
    /// One of `[models]`.
    pub model: Option<String>,
    /// Added to the system prompt.
    pub prompt: Option<String>,
    /// How many messages from before a mention the model sees.
    pub recent: Option<u32>,
    /// How long messages that are not addressed to the bot are stored, where a platform has no history.
    #[serde(default, deserialize_with = "duration_or_off")]
    pub keep: Option<Duration>,
    /// How long a turn waits for more from the same sender.
    #[serde(default, deserialize_with = "duration_or_off")]
    pub settle: Option<Duration>,
    /// How long whoever was just answered needs no mention.
    #[serde(default, deserialize_with = "duration_or_off")]
    pub follow_up: Option<Duration>,
    /// What is posted when someone joins.
    pub welcome: Option<String>,
}

/// Which messages the agent answers in a chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerMode {
    Addressed,
    Always,
}
