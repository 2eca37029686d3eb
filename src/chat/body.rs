//! What the gateway wants to say, before and after a platform renders it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Badge, Name, UserId};

/// A message of any length. Only a `Span::Mention` may notify anyone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub spans: Vec<Span>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<Button>,
}

/// One stretch of a `Body`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    /// A model's words.
    Markdown(String),
    /// Shown as it is written: no character in it is markup.
    Text(String),
    Bold(String),
    /// One short line to copy, such as an id.
    Code(String),
    /// A block of its own in which every character shows.
    Literal(String),
    Mention(Mention),
    /// A moment, in the reader's own time where the platform can show that.
    Time(Timestamp),
    /// An address that the gateway made, which can be followed.
    Link(String),
}

/// Someone who is notified.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mention {
    User(UserId, Name),
    /// Everyone who holds a role in a server.
    #[serde(untagged)]
    Role(Badge),
}

/// A button under a post.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    /// At most 64 bytes, which every platform takes.
    pub data: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
}

/// The colour of a button that stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Green,
    Red,
}

/// A moment as text, for where a reader's own time is not known.
pub fn clock(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

impl Body {
    /// A body of plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().and(Span::Text(text.into()))
    }

    /// The same body with `span` at its end.
    #[must_use]
    pub fn and(mut self, span: Span) -> Self {
        self.spans.push(span);
        self
    }
}

/// A body that is shown exactly as it was written. Nothing can change what it holds, so that what a
/// card shows is what runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sealed(Body);

impl Sealed {
    /// Seals `body`, which must hold no secret, since it is never masked.
    pub fn new(body: Body) -> Self {
        Self(body)
    }

    /// What it says.
    pub fn body(&self) -> &Body {
        &self.0
    }
}

/// As much of a `Body` as fits one message, in its platform's own form.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Part {
    pub text: String,
    /// For a platform that takes formatting beside the text.
    pub styles: Vec<Style>,
    /// Whom this part may notify.
    pub pings: Vec<Mention>,
    pub buttons: Vec<Button>,
    /// Uploaded with `text` as its caption. A part that has one is never edited.
    pub file: Option<OutgoingFile>,
}

/// A file that goes out with a message.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OutgoingFile {
    pub name: String,
    /// A part's digest reads it as text, which a long answer is.
    #[serde(rename = "text", serialize_with = "as_text")]
    pub bytes: Vec<u8>,
}

fn as_text<S: serde::Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&String::from_utf8_lossy(bytes))
}

/// A formatted range of `Part::text`, in UTF-16 units.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Style {
    pub kind: StyleKind,
    pub offset: usize,
    pub length: usize,
}

/// How a range of text is formatted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum StyleKind {
    Bold,
    Italic,
    Strike,
    Code,
    Block { language: Option<String> },
    Quote,
    Link(String),
    Time(Timestamp),
}
