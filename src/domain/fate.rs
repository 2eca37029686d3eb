//! What became of a message.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::chat::{Address, Incoming, MessageId, UserId};

/// Why a message was or was not answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Fate {
    NotAddressed,
    NotListed,
    /// A bot that is not listed sent it, or one that has had its turns in a row.
    FromBot,
    Blocked,
    NoRole,
    RateLimited,
    QueueFull,
    TooOld,
    /// Its turn is queued, or is running.
    Waiting,
    /// It became a part of its sender's earlier message.
    Merged,
    OverBudget,
    /// Its turn is put off until the model is back.
    ModelDown,
    ModelFailed,
    /// The model chose to say nothing.
    Silent,
    OnCard,
    /// It was stopped or deleted before it had an answer.
    Stopped,
    OwnFault,
    /// Its answer is still in the outbox.
    Sending,
    ReplyRefused,
    Answered,
}

impl Fate {
    /// Its name in one word, as it is stored and typed.
    pub fn name(self) -> String {
        self.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
    }

    /// What the operator can do about it, if anything.
    pub fn remedy(self) -> Option<&'static str> {
        Some(match self {
            Self::NotAddressed => {
                "Mention the bot, or reply to it. `follow_up` and `answer` under [chats] make it need fewer mentions."
            }
            Self::NotListed => {
                "Add the chat to the list in its platform's table, and see that it does not have `enabled = false`."
            }
            Self::FromBot => {
                "To let a bot speak, add it to `access.bots`. It gets five turns in a row."
            }
            Self::Blocked => "Its sender holds a role in `access.blocked`.",
            Self::NoRole => "Give its sender a role in `access.group`, or for a DM in `access.dm`.",
            Self::RateLimited => "The limit is `limits.messages_per_minute`.",
            Self::QueueFull => "The limit is `limits.queued_turns`.",
            Self::TooOld => "The limit is `limits.stale_after`.",
            Self::OverBudget => "The limits are `limits.tokens_per_day` and `limits.cost_per_day`.",
            Self::OwnFault => "The log has the cause.",
            Self::Sending => "See whether the platform is down or busy.",
            Self::ReplyRefused => {
                "Check the bot's rights in that chat. `doorkeep doctor` does that."
            }
            Self::Waiting
            | Self::Merged
            | Self::ModelDown
            | Self::ModelFailed
            | Self::Silent
            | Self::OnCard
            | Self::Stopped
            | Self::Answered => return None,
        })
    }
}

/// A fate that is not written yet.
pub struct FateNote {
    pub session: Address,
    pub message: MessageId,
    /// `None` for the refusal of a reply, which only amends what is known.
    pub sender: Option<UserId>,
    pub fate: Fate,
    pub detail: Option<String>,
}

impl FateNote {
    /// `message` has met `fate`.
    pub fn of(message: &Incoming, fate: Fate) -> Self {
        Self {
            session: message.place.address,
            message: message.id,
            sender: Some(message.sender.id),
            fate,
            detail: None,
        }
    }
}
