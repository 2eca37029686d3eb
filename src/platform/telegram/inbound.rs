//! Telegram's updates in the core's terms. No I/O.

use jiff::Timestamp;

use super::media;
use super::wire::{CallbackQuery, Chat, Entity, Me, Message, Origin, User};
use crate::chat::{
    Address, Badge, ChatId, CommandName, Incoming, MessageId, Name, Network, Place, PlaceKind,
    Press, Quote, Sender, SenderKind, Untrusted, UserId,
};
use crate::platform::typed::{Heard, Typed};

pub fn message(message: &Message, me: &Me) -> Option<Heard> {
    let mut incoming = incoming(message, me)?;
    let Some(typed) = Typed::parse(incoming.text.raw()).filter(|_| !incoming.forwarded) else {
        return Some(Heard::Message(incoming));
    };
    if typed.bot.is_some_and(|bot| !bot.eq_ignore_ascii_case(&me.username)) {
        return None;
    }
    let start = typed.name.eq_ignore_ascii_case("start").then_some(CommandName::Help);
    let Some(name) = CommandName::parse(typed.name).or(start) else {
        incoming.addressed |= typed.bot.is_some();
        return Some(Heard::Message(incoming));
    };
    Some(typed.command(name, &incoming))
}

/// An edit is never a command. A live location is edited at every step, and has no text.
pub fn edit(message: &Message, me: &Me) -> Option<Incoming> {
    incoming(message, me).filter(|_| message.location.is_none())
}

/// Telegram posts a notice under each of a group's two ids when it becomes a supergroup.
pub fn migration(message: &Message) -> Option<(ChatId, ChatId)> {
    let here = message.chat.id;
    let left = message.migrate_to_chat_id.map(|to| (here, to));
    let (from, to) = left.or(message.migrate_from_chat_id.map(|from| (from, here)))?;
    Some((chat_id(from), chat_id(to)))
}

pub fn chat_id(id: i64) -> ChatId {
    ChatId { network: Network::Telegram, id }
}

fn incoming(message: &Message, me: &Me) -> Option<Incoming> {
    let sender = sender(message).filter(|sender| sender.id.id != me.id)?;
    let place = place(message, &sender)?;
    let attachments = Vec::from_iter(media::attachment(message));
    let is_notice = message.text.is_none() && attachments.is_empty();
    // The id 0 marks a message that the rest of the group cannot see.
    if is_notice || message.message_id == 0 {
        return None;
    }
    let written = message.text.as_deref().unwrap_or_default();
    let (text, mentioned) = strip_mentions(written, &message.entities, me);
    let quote = quote(message, me).or_else(|| quote_from_elsewhere(message, &sender));
    let answers_us = quote.as_ref().is_some_and(|quote| quote.author.is_none());
    Some(Incoming {
        id: MessageId(message.message_id),
        addressed: place.is_dm() || mentioned || (answers_us && sender.kind != SenderKind::Bot),
        sent_at: Timestamp::from_second(message.date).unwrap_or_else(|_| Timestamp::now()),
        text: credited(real_author(message), &text),
        forwarded: is_forwarded(message),
        in_own_thread: false,
        thread_starter: None,
        place,
        sender,
        quote,
        attachments,
    })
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
    match &message.sender_chat {
        Some(chat) => Some(speaking_as(chat)),
        None => Some(user(message.from.as_ref()?, known_badges(message))),
    }
}

fn speaking_as(chat: &Chat) -> Sender {
    Sender {
        id: UserId { network: Network::Telegram, id: chat.id },
        name: Name::new(&chat.title),
        kind: SenderKind::Anonymous,
        badges: Some(Vec::new()),
    }
}

fn place(message: &Message, sender: &Sender) -> Option<Place> {
    let (kind, title) = match message.chat.kind.as_str() {
        "private" => (PlaceKind::Dm, sender.name.clone()),
        // One session for all of those topics would show each person what the others wrote.
        _ if message.chat.is_direct_messages => return None,
        "group" | "supergroup" => (PlaceKind::Group, Name::new(&message.chat.title)),
        _ => return None,
    };
    let chat = chat_id(message.chat.id);
    Some(Place { address: Address { chat, thread: topic(message) }, kind, guild: None, title })
}

/// A chain of replies has a thread id too, and is no topic. A forum's General topic has none.
fn topic(message: &Message) -> Option<i64> {
    message.message_thread_id.filter(|_| message.is_topic_message)
}

/// What an inline bot wrote is no more the sender's own than a forward is.
fn is_forwarded(message: &Message) -> bool {
    message.is_automatic_forward
        || message.forward_origin.is_some()
        || message.forward_date.is_some()
        || message.via_bot.is_some()
}

fn real_author(message: &Message) -> Option<String> {
    let inline_bot = || message.via_bot.as_ref().map(|bot| user(bot, None).caption());
    message.forward_origin.as_ref().and_then(author_at).or_else(inline_bot)
}

fn author_at(origin: &Origin) -> Option<String> {
    let person = origin.sender_user.as_ref().map(|it| user(it, None));
    let known = person.or(origin.sender_chat.as_ref().map(speaking_as)).map(|it| it.caption());
    let hidden = |name: &String| format!("{} (account hidden)", Name::new(name).as_str());
    known.or(origin.sender_user_name.as_ref().map(hidden))
}

/// The heading that Telegram shows above a forward. It is part of the text and grants nothing.
fn credited(author: Option<String>, text: &str) -> Untrusted {
    Untrusted::new(match author.filter(|_| !text.is_empty()) {
        Some(author) => format!("Forwarded from {author}:\n{text}"),
        None => text.to_owned(),
    })
}

fn quote(message: &Message, me: &Me) -> Option<Quote> {
    let parent = message.reply_to_message.as_deref()?;
    // Every message in a topic arrives as a reply to the notice that opened it.
    if parent.forum_topic_created.is_some() || topic(message) == Some(parent.message_id) {
        return None;
    }
    let whole = parent.text.as_deref().unwrap_or_default();
    let picked = message.quote.as_ref().map(|it| it.text.as_str()).filter(|it| whole.contains(it));
    Some(Quote {
        id: MessageId(parent.message_id),
        author: Some(sender(parent)?).filter(|author| author.id.id != me.id),
        text: credited(real_author(parent), picked.unwrap_or(whole)),
        forwarded: is_forwarded(parent),
        attachments: Vec::new(),
    })
}

/// Words from another chat count as the sender's forward, whoever wrote them there.
fn quote_from_elsewhere(message: &Message, sender: &Sender) -> Option<Quote> {
    let origin = &message.external_reply.as_ref()?.origin;
    Some(Quote {
        id: MessageId(message.message_id),
        author: Some(sender.clone()),
        text: credited(author_at(origin), &message.quote.as_ref()?.text),
        forwarded: true,
        attachments: Vec::new(),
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
