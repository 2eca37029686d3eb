//! What a message carries besides its text. Only an album or a rich message has several.

use super::wire::{File, Files, Message};
use crate::chat::{Attachment, AttachmentKind, Name};
use crate::platform::attachment::{kind_of, unsupported};

/// The one thing that `message` carries, readable or not.
pub fn attachment(message: &Message) -> Option<Attachment> {
    // These come first: an animation is sent as a document too, and a venue as a location.
    let others = [
        ("animation", message.animation),
        ("video", message.video.or(message.video_note)),
        ("sticker", message.sticker),
        ("poll", message.poll),
        ("checklist", message.checklist),
        ("location", message.location),
        ("contact", message.contact),
        ("dice", message.dice),
        ("game", message.game),
        ("story", message.story),
        ("paid media", message.paid_media),
        ("invoice", message.invoice),
        ("giveaway", message.giveaway),
    ];
    if let Some((what, _)) = others.iter().find(|(_, it)| it.is_some()) {
        return Some(unsupported(what));
    }
    file(&message.files)
}

/// The picture, recording or document among `files`.
pub fn file(files: &Files) -> Option<Attachment> {
    let photo = files.photo.iter().max_by_key(|size| size.width);
    let document = files.document.as_ref();
    let kinds = [
        (photo, "photo.jpg", AttachmentKind::Image),
        (files.voice.as_ref(), "voice.ogg", AttachmentKind::Voice),
        (files.audio.as_ref(), "audio.mp3", AttachmentKind::Audio),
        (document, "file", kind_of(document.and_then(|it| it.mime_type.as_deref()))),
    ];
    kinds.into_iter().find_map(|(file, name, kind)| Some(named(file?, name, kind)))
}

fn named(file: &File, otherwise: &str, kind: AttachmentKind) -> Attachment {
    let name = Name::new(file.file_name.as_deref().unwrap_or(otherwise));
    Attachment { name, kind, size: file.file_size, handle: file.file_id.clone() }
}
