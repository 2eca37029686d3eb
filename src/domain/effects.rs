//! What a tool says that its calls may do.

use crate::chat::Right;

/// One kind of thing that a call may do besides reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It changes a workspace, or something outside the gateway.
    Writes,
    /// It lasts in later prompts of its audience, as a note does.
    Lasts,
    /// It drafts instructions that every chat may come to read.
    Instructs,
    /// It posts to people.
    Speaks,
    /// It uses the bot's rights on a platform.
    ActsOnPlatform,
    /// It has a model do further work.
    Delegates,
}

/// A tool's declaration, by which delegates and jobs are limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    kinds: &'static [Effect],
    /// The arguments that only comment on a call, and do not change what it does.
    pub remarks: &'static [&'static str],
    /// The platform's right that a call uses.
    pub right: Option<Right>,
}

impl Effects {
    /// A call changes nothing.
    pub const READS: Self = Self::of(&[]);

    /// What is assumed of a tool that declares nothing, so that only a chat's own turn may use it.
    pub const UNKNOWN: Self = Self::of(&[
        Effect::Writes,
        Effect::Lasts,
        Effect::Instructs,
        Effect::Speaks,
        Effect::ActsOnPlatform,
        Effect::Delegates,
    ]);

    /// These effects, and no argument that is only a remark.
    pub const fn of(kinds: &'static [Effect]) -> Self {
        Self { kinds, remarks: &[], right: None }
    }

    /// Those of a platform action. Its `reason` is only a remark.
    pub const fn using(right: Right) -> Self {
        Self { kinds: &[Effect::ActsOnPlatform], remarks: &["reason"], right: Some(right) }
    }

    /// Whether a call has no effect beyond `allowed`.
    pub fn are_within(self, allowed: &[Effect]) -> bool {
        self.kinds.iter().all(|effect| allowed.contains(effect))
    }

    /// Whether all that a call does is to have a model work.
    pub fn only_delegate(self) -> bool {
        self.kinds == [Effect::Delegates]
    }
}
