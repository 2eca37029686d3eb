//! What a message says and carries, whether it is plain or rich.

use super::wire::{Entity, Me};
use crate::chat::Attachment;
use crate::chat::text::utf16_len;

/// A text, the entities that mark ranges of it, and the files that come with it.
#[derive(Default)]
pub struct Content {
    pub text: String,
    pub entities: Vec<Entity>,
    pub attachments: Vec<Attachment>,
}

impl Content {
    /// Cuts the text down to `picked`, if that is a part of it. The links in that part stay.
    pub fn narrow_to(&mut self, picked: &str) {
        let Some((before, _)) = self.text.split_once(picked).filter(|_| !picked.is_empty()) else {
            return;
        };
        let start = utf16_len(before);
        let end = start + utf16_len(picked);
        self.entities.retain_mut(|entity| {
            let last = entity.end().clamp(start, end) - start;
            entity.offset = entity.offset.clamp(start, end) - start;
            entity.length = last - entity.offset;
            entity.length > 0
        });
        self.text = picked.to_owned();
    }

    /// Whether the text mentions the bot.
    pub fn mentions(&self, me: &Me) -> bool {
        let units = self.units();
        self.entities.iter().any(|entity| is_mention_of(me, entity, &units))
    }

    /// The text with the address of each link after its words, and with no mention of `unnamed`.
    pub fn words(&self, unnamed: Option<&Me>) -> String {
        let units = self.units();
        let mut changes = Vec::new();
        for entity in &self.entities {
            if unnamed.is_some_and(|me| is_mention_of(me, entity, &units)) {
                changes.push((entity.offset..entity.end(), String::new()));
            } else if let Some(id) = named_by_their_own_name(entity, &units) {
                changes.push((entity.offset..entity.end(), format!("<@{id}>")));
            } else if let Some(url) = hidden_address(entity, &units) {
                changes.push((entity.end()..entity.end(), format!(" ({url})")));
            }
        }
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        let space = Some(&u16::from(b' '));
        let mut kept = Vec::with_capacity(units.len());
        let mut done = 0;
        for (range, replacement) in changes {
            kept.extend_from_slice(units.get(done..range.start).unwrap_or_default());
            kept.extend(replacement.encode_utf16());
            let doubled = kept.last() == space && units.get(range.end) == space;
            done = done.max(range.end + usize::from(doubled));
        }
        kept.extend_from_slice(units.get(done..).unwrap_or_default());
        String::from_utf16_lossy(&kept).trim().to_owned()
    }

    fn units(&self) -> Vec<u16> {
        self.text.encode_utf16().collect()
    }
}

/// The text that `entity` marks, unless it lies outside `units`.
fn marked(entity: &Entity, units: &[u16]) -> Option<String> {
    units.get(entity.offset..entity.end()).map(String::from_utf16_lossy)
}

fn is_mention_of(me: &Me, entity: &Entity, units: &[u16]) -> bool {
    match entity.kind.as_str() {
        "mention" => marked(entity, units)
            .is_some_and(|text| text.strip_prefix('@').is_some_and(|name| me.is_named(name))),
        "text_mention" => {
            entity.end() <= units.len() && entity.user.as_ref().is_some_and(|it| it.id == me.id)
        }
        _ => false,
    }
}

/// The id of someone whose name the sender's client has filled in. That name is its owner's choice,
/// and their voice is not in the prompt.
fn named_by_their_own_name(entity: &Entity, units: &[u16]) -> Option<i64> {
    let user = entity.user.as_ref()?;
    let label = marked(entity, units).filter(|it| !it.trim().is_empty())?;
    format!("{} {}", user.first_name, user.last_name).contains(label.trim()).then_some(user.id)
}

/// Where a link leads, unless its words say that already.
fn hidden_address<'a>(entity: &'a Entity, units: &[u16]) -> Option<&'a str> {
    let url = entity.url.as_deref()?;
    let label = marked(entity, units)?;
    (label.trim_end_matches('/') != url.trim_end_matches('/')).then_some(url)
}
