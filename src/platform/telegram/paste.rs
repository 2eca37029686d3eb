//! A text too long for one message, which the sender's client cuts into several.

use std::collections::VecDeque;

use super::media;
use super::wire::{Entity, Message};
use crate::chat::CommandName;
use crate::chat::text::utf16_len;
use crate::platform::markup::telegram::LIMIT;
use crate::platform::typed::Typed;

/// Clients step back from the limit to a line or a word, so a part this long may have a sequel.
const SHORTEST_CUT: usize = 3500;
/// How far apart the dates of two parts may be.
const MOST_SECONDS_APART: u64 = 3;
const MOST_REMEMBERED: usize = 32;

/// The text of a message that holds nothing else, and that the sender wrote or pasted.
fn typed_text(message: &Message) -> Option<&str> {
    let is_plain = !message.is_forwarded() && media::attachment(message).is_none();
    message.text.as_deref().filter(|_| is_plain)
}

/// Whether `message` is long enough to have been cut off.
pub fn may_go_on(message: &Message) -> bool {
    typed_text(message).is_some_and(|text| utf16_len(text) >= SHORTEST_CUT)
}

/// Whether `next`, from the same sender in the same chat, is the rest of `part`.
pub fn continues(part: &Message, next: &Message) -> bool {
    let is_command =
        |text: &str| Typed::parse(text).is_some_and(|it| CommandName::parse(it.name).is_some());
    let parent = |message: &Message| message.replied_to().map(|it| it.message_id);
    may_go_on(part)
        && typed_text(next).is_some_and(|text| !is_command(text))
        && next.topic() == part.topic()
        && next.date.abs_diff(part.date) <= MOST_SECONDS_APART
        && parent(next).is_none_or(|id| Some(id) == parent(part))
}

/// The first of `parts`, with the text and the entities of them all.
fn join(parts: &[Message]) -> Option<Message> {
    let mut text = String::new();
    let mut entities = Vec::new();
    let mut joint = "";
    for part in parts {
        let piece = part.text.as_deref().unwrap_or_default();
        text.push_str(joint);
        let shift = utf16_len(&text);
        let shifted =
            |it: &Entity| Entity { offset: it.offset.saturating_add(shift), ..it.clone() };
        entities.extend(part.entities.iter().map(shifted));
        text.push_str(piece);
        // A full part was cut wherever the limit fell. A shorter one lost the break that ended it.
        joint = if utf16_len(piece) == LIMIT { "" } else { "\n" };
    }
    Some(Message { text: Some(text), entities, ..parts.first()?.clone() })
}

/// The parts of the latest pastes, so that an edit of one part does not take the place of all.
#[derive(Default)]
pub struct Pastes(VecDeque<Vec<Message>>);

impl Pastes {
    /// The one message that `parts` make.
    pub fn join(&mut self, parts: Vec<Message>) -> Option<Message> {
        let whole = join(&parts);
        if parts.len() > 1 {
            self.0.truncate(MOST_REMEMBERED - 1);
            self.0.push_front(parts);
        }
        whole
    }

    /// The whole paste as it reads now, if `edited` is a part of one.
    pub fn revise(&mut self, edited: &Message) -> Option<Message> {
        let id = (edited.chat.id, edited.message_id);
        self.0.iter_mut().find_map(|parts| {
            parts.iter_mut().find(|it| (it.chat.id, it.message_id) == id)?.clone_from(edited);
            join(parts)
        })
    }
}
