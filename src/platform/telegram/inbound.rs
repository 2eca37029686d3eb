//! Telegram's updates in the core's terms. No I/O.

use jiff::Timestamp;

use super::content::Content;
use super::wire::{CallbackQuery, Chat, Me, Message, Origin, TextQuote, User};
use super::{media, rich};
use crate::chat::{
    Address, AttachmentKind, Badge, Captions, ChatId, CommandName, Incoming, MessageId, Name,
    NativeId, Network, Place, PlaceKind, Press, Quote, Sender, SenderKind, Untrusted, UserId,
};
use crate::platform::typed::{Heard, Typed};

/// The message or the command that `message` is, unless it is to be ignored.
pub fn message(message: &Message, me: &Me) -> Option<Heard> {
    let mut incoming = incoming(message, me)?;
    let Some(typed) = Typed::parse(incoming.text.raw()).filter(|_| !incoming.forwarded) else {
        return Some(Heard::Message(incoming));
    };
    if typed.bot.is_some_and(|bot| !me.is_named(bot)) {
        return None;
    }
    let start = typed.name.eq_ignore_ascii_case("start").then_some(CommandName::Help);
    let Some(name) = CommandName::parse(typed.name).or(start) else {
        incoming.addressed |= typed.bot.is_some();
        return Some(Heard::Message(incoming));
    };
    Some(typed.command(name, &incoming))
}

/// An edited message in the core's terms. An edit is never a command. A live location is edited at
/// every step, and has no text.
pub fn edit(message: &Message, me: &Me) -> Option<Incoming> {
    incoming(message, me).filter(|_| message.location.is_none())
}

/// The old and the new id of a group that has moved. Telegram posts a notice under each of a
/// group's two ids when it becomes a supergroup.
pub fn migration(message: &Message) -> Option<(ChatId, ChatId)> {
    let here = message.chat.id;
    let left = message.migrate_to_chat_id.map(|to| (here, to));
    let (from, to) = left.or(message.migrate_from_chat_id.map(|from| (from, here)))?;
    Some((chat_id(from), chat_id(to)))
}

/// The group with its new title and whoever gave it that, if `message` is the notice of a renaming.
pub fn renaming(message: &Message) -> Option<(Place, Sender)> {
    let title = Name::new(message.new_chat_title.as_ref()?);
    let sender = sender(message)?;
    Some((Place { title, ..place(message, &sender)? }, sender))
}

/// The core's id for the Telegram chat `id`.
pub fn chat_id(id: i64) -> ChatId {
    ChatId { network: Network::TELEGRAM, id: id.into() }
}

fn incoming(message: &Message, me: &Me) -> Option<Incoming> {
    let sender = sender(message).filter(|sender| sender.id.id != me.id.into())?;
    let place = place(message, &sender)?;
    let content = content_of(message);
    let is_notice = content.text.is_empty() && content.attachments.is_empty();
    // The id 0 marks a message that the rest of the group cannot see.
    if is_notice || message.message_id == 0 {
        return None;
    }
    let quote = quote(message, me).or_else(|| quote_from_elsewhere(message, &sender));
    let answers_us = quote.as_ref().is_some_and(|quote| quote.author.is_none());
    let calls_us = content.mentions(me) || (answers_us && sender.kind != SenderKind::Bot);
    Some(Incoming {
        id: MessageId(message.message_id.into()),
        // A linked channel's post is written for the channel's readers, whomever it names.
        addressed: place.is_dm() || (calls_us && !message.is_automatic_forward),
        sent_at: Timestamp::from_second(message.date).unwrap_or_else(|_| Timestamp::now()),
        text: credited(real_author(message), &content.words(Some(me))),
        forwarded: message.is_forwarded(),
        in_own_thread: false,
        thread_starter: None,
        mentioned: Vec::new(),
        place,
        sender,
        quote,
        attachments: content.attachments,
    })
}

/// The button press, unless `query` lacks its message or its data.
pub fn press(query: &CallbackQuery) -> Option<Press> {
    let message = query.message.as_ref()?;
    let sender = user(&query.from, known_badges(message));
    Some(Press { data: query.data.clone()?, place: place(message, &sender)?, sender })
}

/// `user` as a sender.
pub fn user(user: &User, badges: Option<Vec<Badge>>) -> Sender {
    Sender {
        id: UserId { network: Network::TELEGRAM, id: user.id.into() },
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
        id: UserId { network: Network::TELEGRAM, id: chat.id.into() },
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
    Some(Place {
        address: Address { chat, thread: message.topic().map(NativeId::new) },
        kind,
        server: None,
        title,
        captions: Captions { thread: message.topic_name().map(Untrusted::new), topic: None },
    })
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
    let parent = message.replied_to()?;
    let mut content = content_of(parent);
    if let Some(quote) = &message.quote {
        content.narrow_to(&picked(quote).text);
    }
    content.attachments.retain(|it| it.kind != AttachmentKind::Unsupported);
    Some(Quote {
        id: MessageId(parent.message_id.into()),
        author: Some(sender(parent)?).filter(|author| author.id.id != me.id.into()),
        text: credited(real_author(parent), &content.words(None)),
        forwarded: parent.is_forwarded(),
        attachments: content.attachments,
    })
}

/// What comes from another chat counts as the sender's forward, whoever wrote it there.
fn quote_from_elsewhere(message: &Message, sender: &Sender) -> Option<Quote> {
    let parent = message.external_reply.as_ref()?;
    let words = message.quote.as_ref().map(|it| picked(it).words(None)).unwrap_or_default();
    let file = media::file(&parent.files).filter(|it| it.kind != AttachmentKind::Unsupported);
    (!words.is_empty() || file.is_some()).then(|| Quote {
        id: MessageId(message.message_id.into()),
        author: Some(sender.clone()),
        text: credited(author_at(&parent.origin), &words),
        forwarded: true,
        attachments: Vec::from_iter(file),
    })
}

fn picked(quote: &TextQuote) -> Content {
    match &quote.rich_texts {
        Some(texts) if quote.text.is_empty() => rich::picked(texts),
        _ => Content {
            text: quote.text.clone(),
            entities: quote.entities.clone(),
            attachments: Vec::new(),
        },
    }
}

/// All that `message` says and carries.
fn content_of(message: &Message) -> Content {
    let mut content = match (&message.text, &message.rich_message) {
        (None, Some(tree)) => rich::message(tree),
        (text, _) => Content {
            text: text.clone().unwrap_or_default(),
            entities: message.entities.clone(),
            attachments: Vec::new(),
        },
    };
    content.attachments.extend(media::attachment(message));
    content
}
