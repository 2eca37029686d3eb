//! Discord's events in the core's terms. No I/O.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::directory::Directory;
use super::rich_text;
use super::wire::{CommandOption, File, Forward, Id, Interaction, Member, Message, User};
use crate::chat::{
    Attachment, AttachmentKind, Badge, ChatId, CommandName, Incoming, Mentioned, MessageId, Name,
    Network, Place, PlaceKind, Quote, Sender, SenderKind, Untrusted, UserId,
};
use crate::platform::attachment::{kind_of, unsupported};
use crate::platform::typed::{Heard, Typed};

const MOST_NAMED: usize = 20;
/// Plain messages and replies. The other kinds are notices.
const SPOKEN: [u8; 2] = [0, 19];
/// The notice in a server's system channel that its author has joined.
const USER_JOIN: u8 = 7;
/// The notice that stands in the channel for a thread that was opened on no message.
const THREAD_CREATED: u8 = 18;
/// The notice that a thread begins with, which points to the message that it was opened on.
const THREAD_STARTER: u8 = 21;

/// Who wrote `message`, unless it is the bot's own or a notice.
pub fn speaker(message: &Message, directory: &Directory) -> Option<Sender> {
    (SPOKEN.contains(&message.kind) && !directory.is_me(message.author.id))
        .then(|| author(message, message.guild_id))
}

/// Who has joined, if `message` is the notice of that.
pub fn newcomer(message: &Message) -> Option<Sender> {
    (message.kind == USER_JOIN).then(|| author(message, message.guild_id))
}

/// Whether an update of a message is an edit. Discord sends an update for a link's preview too, and
/// for a forward that has no text in it.
pub fn is_edit(update: &Message) -> bool {
    update.content.as_ref().is_some_and(|it| !it.is_empty() || update.edited_timestamp.is_some())
}

/// When the message `id` was sent.
pub fn sent_at(id: Id) -> Timestamp {
    id.time().unwrap_or_else(Timestamp::now)
}

/// Who typed the command or pressed the button.
pub fn actor(interaction: &Interaction) -> Option<Sender> {
    let member = interaction.member.as_ref();
    let user = member.and_then(|member| member.user.as_ref()).or(interaction.user.as_ref())?;
    Some(sender(user, member, interaction.guild_id))
}

/// The options of a slash command as one text, in the order in which they would be typed.
pub fn argument(command: CommandName, options: &[CommandOption]) -> Untrusted {
    let given =
        |(name, _): &(&str, bool)| options.iter().find(|it| it.name == *name)?.value.as_str();
    let words: Vec<_> = command.arguments().iter().filter_map(given).map(str::trim).collect();
    Untrusted::new(words.join(" "))
}

/// The place of a DM with `person`.
pub fn dm(channel: Id, person: &Sender) -> Place {
    let address = ChatId { network: Network::DISCORD, id: channel.0.into() }.into();
    Place { kind: PlaceKind::Dm, title: person.name.clone(), ..Place::untitled(address) }
}

/// The roles of a member, as badges. A server's id is also the id of its `@everyone` role.
pub fn badges(guild: i64, member: &Member) -> Vec<Badge> {
    member
        .roles
        .iter()
        .map(|role| role.0)
        .chain([guild])
        .map(|id| Badge { network: Network::DISCORD, id: id.into() })
        .collect()
}

/// The message or the command that was written. `None` if there is nothing in it.
pub fn message(
    message: &Message,
    place: Place,
    sender: Sender,
    directory: &Directory,
) -> Option<Heard> {
    let (incoming, direct) = read(message, place, sender, directory);
    let typed = Typed::parse(incoming.text.raw());
    if let Some(typed) = typed.filter(|it| !incoming.forwarded && it.bot.is_none())
        && let Some(name) = CommandName::parse(typed.name)
        && (direct || works_without_a_mention(name, &incoming))
    {
        return Some(typed.command(name, &incoming));
    }
    let is_blank = incoming.text.raw().is_empty() && incoming.attachments.is_empty();
    let is_bare_mention = message.content.as_ref().is_some_and(|it| !it.is_empty());
    (!is_blank || is_bare_mention).then_some(Heard::Message(incoming))
}

/// A card shows `/approve ID` to be copied, and a pasted command arrives as plain text. So does one
/// in a reply, which a slash command cannot be.
fn works_without_a_mention(name: CommandName, message: &Incoming) -> bool {
    match name {
        CommandName::Approve | CommandName::Deny => true,
        CommandName::Report | CommandName::Why => message.quote.is_some(),
        _ => false,
    }
}

/// An edited message in the core's terms. An edit is never a command.
pub fn edit(message: &Message, place: Place, sender: Sender, directory: &Directory) -> Incoming {
    read(message, place, sender, directory).0
}

/// Also says whether it is a DM or names the bot.
fn read(
    message: &Message,
    place: Place,
    sender: Sender,
    directory: &Directory,
) -> (Incoming, bool) {
    let Words { text, mentioned, borrowed } = words(message, directory);
    let direct = mentioned || place.is_dm();
    let parent = message.referenced_message.as_deref();
    let quote = parent.map(|parent| quote(parent, message.guild_id, directory));
    let answers_us = quote.as_ref().is_some_and(|quote| quote.author.is_none());
    let incoming = Incoming {
        id: MessageId(message.id.0.into()),
        mentioned: named_in(&text, &place, directory),
        text: Untrusted::new(text),
        sent_at: sent_at(message.id),
        addressed: direct || (answers_us && sender.kind == SenderKind::Person),
        forwarded: borrowed,
        attachments: attachments(message),
        in_own_thread: directory.is_own_thread(message.channel_id),
        thread_starter: None,
        place,
        sender,
        quote,
    };
    (incoming, direct)
}

/// The channels and roles that `text` mentions, as far as `place` may know their names.
fn named_in(text: &str, place: &Place, directory: &Directory) -> Vec<Mentioned> {
    let tags: BTreeSet<_> =
        text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0)).collect();
    let named = tags.into_iter().filter_map(|tag| {
        let id = Id(tag.trim_start_matches(['#', '@', '&']).parse().ok()?);
        let name = match tag.get(..2)? {
            "@&" => directory.role_name(place, id),
            sign => directory.channel_name(place, id).filter(|_| sign.starts_with('#')),
        };
        Some(Mentioned { written: format!("<{tag}>"), name: name?, id: id.0.into() })
    });
    named.take(MOST_NAMED).collect()
}

/// `message` as the one that a thread was opened on. `None` for a notice, or if nothing is in it.
pub fn starter(message: &Message, guild: Option<Id>, directory: &Directory) -> Option<Quote> {
    let quote = quote(message, guild, directory);
    let is_blank = quote.text.raw().is_empty() && quote.attachments.is_empty();
    (message.kind != THREAD_CREATED && !is_blank).then_some(quote)
}

/// The message that its thread was opened on, if `message` is that or Discord's pointer to it.
pub fn opening(message: &Message) -> Option<&Message> {
    let pointed_to =
        message.referenced_message.as_deref().filter(|_| message.kind == THREAD_STARTER);
    Some(pointed_to.unwrap_or(message)).filter(|it| it.id == message.channel_id)
}

/// `message` as another one would quote it.
pub fn quote(message: &Message, guild: Option<Id>, directory: &Directory) -> Quote {
    let Words { text, borrowed, .. } = words(message, directory);
    Quote {
        id: MessageId(message.id.0.into()),
        author: (!directory.is_me(message.author.id)).then(|| author(message, guild)),
        text: Untrusted::new(text),
        forwarded: borrowed,
        attachments: attachments(message),
    }
}

fn forwards(message: &Message) -> impl Iterator<Item = &Forward> {
    message.message_snapshots.iter().map(|it| &it.message)
}

fn attachments(message: &Message) -> Vec<Attachment> {
    let files = message.attachments.iter().chain(forwards(message).flat_map(|it| &it.attachments));
    let files = files.map(|File { filename, url, size, content_type, waveform }| Attachment {
        name: Name::new(filename),
        kind: match kind_of(content_type.as_deref()) {
            AttachmentKind::Audio if waveform.is_some() => AttachmentKind::Voice,
            kind => kind,
        },
        size: *size,
        handle: url.clone(),
    });
    let sticker = message.sticker_items.first().map(|_| unsupported("sticker"));
    files.chain(sticker).chain(message.poll.map(|_| unsupported("poll"))).collect()
}

fn author(message: &Message, guild: Option<Id>) -> Sender {
    let sender = sender(&message.author, message.member.as_ref(), guild);
    let Some(Id(id)) = message.webhook_id else { return sender };
    let id = UserId { id: id.into(), ..sender.id };
    Sender { id, kind: SenderKind::Webhook, badges: Some(Vec::new()), ..sender }
}

fn sender(user: &User, member: Option<&Member>, guild: Option<Id>) -> Sender {
    Sender {
        id: UserId { network: Network::DISCORD, id: user.id.0.into() },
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

struct Words {
    /// As it was written, without mentions of the bot.
    text: String,
    /// There was such a mention. The list in `mentions` cannot say that: a reply is in it too.
    mentioned: bool,
    /// Some of it is not the sender's own.
    borrowed: bool,
}

fn words(message: &Message, directory: &Directory) -> Words {
    let mut pieces = message.content.as_deref().unwrap_or_default().split("<@");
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
        } else {
            // It stays an id. The name is its owner's choice, and their voice is not in the prompt.
            text.extend(["<@", piece]);
        }
    }
    let passed_on = passed_on(message);
    passed_on.iter().for_each(|line| text.extend(["\n", line]));
    let borrowed = !passed_on.is_empty() || !message.message_snapshots.is_empty();
    Words { text: text.trim().to_owned(), mentioned, borrowed }
}

/// The lines that the sender did not say itself. An alert or a feed's entry repeats what others
/// wrote, as a forward does.
fn passed_on(message: &Message) -> Vec<String> {
    let mut lines = Vec::new();
    for forward in forwards(message) {
        lines.extend(Some(forward.content.clone()).filter(|it| !it.is_empty()));
        lines.extend(forward.embeds.iter().flat_map(rich_text::embed));
        lines.extend(forward.components.iter().flat_map(rich_text::component));
    }
    // Only programs write embeds. Under a person's message they are previews, whatever their type.
    if message.author.bot || message.webhook_id.is_some() {
        let written = message.embeds.iter().filter(|it| rich_text::is_written(it));
        lines.extend(written.flat_map(rich_text::embed));
    }
    lines.extend(message.components.iter().flat_map(rich_text::component));
    lines
}
