//! Past entries and messages, as the tools that look back show them.

use super::entry::Author;
use super::escape::{self, quoted};
use super::{Content, Entry, EntryId, Line};
use crate::chat::text::shorten;
use crate::chat::{MessageId, NativeId, PastMessage, Untrusted};

/// Opens each entry's heading, by which a result's sources are found when one of them is erased.
const MARK: &str = "[#";

/// As `MARK`, for a message that goes by its platform's id.
const MESSAGE_MARK: &str = "[message ";
const MESSAGE_CHARS: usize = 1000;

/// `message` with its heading. `time` is when it was sent.
pub fn recall_message(message: &PastMessage, time: &str) -> String {
    let verb = if message.forwarded { "forwarded" } else { "wrote" };
    let text = Untrusted::new(shorten(message.text.raw(), MESSAGE_CHARS));
    format!(
        "{MESSAGE_MARK}{}] {time}, {} {verb}:\n{}",
        message.id.0,
        Author::from(&message.sender).label(),
        quoted(&text)
    )
}

impl Entry {
    /// What search looks through: a person's own message, typed or spoken, or the agent's answer.
    pub fn spoken(&self) -> Option<String> {
        match self {
            Self::Said(said) => {
                let speech = said.enclosures.iter().filter_map(|it| match &it.content {
                    Content::Speech(text) => Some(text.raw()),
                    _ => None,
                });
                Some([said.text.raw()].into_iter().chain(speech).collect::<Vec<_>>().join("\n"))
            }
            Self::Reply { text, .. } => Some(text.clone()),
            Self::Result { .. } | Self::Note { .. } => None,
        }
    }

    /// All of its own text, with files and calls.
    pub fn verbatim(&self) -> String {
        let mut parts: Vec<_> = self.spoken().into_iter().collect();
        match self {
            Self::Said(said) => {
                parts.extend(said.enclosures.iter().filter_map(|it| match &it.content {
                    Content::Text(text) | Content::Recording(text) => {
                        Some(format!("File {}:\n{}", escape::name(&it.name), text.raw()))
                    }
                    _ => None,
                }));
            }
            Self::Reply { calls, .. } => {
                parts.extend(calls.iter().map(|it| format!("Called {} {}", it.name, it.arguments)));
            }
            Self::Result { text, .. } => parts.push(text.raw().to_owned()),
            Self::Note { text, detail } => {
                parts.push(text.clone());
                parts.extend(detail.as_ref().map(|it| it.raw().to_owned()));
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    /// The entries that this one shows, if it holds the result of a search or a reading.
    pub fn sources(&self) -> Vec<EntryId> {
        self.headings(MARK).map(|(id, _)| EntryId(id)).collect()
    }

    /// The platform's messages that it shows, each with its author's id.
    pub fn excerpts(&self) -> Vec<(MessageId, NativeId)> {
        let author = |rest: &str| rest.rsplit_once("(id ")?.1.split_once(')')?.0.parse().ok();
        self.headings(MESSAGE_MARK)
            .filter_map(|(id, rest)| Some((MessageId(id.into()), author(rest)?)))
            .collect()
    }

    /// The number and the rest of each heading that opens with `mark`, in a tool's result.
    fn headings(&self, mark: &'static str) -> impl Iterator<Item = (i64, &str)> {
        let text = match self {
            Self::Result { text, .. } | Self::Note { detail: Some(text), .. } => text.raw(),
            _ => "",
        };
        text.lines().filter_map(move |line| {
            let (number, rest) =
                line.trim_start_matches(['>', ' ']).strip_prefix(mark)?.split_once(']')?;
            Some((number.parse().ok()?, rest))
        })
    }
}

impl Line {
    /// `text` is as much of the entry as is shown.
    pub fn recall(&self, time: &str, text: &str) -> String {
        let who = match &self.entry {
            Entry::Said(said) if said.forwarded => format!("{} forwarded", said.author.label()),
            Entry::Said(said) => format!("{} wrote", said.author.label()),
            Entry::Reply { .. } => "you wrote".into(),
            Entry::Result { .. } => "a tool returned".into(),
            Entry::Note { .. } => "you were told".into(),
        };
        format!("{MARK}{}] {time}, {who}:\n{}", self.id.0, quoted(&Untrusted::new(text)))
    }
}
