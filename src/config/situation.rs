//! Turns a policy test into who asks, where, and with which voices.

use super::mistake::suggest;
use super::{Config, PolicyTest};
use crate::chat::{Address, BadId, ChatId, Name, NativeId, Network, Sender, SenderKind, UserId};
use crate::policy::Roles;

/// Stands for any chat that no rule lists.
const ELSEWHERE: ChatId = ChatId { network: Network::LOCAL, id: NativeId::new(0) };

/// Who asks, with whose words in the prompt, and where.
pub struct Situation {
    pub requester: Roles,
    /// Each as it was written, with its roles.
    pub voices: Vec<(String, Roles)>,
    pub chat: Address,
}

/// Why the people that a test or a command line describes cannot be made out.
#[derive(Debug, thiserror::Error)]
pub enum SituationError {
    #[error(transparent)]
    Id(#[from] BadId),
    #[error("there is no role `{role}`; {suggestion}")]
    UnknownRole { role: String, suggestion: String },
}

impl PolicyTest {
    /// The situation that this test describes.
    pub fn situation(&self, config: &Config) -> Result<Situation, SituationError> {
        config.situation(self.person, &self.roles, &self.voices, self.chat)
    }
}

impl Config {
    /// The situation of a call that the operator describes. A voice is a person's id, or roles with
    /// commas between them. No platform is asked, so a person holds only the roles that list their
    /// id.
    pub fn situation(
        &self,
        person: Option<UserId>,
        roles: &[String],
        voices: &[String],
        chat: Option<Address>,
    ) -> Result<Situation, SituationError> {
        let chat = chat.unwrap_or(ELSEWHERE.into());
        let voice = |text: &String| {
            let roles = if text.contains(':') {
                let id = text.parse::<UserId>()?;
                self.roles_of(chat, Some(id), [])
            } else {
                self.roles_of(chat, None, text.split(','))
            };
            roles.map(|roles| (text.clone(), roles))
        };
        Ok(Situation {
            requester: self.roles_of(chat, person, roles.iter().map(String::as_str))?,
            voices: voices.iter().map(voice).collect::<Result<_, _>>()?,
            chat,
        })
    }

    fn roles_of<'a>(
        &'a self,
        chat: Address,
        person: Option<UserId>,
        more: impl IntoIterator<Item = &'a str>,
    ) -> Result<Roles, SituationError> {
        let known = || self.role_names();
        let mut held: Vec<_> = more.into_iter().map(str::trim).collect();
        if let Some(role) = held.iter().find(|role| known().all(|name| name != **role)) {
            let suggestion = suggest(role, known());
            return Err(SituationError::UnknownRole { role: (*role).to_owned(), suggestion });
        }
        if let Some(id) = person {
            let sender = Sender { id, name: Name::new(""), kind: SenderKind::Person, badges: None };
            let own = self.at(chat).roles.roles_of(&sender, &[]);
            held.extend(known().filter(|role| own.has(role)));
        }
        Ok(Roles::of(held))
    }
}
