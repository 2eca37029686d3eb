//! The platforms that are on, and what they say of people's roles.

use std::sync::Arc;

use crate::chat::{
    Address, Badge, Mention, Moderation, Name, Place, Platform, Platforms, Sender, SenderKind,
    UserId,
};
use crate::config::Config;
use crate::domain::Call;
use crate::networks::BadgeScope;
use crate::policy::{Approvers, Holder, Member, Need, Roles, Roster, Voice};

const MOST_PINGS: usize = 20;

/// Finds people's roles, and whom to notify.
pub struct Directory(Platforms);

impl Directory {
    /// Over these platforms.
    pub fn new(platforms: &[Arc<dyn Platform>]) -> Self {
        Self(Platforms::new(platforms))
    }

    /// All that are on.
    pub fn platforms(&self) -> &Platforms {
        &self.0
    }

    /// The platform of `at`, unless that is off.
    pub fn platform(&self, at: Address) -> Option<&dyn Platform> {
        self.0.get(at.chat.network)
    }

    /// The way to act on members and messages at `at`, if its platform has one.
    pub fn moderation(&self, at: Address) -> Option<&dyn Moderation> {
        self.platform(at)?.moderation()
    }

    /// `sender` with their roles in `place`. If a look-up fails the roles are marked unverified,
    /// and then no tool runs on their word.
    pub async fn member(&self, config: &Config, place: &Place, sender: Sender) -> Member {
        let roster = config.at(place.address).roles;
        let badges = match &sender.badges {
            _ if Self::must_look_up(config, place, &sender) => self.badges(place, sender.id).await,
            known => Some(known.clone().unwrap_or_default()),
        };
        let roles = roster.roles_of(&sender, badges.as_deref().unwrap_or_default());
        let roles = if badges.is_some() { roles } else { roles.unverified() };
        // Masked alone, since a name that opens a key would take the rest of its line along.
        let name = Name::new(&config.masker.mask(sender.name.as_str()));
        Member { sender: Sender { badges: None, name, ..sender }, roles }
    }

    /// Whether the roles of `sender` in `place` cannot be told without asking the platform.
    pub fn must_look_up(config: &Config, place: &Place, sender: &Sender) -> bool {
        sender.kind == SenderKind::Person
            && sender.badges.is_none()
            && config.at(place.address).roles.uses_badges_in(place)
    }

    /// Asks the platform which badges `user` holds in `place`. `None` if it does not say.
    pub async fn badges(&self, place: &Place, user: UserId) -> Option<Vec<Badge>> {
        if user.network != place.address.chat.network {
            return Some(Vec::new());
        }
        let found = self.platform(place.address)?.standings()?.badges(place, user).await;
        found.inspect_err(|error| tracing::warn!(%user, %error, "cannot look up roles")).ok()
    }

    /// The roles that the top level gives `person` in `place`, without those of its community.
    pub async fn top_level_roles(&self, config: &Config, place: &Place, person: &Member) -> Roles {
        let roster = config.operators_roles();
        let badges =
            if roster.uses_badges_in(place) { self.badges(place, person.id()).await } else { None };
        roster.roles_of(&person.sender, &badges.unwrap_or_default())
    }

    /// The same person with the roles that they hold now.
    pub async fn refresh(&self, config: &Config, place: &Place, member: &Member) -> Member {
        self.member(config, place, Sender { badges: None, ..member.sender.clone() }).await
    }

    /// Whom a card in `at` should notify: those who can approve it there, and nobody else.
    pub(super) async fn approvers(
        &self,
        config: &Config,
        at: Address,
        call: &Call,
        needs: &[Need],
    ) -> Vec<Mention> {
        let requester = &call.requester.sender;
        let mut pings = Vec::new();
        for need in needs {
            let found = match &need.approvers {
                Approvers::Requester => vec![Mention::User(requester.id, requester.name.clone())],
                Approvers::Roles(roles) => {
                    self.holders_in(config.at(call.address()).roles, at, roles, &call.voices).await
                }
            };
            for mention in found {
                let barred = !need.self_approve
                    && matches!(mention, Mention::User(id, _) if id == requester.id);
                if !barred && !pings.iter().any(|known| is_same(known, &mention)) {
                    pings.push(mention);
                }
            }
        }
        pings.truncate(MOST_PINGS);
        pings
    }

    /// Those who hold any of `roles` and can be notified in `at`. Names are taken from `known`.
    pub async fn holders(
        &self,
        config: &Config,
        at: Address,
        roles: &[String],
        known: &[Voice],
    ) -> Vec<Mention> {
        self.holders_in(config.at(at).roles, at, roles, known).await
    }

    async fn holders_in(
        &self,
        roster: &Roster,
        at: Address,
        roles: &[String],
        known: &[Voice],
    ) -> Vec<Mention> {
        let mut found = Vec::new();
        for &holder in roles.iter().flat_map(|role| roster.holders(role)) {
            found.extend(self.mentions(holder, at, known).await);
        }
        found
    }

    async fn mentions(&self, holder: Holder, at: Address, known: &[Voice]) -> Vec<Mention> {
        let chat = at.chat;
        match holder {
            Holder::User(id) if id.network == chat.network => {
                let mut speakers = known.iter().filter_map(|voice| voice.speaker.as_ref());
                let known =
                    speakers.rfind(|(speaker, _)| *speaker == id).map(|(_, name)| name.clone());
                vec![Mention::User(id, known.unwrap_or_else(|| Name::new(&id.id.to_string())))]
            }
            Holder::Badge(badge) if badge.network != chat.network => Vec::new(),
            Holder::Badge(badge) if badge.scope() == Some(BadgeScope::ServerRole) => {
                vec![Mention::Role(badge)]
            }
            Holder::Badge(badge) if badge.id == chat.id => {
                let Some(standings) = self.platform(at).and_then(Platform::standings) else {
                    return Vec::new();
                };
                let admins = standings.admins(chat).await.unwrap_or_default().into_iter();
                let people = admins.filter(|admin| admin.kind == SenderKind::Person);
                people.map(|admin| Mention::User(admin.id, admin.name)).collect()
            }
            Holder::User(_) | Holder::Badge(_) => Vec::new(),
        }
    }
}

fn is_same(a: &Mention, b: &Mention) -> bool {
    match (a, b) {
        (Mention::User(a, _), Mention::User(b, _)) => a == b,
        _ => a == b,
    }
}
