//! What came with a message: files, voice notes and pictures.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::escape::{self, NOTE, quoted};
use crate::chat::{Name, Untrusted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enclosure {
    pub name: Name,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Text(Untrusted),
    Speech(Untrusted),
    /// Its bytes are stored apart from the transcript, and only for a while.
    Image,
    Unread,
}

impl Enclosure {
    pub(super) fn render(&self) -> String {
        let opening = format!("{NOTE}: the next message comes with {}", escape::name(&self.name));
        match &self.content {
            Content::Text(text) => format!("{opening}, a file that reads:\n{}", quoted(text)),
            Content::Speech(text) => format!("{opening}, a recording that says:\n{}", quoted(text)),
            Content::Image => format!("{opening}, a picture."),
            Content::Unread => format!("{opening}, which you cannot open."),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Image {
    pub media_type: &'static str,
    #[serde(skip)]
    pub bytes: Arc<[u8]>,
}

impl Image {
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
