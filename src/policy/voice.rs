//! Anyone whose words are in a prompt, and so may be steering the model.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Member, OUTSIDE, Roles};
use crate::chat::{Name, UserId};

const NO_NAME: &str = "?";

/// Someone whose words are in a prompt, or outside text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Voice {
    /// `None` for outside text.
    pub speaker: Option<(UserId, Name)>,
    /// As they were when the words were said.
    pub roles: Roles,
}

impl Voice {
    /// A fetched page, a forward, a file, or the output of a server that is not trusted.
    pub fn outside() -> Self {
        Self { speaker: None, roles: Roles::of([OUTSIDE]) }
    }

    /// The same voice without its name, for an audience that has not seen its speaker.
    #[must_use]
    pub fn nameless(self) -> Self {
        Self { speaker: self.speaker.map(|(id, _)| (id, Name::new(NO_NAME))), ..self }
    }

    /// Whether it is a person's, and has lost their name.
    pub fn is_nameless(&self) -> bool {
        self.speaker.as_ref().is_some_and(|(_, name)| name.as_str() == NO_NAME)
    }

    /// Each of `voices` once, without its name.
    pub fn all_nameless(voices: &[Self]) -> BTreeSet<Self> {
        voices.iter().cloned().map(Self::nameless).collect()
    }

    /// The speaker's id, or `None` for outside text.
    pub fn id(&self) -> Option<UserId> {
        self.speaker.as_ref().map(|(id, _)| *id)
    }
}

impl From<&Member> for Voice {
    fn from(member: &Member) -> Self {
        let speaker = Some((member.id(), member.sender.name.clone()));
        Self { speaker, roles: member.roles.clone() }
    }
}
