//! The pieces of a transcript that a provider's filter may have refused, and prompts that hold only
//! some of them.

use std::ops::Range;

use super::{Content, Entry, Image, Line, Message, Prompt, Transcribed};
use crate::chat::Untrusted;

/// What stands in a trial for a piece that is not under test.
const BLANK: &str = "(left out)";
const WITHHELD: &str =
    "The model's provider refused this, so it is left out. Do not fetch it again.";

/// One entry's words, or one of its pictures.
pub struct Suspect<'a> {
    pub line: &'a Line,
    /// With the number of the entry's pictures that come after it.
    pub picture: Option<(&'a Image, usize)>,
}

/// The suspects of a transcript, oldest first.
pub struct Suspects<'a> {
    all: Vec<Suspect<'a>>,
    shared: bool,
}

impl<'a> Suspects<'a> {
    /// Each line comes with its pictures. In a `shared` session messages have sender prefixes.
    pub fn new(lines: &'a [(Line, Vec<Image>)], shared: bool) -> Self {
        let mut all = Vec::new();
        for (line, images) in lines {
            let pictures = images.iter().zip((0..images.len()).rev());
            all.extend(pictures.map(|picture| Suspect { line, picture: Some(picture) }));
            all.push(Suspect { line, picture: None });
        }
        Self { all, shared }
    }

    /// Every one of them.
    pub fn all(&self) -> &[Suspect<'a>] {
        &self.all
    }

    /// `refused` with every turn in its place, but with nothing in them except the suspects `kept`.
    pub fn trial(&self, refused: &Prompt, kept: &Range<usize>) -> Prompt {
        let mut transcript = Transcribed::default();
        let mut images = Vec::new();
        for (index, suspect) in self.all.iter().enumerate() {
            let is_kept = kept.contains(&index);
            match suspect.picture {
                Some((image, _)) => images.extend(is_kept.then(|| image.clone())),
                None => {
                    let message = suspect.line.entry.render(self.shared);
                    let message = if is_kept { message } else { blank(message) };
                    transcript.push(message, std::mem::take(&mut images));
                }
            }
        }
        let mut trial = Prompt { tools: refused.tools.clone(), ..Prompt::trial(&refused.system) };
        transcript.into_messages().into_iter().for_each(|message| trial.push(message));
        trial
    }
}

fn blank(mut message: Message) -> Message {
    match &mut message {
        Message::User { text, .. } | Message::Tool { text, .. } => *text = BLANK.into(),
        Message::Assistant { text, calls, opaque } => {
            *text = BLANK.into();
            calls.iter_mut().for_each(|call| call.arguments = "{}".into());
            *opaque = None;
        }
    }
    message
}

impl Suspect<'_> {
    /// `entry` without this piece. It keeps its place, so that every call still has its result.
    pub fn set_aside(&self, mut entry: Entry) -> Entry {
        match (&mut entry, self.picture) {
            (Entry::Said(said), Some((_, later))) => {
                let contents = said.all_enclosures_mut().map(|it| &mut it.content);
                let mut pictures =
                    contents.filter(|it| matches!(it, Content::Image | Content::Refused));
                if let Some(content) = pictures.nth_back(later) {
                    *content = Content::Refused;
                }
            }
            (Entry::Said(_), None) => return Entry::refused_message(),
            (Entry::Result { text, .. } | Entry::Note { detail: Some(text), .. }, Some(_)) => {
                *text = Untrusted::new(format!("{}\n[A picture: {WITHHELD}]", text.raw()));
            }
            (Entry::Result { text, .. } | Entry::Note { detail: Some(text), .. }, None) => {
                *text = Untrusted::new(WITHHELD);
            }
            (Entry::Note { text, detail: None }, _) => *text = BLANK.into(),
            (Entry::Reply { text, calls, opaque }, _) => {
                *text = BLANK.into();
                calls.iter_mut().for_each(|call| call.arguments = "{}".into());
                *opaque = None;
            }
        }
        entry
    }
}
