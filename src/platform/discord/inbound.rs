//! Discord's events in the core's terms. No I/O.

use jiff::Timestamp;

use super::directory::Directory;
use super::wire::{File, Id, Interaction, Member, Message, Snapshot, User};
use crate::chat::{
    Attachment, Badge, ChatId, CommandName, Incoming, MessageId, Name, Network, Place, PlaceKind,
    Quote, Sender, SenderKind, Untrusted, UserId,
};
use crate::platform::attachment::{kind_of, unsupported};
use crate::platform::typed::{Heard, Typed};

/// Plain messages and replies. The other kinds are notices.
const SPOKEN: [u8; 2] = [0, 19];

/// Who wrote `message`, unless it is the bot's own or a notice.
pub fn speaker(message: &Message, directory: &Directory) -> Option<Sender> {
    (SPOKEN.contains(&message.kind) && !directory.is_me(message.author.id))
        .then(|| author(message, message.guild_id))
}

/// Discord sends an update for a link's preview too, and for a forward that has no text in it.
pub fn is_edit(update: &Message) -> bool {
    update.content.as_ref().is_some_and(|it| !it.is_empty() || update.edited_timestamp.is_some())
}

pub fn sent_at(id: Id) -> Timestamp {
    id.time().unwrap_or_else(Timestamp::now)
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

/// `None` if there is nothing in it.
pub fn message(
    message: &Message,
    place: Place,
    sender: Sender,
    directory: &Directory,
) -> Option<Heard> {
    let (incoming, direct) = read(message, place, sender, directory);
    let typed = Typed::parse(incoming.text.raw());
    if let Some(typed) = typed.filter(|it| direct && !incoming.forwarded && it.bot.is_none())
        && let Some(name) = CommandName::parse(typed.name)
    {
        return Some(typed.command(name, &incoming));
    }
    let is_blank = incoming.text.raw().is_empty() && incoming.attachments.is_empty();
    let is_bare_mention = message.content.as_ref().is_some_and(|it| !it.is_empty());
    (!is_blank || is_bare_mention).then_some(Heard::Message(incoming))
}

/// An edit is never a command.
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
    let (text, mentioned) = words(message, directory);
    let direct = mentioned || place.is_dm();
    let quote = message.referenced_message.as_deref().map(|parent| Quote {
        id: MessageId(parent.id.0),
        author: (!directory.is_me(parent.author.id)).then(|| author(parent, message.guild_id)),
        text: Untrusted::new(words(parent, directory).0),
        forwarded: !parent.message_snapshots.is_empty(),
        attachments: attachments(parent),
    });
    let answers_us = quote.as_ref().is_some_and(|quote| quote.author.is_none());
    let incoming = Incoming {
        id: MessageId(message.id.0),
        text: Untrusted::new(text),
        sent_at: sent_at(message.id),
        addressed: direct || (answers_us && sender.kind == SenderKind::Person),
        forwarded: !message.message_snapshots.is_empty(),
        attachments: attachments(message),
        in_own_thread: directory.is_own_thread(message.channel_id),
        thread_starter: None,
        place,
        sender,
        quote,
    };
    (incoming, direct)
}

fn forwards(message: &Message) -> impl Iterator<Item = &Snapshot> {
    message.message_snapshots.iter().map(|it| it.message.as_deref().unwrap_or(it))
}

fn attachments(message: &Message) -> Vec<Attachment> {
    let files = message.attachments.iter().chain(forwards(message).flat_map(|it| &it.attachments));
    let files = files.map(|File { filename, url, size, content_type }| Attachment {
        name: Name::new(filename),
        kind: kind_of(content_type.as_deref()),
        size: *size,
        handle: url.clone(),
    });
    let sticker = message.sticker_items.first().map(|_| unsupported("sticker"));
    files.chain(sticker).chain(message.poll.map(|_| unsupported("poll"))).collect()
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
        } else if let Some(user) = message.mentions.iter().find(|it| Some(it.id) == user) {
            text.extend(["@", name(user, user.member.as_deref()).as_str(), rest]);
        } else {
            text.extend(["<@", piece]);
        }
    }
    forwards(message).for_each(|forward| text.extend(["\n", &forward.content]));
    // Programs speak in embeds. Under a person's message they are previews of other people's pages.
    if message.author.bot || message.webhook_id.is_some() {
        let lines = message.embeds.iter().flat_map(|it| it.title.iter().chain(&it.description));
        lines.for_each(|line| text.extend(["\n", line]));
    }
    (text.trim().to_owned(), mentioned)
}
