//! What the address of the policy page asks for.

use serde::Deserialize;

use crate::chat::{Address, BadId, UserId};

/// The fields of the page's forms, as they were typed. A blank one is left out.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    community: String,
    pub(super) chat: String,
    pub(super) tool: String,
    pub(super) arguments: String,
    pub(super) person: String,
    pub(super) roles: String,
    pub(super) voices: String,
}

impl Question {
    /// The community that was chosen.
    pub(super) fn community(&self) -> Option<&str> {
        given(&self.community)
    }

    /// The tool whose call is to be explained.
    pub(super) fn tool(&self) -> Option<&str> {
        given(&self.tool)
    }

    /// Where the call is made.
    pub(super) fn chat(&self) -> Result<Option<Address>, BadId> {
        given(&self.chat).map(str::parse).transpose()
    }

    /// The requester.
    pub(super) fn person(&self) -> Result<Option<UserId>, BadId> {
        given(&self.person).map(str::parse).transpose()
    }

    /// The requester's roles, which commas or spaces part.
    pub(super) fn roles(&self) -> Vec<String> {
        self.roles.split([',', ' ']).filter_map(given).map(str::to_owned).collect()
    }

    /// The other voices. Spaces part them, since commas join the roles of one.
    pub(super) fn voices(&self) -> Vec<String> {
        let voices = self.voices.split_whitespace().map(|it| it.trim_matches(','));
        voices.filter_map(given).map(str::to_owned).collect()
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|it| !it.is_empty())
}
