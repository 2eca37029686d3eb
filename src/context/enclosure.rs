//! What came with a message: files, voice notes and pictures.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::escape::{self, NOTE, quoted};
use crate::chat::{Attachment, Name, Untrusted};

/// A file as a transcript keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enclosure {
    pub name: Name,
    pub content: Content,
}

/// What was read from a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Text(Untrusted),
    /// A voice note, which its sender spoke.
    Speech(Untrusted),
    /// An audio file, in which anyone may be speaking.
    Recording(Untrusted),
    /// Its bytes are stored apart from the transcript, and only for a while.
    Image,
    Unread,
    /// A picture that the model's server would not take.
    Refused,
}

impl Enclosure {
    /// Only the name of `attachment`, since files are opened only if a message gets a turn.
    pub fn unopened(attachment: &Attachment) -> Self {
        Self { name: attachment.name.clone(), content: Content::Unread }
    }

    /// `message` says which message it came with.
    pub(super) fn render(&self, message: &str) -> String {
        let opening = format!("{NOTE}: {message} comes with {}", escape::name(&self.name));
        match &self.content {
            Content::Text(text) => format!("{opening}, a file that reads:\n{}", quoted(text)),
            Content::Speech(text) | Content::Recording(text) => {
                format!("{opening}, a recording that says:\n{}", quoted(text))
            }
            Content::Image => format!("{opening}, a picture."),
            Content::Unread => format!("{opening}, which you cannot open."),
            Content::Refused => format!("{opening}, a picture that your server refused."),
        }
    }
}

/// A picture that a model can be shown.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Image {
    pub media_type: &'static str,
    #[serde(skip)]
    pub bytes: Arc<[u8]>,
}

impl Image {
    /// The most bytes of pictures in one message, and in one prompt.
    pub const BUDGET: usize = 12 << 20;

    /// The bytes in base64.
    pub fn to_base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    /// The picture in `text`, if that is one.
    pub fn from_base64(text: &str) -> Option<Self> {
        Self::sniff(&BASE64_STANDARD.decode(text).ok()?)
    }

    /// By its first bytes, since providers refuse a picture whose stated type is wrong.
    pub fn sniff(bytes: &[u8]) -> Option<Self> {
        let media_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xFF, 0xD8, 0xFF, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return None,
        };
        Some(Self { media_type, bytes: bytes.into() })
    }
}
