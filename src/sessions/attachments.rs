//! Fetches what came with a message, when its turn has come.

use crate::chat::{Attachment, AttachmentKind, DownloadError, Files, Platform, Untrusted};
use crate::context::{Content, Enclosure, Image, estimate_tokens};
use crate::domain::Request;
use crate::i18n::Phrase;
use crate::services::Services;
use crate::text_file;

const MOST_FILES: usize = 10;
const TEXT_BYTES: usize = 256 << 10;
/// The most that every provider takes, once it is in base64.
const IMAGE_BYTES: usize = 3_750_000;
const VOICE_BYTES: usize = 20 << 20;
/// The files of one message may take this share of the model's window.
const SHARE_OF_WINDOW: usize = 2;

/// What came of a message's files, and of those of the message that it quotes.
#[derive(Default)]
pub(super) struct Opened {
    pub enclosures: Vec<Enclosure>,
    pub quoted_enclosures: Vec<Enclosure>,
    pub images: Vec<Image>,
    pub quoted_images: Vec<Image>,
    /// One line for each of its own that could not be read.
    pub notices: Vec<String>,
}

/// Downloads and reads the files of `request`, as far as the model has room for them.
pub(super) async fn open_attachments(
    services: &Services,
    platform: Option<&dyn Platform>,
    request: &Request,
) -> Opened {
    let language = services.config.at(request.place.address).language;
    let files = platform.and_then(Platform::files);
    let mut opened = Opened::default();
    let window = services.model_for(request.place.address).context_tokens() as usize;
    let mut room = window / SHARE_OF_WINDOW;
    let mut picture_room = Image::BUDGET;
    let all = request.attachments.iter().chain(&request.quoted_attachments);
    for (index, attachment) in all.take(MOST_FILES).enumerate() {
        let is_own = index < request.attachments.len();
        let (enclosures, images) = match is_own {
            true => (&mut opened.enclosures, &mut opened.images),
            false => (&mut opened.quoted_enclosures, &mut opened.quoted_images),
        };
        let read = read(services, files, request, attachment, images, &mut picture_room).await;
        let fitting = read.and_then(|content| {
            if let Content::Text(text) | Content::Speech(text) | Content::Recording(text) = &content
            {
                room = room.checked_sub(estimate_tokens(text.raw())).ok_or(Unreadable::TooLarge)?;
            }
            Ok(content)
        });
        let content = fitting.unwrap_or_else(|why| {
            // Replying to a sticker is no request to read it, so only the model is told of that.
            opened
                .notices
                .extend(is_own.then(|| language.say(why.phrase(attachment.name.as_str()))));
            Content::Unread
        });
        enclosures.push(Enclosure { name: attachment.name.clone(), content });
    }
    if request.attachments.len() > MOST_FILES {
        opened.notices.push(language.say(Phrase::TooManyFiles { count: &MOST_FILES.to_string() }));
    }
    opened
}

/// How many bytes opening the files of `request` may bring into memory.
pub(super) fn download_size(request: &Request) -> usize {
    let all = request.attachments.iter().chain(&request.quoted_attachments);
    let readable = all.filter(|it| it.kind != AttachmentKind::Unsupported);
    readable.map(|it| stated_size(it, IMAGE_BYTES)).fold(0, usize::saturating_add)
}

fn stated_size(attachment: &Attachment, otherwise: usize) -> usize {
    attachment.size.map_or(otherwise, |size| usize::try_from(size).unwrap_or(usize::MAX))
}

async fn read(
    services: &Services,
    files: Option<&dyn Files>,
    request: &Request,
    attachment: &Attachment,
    images: &mut Vec<Image>,
    picture_room: &mut usize,
) -> Result<Content, Unreadable> {
    let sees = services.model_for(request.place.address).sees_images();
    match (attachment.kind, &services.transcriber) {
        (AttachmentKind::Unsupported, _) => Err(Unreadable::Unsupported),
        (AttachmentKind::Voice | AttachmentKind::Audio, None) => Err(Unreadable::NoTranscriber),
        (AttachmentKind::Voice | AttachmentKind::Audio, Some(transcriber)) => {
            let bytes = download(files, attachment, VOICE_BYTES).await?;
            let heard = transcriber.transcribe(attachment.name.as_str(), bytes).await;
            let heard = heard.inspect_err(|error| tracing::warn!(%error, "cannot transcribe"));
            let content = if attachment.kind == AttachmentKind::Voice {
                Content::Speech
            } else {
                Content::Recording
            };
            heard.map(|text| content(Untrusted::new(text))).or(Err(Unreadable::Failed))
        }
        (AttachmentKind::Image, _) if !sees => Err(Unreadable::NoVision),
        (AttachmentKind::Image, _)
            if (*picture_room + 1..=IMAGE_BYTES).contains(&stated_size(attachment, 0)) =>
        {
            Err(Unreadable::TooManyPictures)
        }
        (AttachmentKind::Image | AttachmentKind::File, _) => {
            let bytes = download(files, attachment, IMAGE_BYTES).await?;
            match Image::sniff(&bytes) {
                Some(_) if !sees => Err(Unreadable::NoVision),
                Some(image) => {
                    *picture_room =
                        picture_room.checked_sub(bytes.len()).ok_or(Unreadable::TooManyPictures)?;
                    images.push(image);
                    Ok(Content::Image)
                }
                None => match text_file::decode(&bytes) {
                    Err(_) => Err(Unreadable::Unsupported),
                    Ok(text) if text.len() > TEXT_BYTES => Err(Unreadable::TooLarge),
                    Ok(text) => {
                        Ok(Content::Text(Untrusted::new(services.config.masker.mask(&text))))
                    }
                },
            }
        }
    }
}

async fn download(
    files: Option<&dyn Files>,
    attachment: &Attachment,
    most: usize,
) -> Result<Vec<u8>, Unreadable> {
    if attachment.size.is_some_and(|size| size > most as u64) {
        return Err(Unreadable::TooLarge);
    }
    files.ok_or(Unreadable::Failed)?.download(attachment, most).await.map_err(|error| match error {
        DownloadError::TooLarge => Unreadable::TooLarge,
        DownloadError::Failed(cause) => {
            tracing::warn!(cause, "cannot download an attachment");
            Unreadable::Failed
        }
    })
}

/// Why a file was not read.
#[derive(Clone, Copy)]
enum Unreadable {
    TooLarge,
    TooManyPictures,
    Unsupported,
    Failed,
    NoVision,
    NoTranscriber,
}

impl Unreadable {
    fn phrase(self, file: &str) -> Phrase<'_> {
        match self {
            Self::TooLarge => Phrase::FileTooLarge { file },
            Self::TooManyPictures => Phrase::TooManyPictures { file },
            Self::Unsupported => Phrase::FileUnsupported { file },
            Self::Failed => Phrase::FileFailed { file },
            Self::NoVision => Phrase::CannotSee { file },
            Self::NoTranscriber => Phrase::CannotHear { file },
        }
    }
}
