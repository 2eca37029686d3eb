//! Who has joined a group, in the core's terms. No I/O.

use jiff::Timestamp;

use super::inbound::{chat_id, user};
use super::wire::{Chat, Membership, Update, User};
use crate::chat::{Join, Name, Place};

/// The joins that `update` tells of. A large group may post no notice, and only an admin is told of
/// a change of membership, so both count.
pub fn of(update: &Update) -> Vec<Join> {
    let noticed = update.message.iter().flat_map(|notice| {
        notice.new_chat_members.iter().filter_map(|who| join(&notice.chat, who, notice.date))
    });
    let changed = update
        .chat_member
        .as_ref()
        .filter(|change| !is_in(&change.old_chat_member) && is_in(&change.new_chat_member))
        .and_then(|change| join(&change.chat, &change.new_chat_member.user, change.date));
    noticed.chain(changed).collect()
}

fn is_in(membership: &Membership) -> bool {
    membership.is_member || matches!(&*membership.status, "member" | "administrator" | "creator")
}

fn join(chat: &Chat, who: &User, date: i64) -> Option<Join> {
    let is_group = matches!(&*chat.kind, "group" | "supergroup") && !chat.is_direct_messages;
    let at = Timestamp::from_second(date).ok().filter(|_| is_group)?;
    let place = Place { title: Name::new(&chat.title), ..Place::untitled(chat_id(chat.id).into()) };
    Some(Join { place, newcomer: user(who, None), at })
}
