//! Fetches what came with a message, when its turn has come.

use crate::chat::{Attachment, AttachmentKind, DownloadError, Files, Platform, Untrusted};
use crate::context::{Content, Enclosure, Image, estimate_tokens};
use crate::documents::pdf::{self, PdfError};
use crate::domain::Request;
use crate::i18n::Phrase;
use crate::policy::Masker;
use crate::services::Services;
use crate::text_file;

const MOST_FILES: usize = 10;
/// The most that a bot can download on every platform.
const FILE_BYTES: usize = 20 << 20;
/// The most of one file that is kept, however large the window is.
const TEXT_TOKENS: usize = 75_000;
/// With less room than this, a cut file would say too little.
const LEAST_TOKENS: usize = 200;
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
    /// One line for each of its own that was cut or could not be read.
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
    let count = all.clone().count().min(MOST_FILES);
    for (index, attachment) in all.take(MOST_FILES).enumerate() {
        let is_own = index < request.attachments.len();
        let (enclosures, images) = match is_own {
            true => (&mut opened.enclosures, &mut opened.images),
            false => (&mut opened.quoted_enclosures, &mut opened.quoted_images),
        };
        let read = read(services, files, request, attachment, images, &mut picture_room).await;
        let fitting = read.and_then(|mut content| {
            if let Content::Text(text) = &mut content
                && estimate_tokens(text.raw()) > room.min(TEXT_TOKENS)
            {
                let share = (room / (count - index)).min(TEXT_TOKENS);
                *text = Untrusted::new(both_ends(text.raw(), share).ok_or(Unreadable::TooLarge)?);
                opened.notices.extend(
                    is_own
                        .then(|| language.say(Phrase::FileCut { file: attachment.name.as_str() })),
                );
            }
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
            let most =
                if attachment.kind == AttachmentKind::File { FILE_BYTES } else { IMAGE_BYTES };
            let bytes = download(files, attachment, most).await?;
            match Image::sniff(&bytes) {
                Some(_) if !sees => Err(Unreadable::NoVision),
                Some(_) if bytes.len() > IMAGE_BYTES => Err(Unreadable::TooLarge),
                Some(image) => {
                    *picture_room =
                        picture_room.checked_sub(bytes.len()).ok_or(Unreadable::TooManyPictures)?;
                    images.push(image);
                    Ok(Content::Image)
                }
                None => text_of(bytes, services.config.masker.clone()).await.map(Content::Text),
            }
        }
    }
}

/// The text of a PDF or a text file. It is masked whole, since a cut could halve a secret.
async fn text_of(bytes: Vec<u8>, masker: Masker) -> Result<Untrusted, Unreadable> {
    let pages = match pdf::is_pdf(&bytes) {
        true => Some(pdf::read(&bytes).await?),
        false => None,
    };
    let masking = tokio::task::spawn_blocking(move || {
        let text = match pages {
            Some(pages) => pages.join("\n\n"),
            None => text_file::decode(&bytes).or(Err(Unreadable::Unsupported))?,
        };
        Ok(Untrusted::new(masker.mask(&text)))
    });
    masking.await.unwrap_or(Err(Unreadable::Failed))
}

/// The start and the end of `text` within `most_tokens`, around a line that says what is missing.
/// The end gets more, since that is where a log says what went wrong.
fn both_ends(text: &str, most_tokens: usize) -> Option<String> {
    const FOR_THE_LINE: usize = 40;
    let third = (most_tokens >= LEAST_TOKENS).then(|| (most_tokens - FOR_THE_LINE) / 3)?;
    let start = text.get(..bytes_within(text.chars(), third))?;
    let rest = text.get(start.len()..)?;
    let (middle, end) =
        rest.split_at_checked(rest.len() - bytes_within(rest.chars().rev(), 2 * third))?;
    Some(format!(
        "{start}\n[cut: {} characters from the middle are left out]\n{end}",
        middle.chars().count()
    ))
}

/// How many bytes of `chars` fit in `tokens`, at the rates of `estimate_tokens`.
fn bytes_within(chars: impl Iterator<Item = char>, tokens: usize) -> usize {
    let fitting = chars.scan(tokens * 7, |sevenths, c| {
        *sevenths = sevenths.checked_sub(if c.is_ascii() { 2 } else { 7 })?;
        Some(c.len_utf8())
    });
    fitting.sum()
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
    DamagedPdf,
    PdfWithoutText,
}

impl From<PdfError> for Unreadable {
    fn from(error: PdfError) -> Self {
        match error {
            PdfError::Damaged => Self::DamagedPdf,
            PdfError::NoText => Self::PdfWithoutText,
            PdfError::TooLong | PdfError::TooSlow => Self::TooLarge,
            PdfError::Process(_) => {
                tracing::warn!(%error, "cannot read an attachment");
                Self::Failed
            }
        }
    }
}

impl Unreadable {
    fn phrase(self, file: &str) -> Phrase<'_> {
        match self {
            Self::TooLarge => Phrase::FileTooLarge { file },
            Self::TooManyPictures => Phrase::TooManyPictures { file },
            Self::Unsupported => Phrase::FileUnsupported { file },
            Self::Failed => Phrase::FileFailed { file },
            Self::DamagedPdf => Phrase::PdfDamaged { file },
            Self::PdfWithoutText => Phrase::PdfWithoutText { file },
            Self::NoVision => Phrase::CannotSee { file },
            Self::NoTranscriber => Phrase::CannotHear { file },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_fit_their_room_in_any_script() {
        for middle in ["line\n", "日誌", "é🙂 x"] {
            let cut = both_ends(&format!("first{}last", middle.repeat(5000)), 300).unwrap();
            assert!(cut.starts_with("first") && cut.ends_with("last") && cut.contains("[cut: "));
            assert!((250..=300).contains(&estimate_tokens(&cut)));
        }
        assert_eq!(both_ends("text", LEAST_TOKENS - 1), None);
    }
}
