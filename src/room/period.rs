//! The messages of a period, and what is missing from them.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::chat::PastMessage;
use crate::config::PlaceSettings;
use crate::context::{Attention, Author, Entry, Said, estimate_tokens, recall_message};
use crate::i18n::{Language, Phrase};
use crate::policy::{Member, Voice};

/// A past message with whoever's words it holds.
pub struct Spoken {
    pub message: PastMessage,
    /// With the roles that they hold now.
    pub speaker: Member,
    pub voices: Vec<Voice>,
}

impl Spoken {
    /// The message under a heading, as a model reads it.
    pub fn render(&self, settings: PlaceSettings<'_>) -> String {
        recall_message(&self.message, &settings.local_time(self.message.sent_at))
    }

    /// The message as a transcript keeps one that it has overheard.
    pub fn entry(&self, settings: PlaceSettings<'_>) -> Entry {
        let PastMessage { id, sent_at, forwarded, .. } = self.message;
        Entry::Said(Said {
            attention: Attention::Overheard,
            forwarded,
            stamp: Some(settings.stamp(&self.speaker, Some(id), sent_at)),
            ..Said::addressed(Author::from(&self.speaker.sender), self.message.text.clone())
        })
    }
}

/// Why some messages of a period are not among those that were read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Omission {
    /// There were too many, so all from before this time are left out.
    Before(Timestamp),
    /// The chat keeps only the messages that address the bot, or only for part of the period.
    NotKept,
    /// The platform did not give its history, or the model no summary of a part.
    Unread,
}

impl Omission {
    /// A sentence that says so.
    pub fn explain(self, settings: PlaceSettings<'_>, language: Language) -> String {
        match self {
            Self::Before(time) => {
                language.say(Phrase::LeftOutBefore { time: &settings.local_time(time) })
            }
            Self::NotKept => language.say(Phrase::LeftOutNotKept),
            Self::Unread => language.say(Phrase::LeftOutUnread),
        }
    }
}

/// What was said in a chat since some time.
#[derive(Default)]
pub struct Period {
    /// Oldest first.
    pub messages: Vec<Spoken>,
    pub omissions: Vec<Omission>,
}

impl Period {
    /// Keeps only the newest `most` messages.
    pub fn keep_newest(&mut self, most: usize) {
        let surplus = self.messages.len().saturating_sub(most);
        let newest_gone = self.messages.drain(..surplus).next_back().map(|it| it.message.sent_at);
        if let Some(time) = newest_gone {
            self.omissions.retain(|it| !matches!(it, Omission::Before(_)));
            self.omissions.push(Omission::Before(
                self.messages.first().map_or(time, |it| it.message.sent_at),
            ));
        }
    }

    /// How many of the newest messages fit in `tokens`.
    pub fn fitting(&self, settings: PlaceSettings<'_>, tokens: usize) -> usize {
        let mut used = 0;
        let fits = |spoken: &&Spoken| {
            used += estimate_tokens(&spoken.render(settings)) + 1;
            used <= tokens
        };
        self.messages.iter().rev().take_while(fits).count()
    }

    /// Everyone whose words are in it, each once.
    pub fn voices(&self) -> Vec<Voice> {
        Vec::from_iter(
            self.messages.iter().flat_map(|it| it.voices.iter().cloned()).collect::<BTreeSet<_>>(),
        )
    }

    /// What is missing, a sentence for each cause.
    pub fn omissions_in(&self, settings: PlaceSettings<'_>, language: Language) -> Vec<String> {
        self.omissions.iter().map(|it| it.explain(settings, language)).collect()
    }
}
