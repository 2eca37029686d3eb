//! Files that come with a message, and files that go with a reply.

use std::time::Duration;

use reqwest::{RequestBuilder, multipart};

use crate::chat::{Attachment, AttachmentKind, DownloadError, Name, OutgoingFile};
use crate::net;

pub const TRANSFER_TIMEOUT: Duration = Duration::from_secs(60);

/// The kind of attachment that a media type stands for. The type is the sender's claim, so whatever
/// may be text is left for its bytes to decide.
pub fn kind_of(media_type: Option<&str>) -> AttachmentKind {
    match media_type.and_then(|it| it.split_once('/')) {
        Some(("image", "png" | "jpeg" | "gif" | "webp")) => AttachmentKind::Image,
        Some(("audio", _)) => AttachmentKind::Audio,
        // TypeScript shares its extension with MPEG transport streams.
        Some(("video", format)) if !format.to_lowercase().starts_with("mp2t") => {
            AttachmentKind::Unsupported
        }
        _ => AttachmentKind::File,
    }
}

/// Something with no file to read, such as a poll.
pub fn unsupported(what: &str) -> Attachment {
    let name = Name::new(what);
    let kind = AttachmentKind::Unsupported;
    Attachment { name, kind, size: None, handle: String::new() }
}

/// Fetches a file, unless it is larger than `most` bytes.
pub async fn download(request: RequestBuilder, most: usize) -> Result<Vec<u8>, DownloadError> {
    let failed = |error| DownloadError::Failed(net::describe(error));
    let response = request.timeout(TRANSFER_TIMEOUT).send().await.map_err(failed)?;
    let status = response.status();
    if !status.is_success() {
        return Err(DownloadError::Failed(format!("the file's server answered {status}")));
    }
    if response.content_length().is_some_and(|length| length > most as u64) {
        return Err(DownloadError::TooLarge);
    }
    match net::read_up_to(response, most).await.map_err(failed)? {
        (bytes, false) => Ok(bytes),
        (_, true) => Err(DownloadError::TooLarge),
    }
}

/// The file as a part of a multipart form.
pub fn form_part(file: &OutgoingFile) -> multipart::Part {
    multipart::Part::bytes(file.bytes.clone()).file_name(file.name.clone())
}

/// How long an upload may take: the usual time, and what its size needs at 2 Mbit/s.
pub fn upload_timeout(file: &OutgoingFile) -> Duration {
    TRANSFER_TIMEOUT + Duration::from_secs(file.bytes.len() as u64 / 250_000)
}
