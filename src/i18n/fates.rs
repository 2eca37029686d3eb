//! The sentence for each fate of a message.

use super::Phrase;
use crate::domain::Fate;

impl From<Fate> for Phrase<'static> {
    fn from(fate: Fate) -> Self {
        match fate {
            Fate::NotAddressed => Self::FateNotAddressed,
            Fate::NotListed => Self::FateNotListed,
            Fate::FromBot => Self::FateFromBot,
            Fate::Blocked => Self::FateBlocked,
            Fate::NoRole => Self::FateNoRole,
            Fate::RateLimited => Self::FateRateLimited,
            Fate::QueueFull => Self::FateQueueFull,
            Fate::TooOld => Self::FateTooOld,
            Fate::Waiting => Self::FateWaiting,
            Fate::Merged => Self::FateMerged,
            Fate::OverBudget => Self::FateOverBudget,
            Fate::ModelDown => Self::FateModelDown,
            Fate::ModelFailed => Self::FateModelFailed,
            Fate::Silent => Self::FateSilent,
            Fate::OnCard => Self::FateOnCard,
            Fate::Stopped => Self::FateStopped,
            Fate::OwnFault => Self::FateOwnFault,
            Fate::Sending => Self::FateSending,
            Fate::ReplyRefused => Self::FateReplyRefused,
            Fate::Answered => Self::FateAnswered,
        }
    }
}
