//! Why a call did not run.

use crate::i18n::{Language, OwnedPhrase, Phrase};
use crate::policy::{Denial, Shortfall};

/// Why the gate turned a call away.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Policy(Denial),
    Paused,
    ChatOff,
    /// It was approved, but not by people who could approve it now.
    ApprovalLapsed,
    HoldsSecret,
    TooLongToShow,
    TooManyPending,
    NoApprovalsChat,
    Undeliverable,
    ToolChanged,
    KeepsFailing,
    NotInThisCapacity,
    /// The platform's rights do not reach. `right` is the platform's own name for the one at stake.
    Rights {
        shortfall: Shortfall,
        right: &'static str,
    },
    /// The tool does not exist, or the arguments do not fit it.
    Invalid(String),
    /// As `Invalid`, with a phrase for people. `reason` is for the model and the audit log.
    Phrased {
        reason: String,
        phrase: OwnedPhrase,
    },
    /// What validators found.
    Blocked(String),
    /// Which skills to load first.
    SkillUnread(String),
}

impl Refusal {
    /// An invalid call, of which the model is told `phrase` in English.
    pub fn invalid(phrase: impl Into<OwnedPhrase>) -> Self {
        let phrase = phrase.into();
        Self::Phrased { reason: phrase.said_in(Language::English), phrase }
    }

    /// The reason, for people to read.
    pub fn explain(&self, language: Language) -> String {
        let phrase = match self {
            Self::Policy(Denial::NoRule) => Phrase::WhyNoRule,
            Self::Policy(Denial::Rule) => Phrase::WhyDenyRule,
            Self::Policy(Denial::Unverified) => Phrase::WhyUnverified,
            Self::Policy(Denial::Catastrophic) => Phrase::WhyCatastrophic,
            Self::ChatOff => Phrase::WhyChatOff,
            Self::ApprovalLapsed => Phrase::WhyApprovalLapsed,
            Self::Paused => Phrase::WhyPaused,
            Self::HoldsSecret => Phrase::WhySecret,
            Self::TooLongToShow => Phrase::WhyTooLong,
            Self::TooManyPending => Phrase::WhyTooManyPending,
            Self::NoApprovalsChat => Phrase::WhyNoApprovalsChat,
            Self::Undeliverable => Phrase::WhyUndeliverable,
            Self::ToolChanged => Phrase::WhyToolChanged,
            Self::NotInThisCapacity => Phrase::WhyCapacity,
            Self::KeepsFailing => Phrase::WhyKeepsFailing,
            Self::Rights { shortfall, right } => match shortfall {
                Shortfall::Protected => Phrase::WhyProtected,
                Shortfall::BotLacksRight => Phrase::WhyBotLacksRight { right },
                Shortfall::BotIsOutranked => Phrase::WhyBotOutranked,
                Shortfall::LacksRight => Phrase::WhyLacksRight { right },
                Shortfall::IsOutranked => Phrase::WhyOutranked,
            },
            Self::Phrased { phrase, .. } => return phrase.said_in(language),
            Self::Invalid(reason) | Self::Blocked(reason) | Self::SkillUnread(reason) => {
                return reason.clone();
            }
        };
        language.say(phrase)
    }

    /// In the words of the audit log and of the model.
    pub fn reason(&self) -> String {
        match self {
            Self::Phrased { reason, .. } => reason.clone(),
            _ => self.explain(Language::English),
        }
    }
}
