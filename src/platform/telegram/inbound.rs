//! Telegram's updates in the core's terms. No I/O.

use jiff::Timestamp;

use super::wire::{CallbackQuery, Entity, Me, Message, User};
use crate::chat::{
    Address, Badge, ChatId, Command, CommandName, Incoming, MessageId, Name, Network, Place,
    PlaceKind, Press, Quote, Sender, SenderKind, Untrusted, UserId,
};
use crate::platform::typed::{Heard, Typed};

pub fn message(message: &Message, me: &Me) -> Option<Heard> {
    let sender = sender(message).filter(|sender| sender.id.id != me.id)?;
    let place = place(message, &sender)?;
    let (text, mut mentioned) = strip_mentions(message.text.as_deref()?, &message.entities, me);
    let (id, forwarded) = (MessageId(message.message_id), is_forwarded(message));

    if let Some(typed) = Typed::parse(&text).filter(|_| !forwarded) {
        if typed.bot.is_some_and(|bot| !bot.eq_ignore_ascii_case(&me.username)) {
            return None;
        }
        mentioned |= typed.bot.is_some();
        let start = typed.name.eq_ignore_ascii_case("start").then_some(CommandName::Help);
        if let Some(name) = CommandName::parse(typed.name).or(start) {
            let argument = Untrusted::new(typed.argument);
            return Some(Heard::Command(Command {
                sent_at: jiff::Timestamp::now(),
                name,
                argument,
                place,
                sender,
                message: Some(id),
            }));
        }
    }

    let quote = quote(message, me);
    let answers_us = quote.as_ref().is_some_and(|quote| quote.author.is_none());
    let addressed = place.is_dm() || mentioned || (answers_us && sender.kind != SenderKind::Bot);
    let sent_at = Timestamp::from_second(message.date).unwrap_or_else(|_| Timestamp::now());
    let text = Untrusted::new(text);
    Some(Heard::Message(Incoming {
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
    }))
}

pub fn press(query: &CallbackQuery) -> Option<Press> {
    let message = query.message.as_ref()?;
    let sender = user(&query.from, known_badges(message));
    Some(Press { data: query.data.clone()?, place: place(message, &sender)?, sender })
}

pub fn user(user: &User, badges: Option<Vec<Badge>>) -> Sender {
    Sender {
        id: UserId { network: Network::Telegram, id: user.id },
        name: Name::new(&format!("{} {}", user.first_name, user.last_name)),
        kind: if user.is_bot { SenderKind::Bot } else { SenderKind::Person },
        badges: if user.is_bot { Some(Vec::new()) } else { badges },
    }
}

fn known_badges(message: &Message) -> Option<Vec<Badge>> {
    (message.chat.kind == "private").then(Vec::new)
}

fn sender(message: &Message) -> Option<Sender> {
    // With a `sender_chat`, `from` is a stand-in that everyone anonymous shares.
    let Some(chat) = &message.sender_chat else {
        return Some(user(message.from.as_ref()?, known_badges(message)));
    };
    Some(Sender {
        id: UserId { network: Network::Telegram, id: chat.id },
        name: Name::new(&chat.title),
        kind: SenderKind::Anonymous,
        badges: Some(Vec::new()),
    })
}

fn place(message: &Message, sender: &Sender) -> Option<Place> {
    let (kind, title) = match message.chat.kind.as_str() {
        "private" => (PlaceKind::Dm, sender.name.clone()),
        "group" | "supergroup" => (PlaceKind::Group, Name::new(&message.chat.title)),
        _ => return None,
    };
    let chat = ChatId { network: Network::Telegram, id: message.chat.id };
    Some(Place { address: Address { chat, thread: topic(message) }, kind, guild: None, title })
}

/// A chain of replies has a thread id too, and is no topic. A forum's General topic has none.
fn topic(message: &Message) -> Option<i64> {
    message.message_thread_id.filter(|_| message.is_topic_message)
}

/// What an inline bot wrote is no more the sender's own than a forward is.
fn is_forwarded(message: &Message) -> bool {
    message.is_automatic_forward
        || message.forward_origin.or(message.forward_date).or(message.via_bot).is_some()
}

fn quote(message: &Message, me: &Me) -> Option<Quote> {
    let parent = message.reply_to_message.as_deref()?;
    // Every message in a topic arrives as a reply to the notice that opened it.
    if parent.forum_topic_created.is_some() || topic(message) == Some(parent.message_id) {
        return None;
    }
    Some(Quote {
        id: MessageId(parent.message_id),
        author: Some(sender(parent)?).filter(|author| author.id.id != me.id),
        text: Untrusted::new(parent.text.clone().unwrap_or_default()),
        forwarded: is_forwarded(parent),
    })
}

/// The text without its mentions of the bot, and whether there was one.
fn strip_mentions(text: &str, entities: &[Entity], me: &Me) -> (String, bool) {
    let units: Vec<u16> = text.encode_utf16().collect();
    let (mut kept, mut done) = (Vec::with_capacity(units.len()), 0);
    for entity in entities {
        let end = entity.offset.saturating_add(entity.length);
        let (Some(before), Some(inside)) =
            (units.get(done..entity.offset), units.get(entity.offset..end))
        else {
            continue;
        };
        let is_us = match entity.kind.as_str() {
            "mention" => String::from_utf16_lossy(inside)
                .strip_prefix('@')
                .is_some_and(|name| name.eq_ignore_ascii_case(&me.username)),
            "text_mention" => entity.user.as_ref().is_some_and(|user| user.id == me.id),
            _ => false,
        };
        if is_us {
            kept.extend_from_slice(before);
            let space = Some(&u16::from(b' '));
            done = end + usize::from(kept.last() == space && units.get(end) == space);
        }
    }
    kept.extend_from_slice(units.get(done..).unwrap_or_default());
    (String::from_utf16_lossy(&kept).trim().to_owned(), done > 0)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn wire(fields: Value) -> Value {
        let mut wire = json!({
            "message_id": 9, "date": 1, "from": { "id": 5, "first_name": "Ann" },
            "chat": { "id": -100, "type": "supergroup", "title": "Ops" },
        });
        wire.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        wire
    }

    fn hear(fields: Value) -> Option<Heard> {
        let me = Me { id: 1, username: "our_bot".into(), can_read_all_group_messages: None };
        message(&serde_json::from_value(wire(fields)).unwrap(), &me)
    }

    fn incoming(fields: Value) -> Incoming {
        let Some(Heard::Message(message)) = hear(fields) else { panic!("not a message") };
        message
    }

    #[test]
    fn a_mention_is_found_by_utf16_offset_and_whole_name() {
        let at = |length| json!([{ "type": "mention", "offset": 3, "length": length }]);
        let ours = incoming(json!({ "caption": "😀 @OUR_bot hi", "caption_entities": at(8) }));
        assert_eq!((ours.text.raw(), ours.addressed), ("😀 hi", true));
        assert!(!incoming(json!({ "text": "😀 @our_bot2", "entities": at(9) })).addressed);
        assert!(!incoming(json!({ "text": "😀", "entities": at(usize::MAX) })).addressed);
    }

    #[test]
    fn only_our_own_unforwarded_commands_are_commands() {
        let command = |text| match hear(json!({ "text": text })) {
            Some(Heard::Command(it)) => Some((it.name, it.argument.raw().to_owned())),
            _ => None,
        };
        assert_eq!(command("/deny@Our_Bot  a b"), Some((CommandName::Deny, "a b".into())));
        assert_eq!(command("/start"), Some((CommandName::Help, String::new())));
        assert!(hear(json!({ "text": "/new@other_bot" })).is_none());
        assert_eq!(incoming(json!({ "text": "/shrug" })).text.raw(), "/shrug");
        assert!(incoming(json!({ "text": "/new", "forward_origin": {} })).forwarded);
    }

    #[test]
    fn a_topics_root_is_no_quote_and_a_reply_chain_is_no_topic() {
        let ours = wire(json!({ "message_id": 4, "from": { "id": 1, "is_bot": true } }));
        let mut reply = json!({ "text": "a", "message_thread_id": 4, "reply_to_message": ours });
        let chained = incoming(reply.clone());
        assert_eq!((chained.place.address.thread, chained.addressed), (None, true));

        let mut from_a_bot = reply.clone();
        from_a_bot["from"] = json!({ "id": 6, "is_bot": true });
        assert!(!incoming(from_a_bot).addressed);

        reply["is_topic_message"] = true.into();
        let topical = incoming(reply);
        assert_eq!((topical.place.address.thread, topical.addressed), (Some(4), false));
        assert_eq!(topical.quote, None);
    }

    #[test]
    fn an_anonymous_admin_is_the_chat_and_a_dm_is_named_after_its_person() {
        let chat = json!({ "id": -100, "type": "supergroup", "title": "Ops" });
        let sender = incoming(json!({ "text": "a", "sender_chat": chat })).sender;
        assert_eq!((sender.id.id, sender.kind), (-100, SenderKind::Anonymous));

        let dm = incoming(json!({ "text": "a", "chat": { "id": 5, "type": "private" } }));
        assert_eq!((dm.place.title.as_str(), dm.addressed), ("Ann", true));
        assert_eq!(dm.sender.badges, Some(Vec::new()));
    }
}
