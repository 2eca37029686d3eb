//! Who is heard, and where. The log says once why a chat or a person is not.

use std::sync::Arc;

use crate::backoff::Backoff;
use crate::chat::{Command, CommandName, Incoming, Place, Sender, SenderKind};
use crate::config::Config;
use crate::domain::NewPost;
use crate::gate::Directory;
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::services::{NoticeLimiter, Topic};
use crate::store::{Db, Result};

/// Checks places and people against the config.
pub struct AccessCheck {
    pub directory: Arc<Directory>,
    pub notices: Arc<NoticeLimiter>,
}

impl AccessCheck {
    /// Whether the bot serves `place`.
    pub fn is_listed(&self, config: &Config, place: &Place) -> bool {
        let listed = config.serves(place);
        let chat = place.address.chat;
        if !listed
            && !config.at(place.address).is_off()
            && self.notices.is_news(Topic::Unlisted(chat))
        {
            let id = place.listed_id();
            let key = chat.network.facts().list_key;
            let title = place.title.as_str();
            tracing::warn!(%chat, title, "ignoring a chat that is not listed; to serve it, add {id} to `{key}`");
        }
        listed
    }

    /// Whether `person` may address the bot in `place`.
    pub fn may_speak(&self, config: &Config, place: &Place, person: &Member) -> bool {
        let may = person.roles.has_any(config.at(place.address).speakers(place));
        if !may && self.notices.is_news(Topic::Stranger(person.id())) {
            let key = if place.is_dm() { "access.dm" } else { "access.group" };
            tracing::info!(user = %person.id(), "ignoring someone who holds no role in `{key}`");
        }
        may
    }

    /// Tells a person once a day that the bot does not talk to them in the DM `place`.
    pub fn refuse_dm(
        &self,
        db: &Db<'_>,
        config: &Config,
        place: &Place,
        sender: &Sender,
    ) -> Result<()> {
        if sender.kind != SenderKind::Person {
            return Ok(());
        }
        self.notices.post_once(
            db,
            config,
            Topic::RefusedDm(sender.id),
            Phrase::DmRefused,
            NewPost::notice(place.address, None),
        )
    }

    /// The sender of a message, with their roles. A look-up that fails is made once more where it
    /// decides whether they are heard at all. Its whole chat waits for that, so it is not done while
    /// look-ups keep failing.
    pub async fn speaker(
        &self,
        config: &Config,
        Incoming { place, sender, .. }: &Incoming,
    ) -> Member {
        let settings = config.at(place.address);
        let speaker = self.directory.member(config, place, sender.clone()).await;
        let is_heard_anyway =
            speaker.roles.has_any(settings.speakers(place)) && settings.access.blocked.is_empty();
        if is_heard_anyway
            || !speaker.roles.is_unverified()
            || !self.notices.is_news(Topic::NoRoles(place.address.chat))
        {
            return speaker;
        }
        Backoff::default().wait().await;
        self.directory.refresh(config, place, &speaker).await
    }

    /// The sender of a command, if they may give it. Approvers need not be people who may talk to
    /// the bot, and anyone may learn their own id, ask why they got no answer, or have their words erased.
    pub async fn caller(&self, config: &Config, command: &Command) -> Option<Member> {
        use CommandName::{Approve, Deny, Forget, Grants, Pending, Revoke, Whoami, Why};
        let place = &command.place;
        let settings = config.at(place.address);
        let for_approvers = matches!(
            command.name,
            Approve | Deny | Pending | Grants | Revoke | Whoami | Why | Forget
        );
        let holds_cards = config.is_any_staff_chat(place.address);
        let heard = (for_approvers && holds_cards) || self.is_listed(config, place);
        if !heard || !settings.hears(&command.sender) {
            return None;
        }
        let caller = self.directory.member(config, place, command.sender.clone()).await;
        let may =
            !settings.blocks(&caller) && (for_approvers || self.may_speak(config, place, &caller));
        may.then_some(caller)
    }
}
