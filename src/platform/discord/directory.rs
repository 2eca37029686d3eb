//! What a message does not say about where it was written: a thread's parent, whether it is
//! private, the titles, the names of roles, and which roles are the bot's own.

use std::collections::{HashMap, HashSet};

use super::wire::{Channel, Event, Id, Role};
use crate::chat::text::shorten;
use crate::chat::{Address, Captions, ChatId, Name, Network, Place, PlaceKind, Untrusted};

/// Past this the directory starts afresh, and is filled again by look-ups.
const MOST_CHANNELS: usize = 200_000;
const PUBLIC_THREADS: [u8; 2] = [10, 11];
const TOPIC_CHARS: usize = 500;
const PRIVATE_THREAD: u8 = 12;

/// What the gateway has said of the bot, its roles, and the channels and threads.
#[derive(Default)]
pub struct Directory {
    me: Option<Id>,
    own_roles: HashSet<Id>,
    /// Each with its server.
    role_names: HashMap<Id, (Option<Id>, Name)>,
    channels: HashMap<Id, (Option<Id>, Entry)>,
}

enum Entry {
    Channel { title: Name, topic: Option<Untrusted>, is_forum: bool, is_open_to_all: bool },
    Thread { parent: Id, kind: PlaceKind, owner: Option<Id>, title: Option<Untrusted> },
}

impl Directory {
    /// The bot's id, once the gateway has said it.
    pub fn me(&self) -> Option<Id> {
        self.me
    }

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
                guild.roles.iter().for_each(|role| self.add_role(Some(guild.id), role));
                for channel in guild.channels.iter().chain(&guild.threads) {
                    self.add(Some(guild.id), channel);
                }
            }
            Event::ThreadListSync { guild_id, threads } => {
                threads.iter().for_each(|thread| self.add(Some(guild_id), thread));
            }
            Event::GuildDelete { id, .. } => {
                self.channels.retain(|_, (at, _)| *at != Some(id));
                self.role_names.retain(|_, (at, _)| *at != Some(id));
            }
            Event::Channel(channel) => self.add(channel.guild_id, &channel),
            Event::ChannelDelete(gone) => drop(self.channels.remove(&gone.id)),
            Event::Role { role, guild_id } => self.add_role(guild_id, &role),
            Event::GuildRoleDelete { role_id } => {
                self.own_roles.remove(&role_id);
                self.role_names.remove(&role_id);
            }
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
        let (channel, kind, caption) = match entry(id)? {
            Entry::Channel { .. } => (id, PlaceKind::Group, None),
            // The title of the bot's own thread only repeats the message that it answers there.
            Entry::Thread { parent, kind, title, .. } => {
                (*parent, *kind, title.clone().filter(|_| !self.is_own_thread(id)))
            }
        };
        let Entry::Channel { title, topic, .. } = entry(channel)? else { return Err(channel) };
        let chat = ChatId { network: Network::DISCORD, id: channel.0.into() };
        Ok(Place {
            address: Address { chat, thread: (channel != id).then(|| id.0.into()) },
            kind,
            server: Some(guild.0.into()),
            title: title.clone(),
            captions: Captions { thread: caption, topic: topic.clone() },
        })
    }

    /// The server of the channel or thread `id`.
    pub fn server_of(&self, id: Id) -> Option<Id> {
        self.channels.get(&id)?.0
    }

    /// The name of the channel or thread `id`, if everyone who can read `here` can see it too.
    pub fn channel_name(&self, here: &Place, id: Id) -> Option<Name> {
        let (guild, entry) = self.channels.get(&id)?;
        let name = match entry {
            _ if guild.map(|it| it.0.into()) != here.server => return None,
            Entry::Channel { title, is_open_to_all, .. }
                if *is_open_to_all || here.address.chat.id == id.0.into() =>
            {
                title.as_str()
            }
            Entry::Thread { parent, kind: PlaceKind::Group, title, .. } if *parent != id => {
                let is_channel = matches!(self.channels.get(parent)?, (_, Entry::Channel { .. }));
                is_channel
                    .then(|| self.channel_name(here, *parent))
                    .flatten()
                    .and(title.as_ref())?
                    .raw()
            }
            Entry::Channel { .. } | Entry::Thread { .. } => return None,
        };
        (!name.is_empty()).then(|| Name::new(&format!("#{name}")))
    }

    /// The name of the role `id`, if it is one of the server of `here`.
    pub fn role_name(&self, here: &Place, id: Id) -> Option<Name> {
        let (_, name) = self
            .role_names
            .get(&id)
            .filter(|(guild, _)| guild.map(|it| it.0.into()) == here.server)?;
        Some(Name::new(&format!("@{}", name.as_str())))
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
        let thread = |kind| {
            channel.parent_id.map(|parent| Entry::Thread {
                parent,
                kind,
                owner,
                title: channel.name().map(Untrusted::new),
            })
        };
        let entry = match channel.kind {
            PRIVATE_THREAD => thread(PlaceKind::PrivateThread),
            kind if PUBLIC_THREADS.contains(&kind) => thread(PlaceKind::Group),
            _ => Some(Entry::Channel {
                title: Name::new(channel.name().unwrap_or_default()),
                topic: channel
                    .topic
                    .as_deref()
                    .map(str::trim)
                    .filter(|it| !it.is_empty())
                    .map(|it| Untrusted::new(shorten(it, TOPIC_CHARS))),
                is_forum: channel.is_forum(),
                is_open_to_all: channel.is_open_to_all(guild),
            }),
        };
        if self.channels.len() >= MOST_CHANNELS {
            self.channels.clear();
        }
        self.channels.extend(entry.map(|entry| (channel.id, (guild, entry))));
    }

    fn add_role(&mut self, guild: Option<Id>, role: &Role) {
        self.role_names
            .extend(role.name.as_deref().map(|name| (role.id, (guild, Name::new(name)))));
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
