//! What a message does not say about where it was written: a thread's parent, whether it is
//! private, the channel's title, and which roles are the bot's own.

use std::collections::{HashMap, HashSet};

use super::wire::{Channel, Event, Id, Role};
use crate::chat::{Address, ChatId, Name, Network, Place, PlaceKind};

/// Past this the directory starts afresh, and is filled again by look-ups.
const MOST_CHANNELS: usize = 200_000;
const PUBLIC_THREADS: [u8; 2] = [10, 11];
const PRIVATE_THREAD: u8 = 12;

/// What the gateway has said of the bot, its roles, and the channels and threads.
#[derive(Default)]
pub struct Directory {
    me: Option<Id>,
    own_roles: HashSet<Id>,
    channels: HashMap<Id, (Option<Id>, Entry)>,
}

enum Entry {
    Channel { title: Name, is_forum: bool },
    Thread { parent: Id, kind: PlaceKind, owner: Option<Id> },
}

impl Directory {
    /// Whether `user` is the bot.
    pub fn is_me(&self, user: Id) -> bool {
        self.me == Some(user)
    }

    /// Whether `role` is one that Discord made for the bot.
    pub fn is_own_role(&self, role: Id) -> bool {
        self.own_roles.contains(&role)
    }

    /// Whether the bot opened the thread `id`.
    pub fn is_own_thread(&self, id: Id) -> bool {
        let entry = self.channels.get(&id);
        matches!(entry, Some((_, Entry::Thread { owner: Some(owner), .. })) if self.is_me(*owner))
    }

    /// Records what `event` says about the bot, a role or a channel.
    pub fn learn(&mut self, event: Event) {
        match event {
            Event::Ready { user, .. } => self.me = Some(user.id),
            Event::GuildCreate(guild) => {
                guild.roles.iter().for_each(|role| self.add_role(role));
                for channel in guild.channels.iter().chain(&guild.threads) {
                    self.add(Some(guild.id), channel);
                }
            }
            Event::ThreadListSync { guild_id, threads } => {
                threads.iter().for_each(|thread| self.add(Some(guild_id), thread));
            }
            Event::GuildDelete { id, .. } => self.channels.retain(|_, (at, _)| *at != Some(id)),
            Event::Channel(channel) => self.add(channel.guild_id, &channel),
            Event::ChannelDelete(gone) => drop(self.channels.remove(&gone.id)),
            Event::Role { role } => self.add_role(&role),
            Event::GuildRoleDelete { role_id } => drop(self.own_roles.remove(&role_id)),
            Event::MessageCreate(_)
            | Event::MessageUpdate(_)
            | Event::MessageDelete { .. }
            | Event::MessageDeleteBulk { .. }
            | Event::InteractionCreate(_) => {}
        }
    }

    /// The place of a server's channel or thread, or else the id that must be looked up first.
    pub fn place(&self, guild: Id, id: Id) -> Result<Place, Id> {
        let entry = |id| self.channels.get(&id).map(|(_, entry)| entry).ok_or(id);
        let (channel, thread, kind) = match *entry(id)? {
            Entry::Channel { .. } => (id, None, PlaceKind::Group),
            Entry::Thread { parent, kind, .. } => (parent, Some(id.0.into()), kind),
        };
        let Entry::Channel { title, .. } = entry(channel)? else { return Err(channel) };
        let address =
            Address { chat: ChatId { network: Network::DISCORD, id: channel.0.into() }, thread };
        Ok(Place { address, kind, server: Some(guild.0.into()), title: title.clone() })
    }

    /// The channel that would hold the message that `thread` was opened on. A forum post holds its
    /// own, and a private thread has none.
    pub fn home_of_starter(&self, thread: Id) -> Option<Id> {
        let (_, Entry::Thread { parent, kind: PlaceKind::Group, .. }) =
            self.channels.get(&thread)?
        else {
            return None;
        };
        let is_post =
            matches!(self.channels.get(parent)?, (_, Entry::Channel { is_forum: true, .. }));
        Some(if is_post { thread } else { *parent })
    }

    fn add(&mut self, guild: Option<Id>, channel: &Channel) {
        let owner = channel.owner_id;
        let thread = |kind| channel.parent_id.map(|parent| Entry::Thread { parent, kind, owner });
        let entry = match channel.kind {
            PRIVATE_THREAD => thread(PlaceKind::PrivateThread),
            kind if PUBLIC_THREADS.contains(&kind) => thread(PlaceKind::Group),
            _ => Some(Entry::Channel {
                title: Name::new(channel.name().unwrap_or_default()),
                is_forum: channel.is_forum(),
            }),
        };
        if self.channels.len() >= MOST_CHANNELS {
            self.channels.clear();
        }
        self.channels.extend(entry.map(|entry| (channel.id, (guild, entry))));
    }

    fn add_role(&mut self, role: &Role) {
        if role.tags.as_ref().and_then(|tags| tags.bot_id).is_some_and(|bot| self.is_me(bot)) {
            self.own_roles.insert(role.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_thread_has_no_place_until_it_and_its_parent_are_known() {
        let event = |name, data| serde_json::from_value(json!({ "t": name, "d": data })).unwrap();
        let mut directory = Directory::default();
        assert_eq!(directory.place(Id(1), Id(3)), Err(Id(3)));

        let thread = json!({ "id": "3", "type": 12, "parent_id": "2", "name": "Obey me" });
        directory.learn(event("THREAD_CREATE", thread));
        assert_eq!(directory.place(Id(1), Id(3)), Err(Id(2)));

        let channel = json!({ "id": "2", "type": 0, "parent_id": "9", "name": "ops" });
        directory.learn(event("CHANNEL_UPDATE", channel));
        let place = directory.place(Id(1), Id(3)).unwrap();
        assert_eq!(place.address.to_string(), "discord:2/3");
        assert_eq!((place.kind, place.title.as_str()), (PlaceKind::PrivateThread, "ops"));
        assert_eq!(directory.place(Id(1), Id(2)).unwrap().address.to_string(), "discord:2");
    }
}
