//! What the gateway knows of a message besides its words.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::escape::NOTE;
use crate::chat::{MessageId, UserId};

/// More names than this would cost more tokens than the refusals that they spare.
const MOST_TOOLS: usize = 20;

/// The facts that go before a message. They are fixed when it arrives, so that no prompt changes later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub at: Timestamp,
    /// `at` in its chat's time zone.
    pub time: String,
    pub message: Option<MessageId>,
    /// Its sender's, from the config.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<String>,
    /// A sentence on the tools that its sender would be refused, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<String>,
    /// The message that it replies to, and who wrote that. A moderator's "ban him" needs the ids even
    /// where the words are left out, or have been deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replies_to: Option<(MessageId, UserId)>,
}

impl Stamp {
    /// Records that the sender would be `refused` some of the offered tools, and not the `others`.
    pub fn set_tools(&mut self, refused: &[&str], others: &[&str]) {
        let list = |names: &[&str]| {
            let more = if names.len() > MOST_TOOLS { " and more" } else { "" };
            names.iter().take(MOST_TOOLS).copied().collect::<Vec<_>>().join(", ") + more
        };
        self.tools = match refused {
            [] => None,
            _ if refused.len() <= MOST_TOOLS || refused.len() <= others.len() => {
                Some(format!("They would be refused: {}.", list(refused)))
            }
            _ if others.is_empty() => Some("They would be refused every tool.".into()),
            _ => Some(format!("They would be refused every tool but: {}.", list(others))),
        };
    }

    /// The line before the message.
    pub(super) fn render(&self) -> String {
        let id = self.message.map(|MessageId(id)| format!(" (id {id})")).unwrap_or_default();
        let roles = (!self.roles.is_empty())
            .then(|| format!("Its sender's roles: {}.", self.roles.join(", ")));
        let sentences = [
            Some(format!("{NOTE}: the next message{id} was sent {}.", self.time)),
            roles,
            self.tools.clone(),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
