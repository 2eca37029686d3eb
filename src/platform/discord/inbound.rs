//! Discord's events in the core's terms. No I/O.

use jiff::Timestamp;

use super::directory::Directory;
use super::wire::{Id, Interaction, Member, Message, User};
use crate::chat::{
    Badge, ChatId, Command, CommandName, Incoming, MessageId, Name, Network, Place, PlaceKind,
    Quote, Sender, SenderKind, Untrusted, UserId,
};
use crate::platform::typed::{Heard, Typed};

/// Plain messages and replies. The other kinds are notices.
const SPOKEN: [u8; 2] = [0, 19];
const SNOWFLAKE_EPOCH_MS: i64 = 1_420_070_400_000;

/// Who wrote `message`, unless it is the bot's own, a notice, or without words.
pub fn speaker(message: &Message, directory: &Directory) -> Option<Sender> {
    let has_words = !message.content.is_empty() || !message.message_snapshots.is_empty();
    (has_words && SPOKEN.contains(&message.kind) && !directory.is_me(message.author.id))
        .then(|| author(message, message.guild_id))
}

pub fn actor(interaction: &Interaction) -> Option<Sender> {
    let member = interaction.member.as_ref();
    let user = member.and_then(|member| member.user.as_ref()).or(interaction.user.as_ref())?;
    Some(sender(user, member, interaction.guild_id))
}

pub fn dm(channel: Id, person: &Sender) -> Place {
    let address = ChatId { network: Network::Discord, id: channel.0 }.into();
    Place { address, kind: PlaceKind::Dm, guild: None, title: person.name.clone() }
}

/// A server's id is also the id of its `@everyone` role.
pub fn badges(guild: i64, member: &Member) -> Vec<Badge> {
    member.roles.iter().map(|role| role.0).chain([guild]).map(Badge::DiscordRole).collect()
}

pub fn message(message: &Message, place: Place, sender: Sender, directory: &Directory) -> Heard {
    let id = MessageId(message.id.0);
    let (text, mentioned) = words(message, directory);
    let forwarded = !message.message_snapshots.is_empty();
    let direct = mentioned || place.is_dm();
    if let Some(typed) = Typed::parse(&text).filter(|it| direct && !forwarded && it.bot.is_none())
        && let Some(name) = CommandName::parse(typed.name)
    {
        let argument = Untrusted::new(typed.argument);
        return Heard::Command(Command {
            name,
            argument,
            place,
            sender,
            message: Some(id),
            sent_at: jiff::Timestamp::now(),
        });
    }

    let quote = message.referenced_message.as_deref().map(|parent| Quote {
        id: MessageId(parent.id.0),
        author: (!directory.is_me(parent.author.id)).then(|| author(parent, message.guild_id)),
        text: Untrusted::new(words(parent, directory).0),
        forwarded: !parent.message_snapshots.is_empty(),
    });
    let answers_us = quote.as_ref().is_some_and(|quote| quote.author.is_none());
    let addressed = direct || (answers_us && sender.kind == SenderKind::Person);
    let sent_at = Timestamp::from_millisecond((id.0 >> 22) + SNOWFLAKE_EPOCH_MS)
        .unwrap_or_else(|_| Timestamp::now());
    let text = Untrusted::new(text);
    Heard::Message(Incoming {
        id,
        place,
        sender,
        text,
        sent_at,
        addressed,
        quote,
        forwarded,
        attachments: Vec::new(),
        in_own_thread: false,
    })
}

fn author(message: &Message, guild: Option<Id>) -> Sender {
    let sender = sender(&message.author, message.member.as_ref(), guild);
    let Some(Id(id)) = message.webhook_id else { return sender };
    let id = UserId { id, ..sender.id };
    Sender { id, kind: SenderKind::Webhook, badges: Some(Vec::new()), ..sender }
}

fn sender(user: &User, member: Option<&Member>, guild: Option<Id>) -> Sender {
    Sender {
        id: UserId { network: Network::Discord, id: user.id.0 },
        name: name(user, member),
        kind: if user.bot { SenderKind::Bot } else { SenderKind::Person },
        badges: match guild {
            Some(Id(guild)) => member.map(|member| badges(guild, member)),
            None => Some(Vec::new()),
        },
    }
}

fn name(user: &User, member: Option<&Member>) -> Name {
    let nick = member.and_then(|member| member.nick.as_ref());
    let mut names = nick.into_iter().chain(&user.global_name).map(|name| Name::new(name));
    names.find(|name| !name.as_str().is_empty()).unwrap_or_else(|| Name::new(&user.username))
}

/// The text as people see it, without mentions of the bot, and whether there was one. The list in
/// `mentions` cannot say that: a reply is in it too.
fn words(message: &Message, directory: &Directory) -> (String, bool) {
    let mut pieces = message.content.split("<@");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    let mut mentioned = false;
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or_default();
        let number = |digits: &str| digits.parse().ok().map(Id);
        let user = number(tag.strip_prefix('!').unwrap_or(tag));
        let role = tag.strip_prefix('&').and_then(number);
        if user.is_some_and(|it| directory.is_me(it))
            || role.is_some_and(|it| directory.is_own_role(it))
        {
            mentioned = true;
            text.push_str(rest.strip_prefix(' ').filter(|_| text.ends_with(' ')).unwrap_or(rest));
        } else if let Some(user) = message.mentions.iter().find(|it| Some(it.id) == user) {
            text.extend(["@", name(user, user.member.as_deref()).as_str(), rest]);
        } else {
            text.extend(["<@", piece]);
        }
    }
    for snapshot in &message.message_snapshots {
        text.extend(["\n", &snapshot.message.as_deref().unwrap_or(snapshot).content]);
    }
    (text.trim().to_owned(), mentioned)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn wire(fields: Value) -> Value {
        let mut wire = json!({
            "id": "9", "channel_id": "2", "guild_id": "100", "type": 0, "content": "hi",
            "author": { "id": "5", "username": "ann", "global_name": "Ann" },
        });
        wire.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        wire
    }

    /// The bot is user 1, and its own role is 7.
    fn hear(fields: Value) -> Option<Heard> {
        let ready =
            json!({ "user": { "id": "1", "username": "us" }, "application": { "id": "1" } });
        let guild = json!({
            "id": "100", "channels": [{ "id": "2", "type": 0 }],
            "roles": [{ "id": "7", "tags": { "bot_id": "1" } }, { "id": "8", "tags": { "bot_id": "6" } }],
        });
        let mut directory = Directory::default();
        for (name, data) in [("READY", ready), ("GUILD_CREATE", guild)] {
            directory.learn(serde_json::from_value(json!({ "t": name, "d": data })).unwrap());
        }
        let wire = serde_json::from_value(wire(fields)).unwrap();
        let place = directory.place(Id(100), Id(2)).unwrap();
        Some(message(&wire, place, speaker(&wire, &directory)?, &directory))
    }

    fn incoming(fields: Value) -> Incoming {
        let Some(Heard::Message(message)) = hear(fields) else { panic!("not a message") };
        message
    }

    #[test]
    fn only_the_bot_and_its_own_role_address_it() {
        let cases = [
            ("<@1>", true),
            ("<@!1>", true),
            ("<@&7>", true),
            ("<@&8>", false),
            ("<@11> <@", false),
        ];
        for (content, addressed) in cases {
            assert_eq!(incoming(json!({ "content": content })).addressed, addressed, "{content}");
        }
        let mentions = json!([{ "id": "6", "username": "bo" }]);
        let message = incoming(json!({ "content": "so <@1> ask <@6>", "mentions": mentions }));
        assert_eq!(message.text.raw(), "so ask @bo");
    }

    #[test]
    fn a_reply_addresses_the_bot_only_from_a_person() {
        let ours = wire(json!({ "author": { "id": "1", "username": "us", "bot": true } }));
        let mut reply = json!({ "type": 19, "referenced_message": ours });
        assert!(incoming(reply.clone()).addressed);
        reply["author"] = json!({ "id": "6", "username": "echo", "bot": true });
        assert!(!incoming(reply).addressed);
    }

    #[test]
    fn a_member_has_a_nick_and_roles_and_a_webhook_has_neither() {
        let ann = incoming(json!({ "member": { "nick": "Annie", "roles": ["3"] } })).sender;
        assert_eq!(ann.name.as_str(), "Annie");
        assert_eq!(ann.badges, Some(vec![Badge::DiscordRole(3), Badge::DiscordRole(100)]));
        let hook = incoming(json!({ "webhook_id": "44" })).sender;
        assert_eq!((hook.id.id, hook.kind, hook.badges), (44, SenderKind::Webhook, Some(vec![])));
    }

    #[test]
    fn a_typed_command_needs_a_mention_of_the_senders_own() {
        assert!(matches!(hear(json!({ "content": "<@1> /new" })), Some(Heard::Command(_))));
        assert!(!incoming(json!({ "content": "/new" })).addressed);
        let snapshots = json!([{ "message": { "content": "/new" } }]);
        let forward = incoming(json!({ "content": "<@1>", "message_snapshots": snapshots }));
        assert_eq!((forward.text.raw(), forward.forwarded), ("/new", true));
    }

    #[test]
    fn notices_and_our_own_messages_are_passed_over() {
        assert!(hear(json!({ "type": 18 })).is_none());
        assert!(hear(json!({ "author": { "id": "1", "username": "us" } })).is_none());
    }
}
