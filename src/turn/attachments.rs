//! Fetches what came with a message, when its turn has come.

use super::{Gateway, Setup};
use crate::chat::{Attachment, AttachmentKind, DownloadError, Phrase, Untrusted};
use crate::config::text_file;
use crate::context::{Content, Enclosure, Image, estimate_tokens};
use crate::store::Request;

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

/// Only their names, since files are opened only if a message gets a turn.
pub(super) fn unopened(attachments: &[Attachment]) -> Vec<Enclosure> {
    let unread = |it: &Attachment| Enclosure { name: it.name.clone(), content: Content::Unread };
    attachments.iter().map(unread).collect()
}

impl Gateway {
    pub(super) async fn open_attachments(&self, setup: &Setup, request: &Request) -> Opened {
        let language = setup.config.language;
        let mut opened = Opened::default();
        let window = setup.model_for(request.place.address).context_tokens() as usize;
        let mut room = window / SHARE_OF_WINDOW;
        let all = request.attachments.iter().chain(&request.quoted_attachments);
        for (index, attachment) in all.take(MOST_FILES).enumerate() {
            let is_own = index < request.attachments.len();
            let (enclosures, images) = match is_own {
                true => (&mut opened.enclosures, &mut opened.images),
                false => (&mut opened.quoted_enclosures, &mut opened.quoted_images),
            };
            let read = self.read(setup, request, attachment, images).await;
            let fitting = read.and_then(|content| {
                if let Content::Text(text) | Content::Speech(text) = &content {
                    room = room
                        .checked_sub(estimate_tokens(text.raw()))
                        .ok_or(Phrase::FileTooLarge)?;
                }
                Ok(content)
            });
            let content = fitting.unwrap_or_else(|why| {
                // Replying to a sticker is no request to read it, so only the model is told of that.
                opened
                    .notices
                    .extend(is_own.then(|| language.fill(why, &[attachment.name.as_str()])));
                Content::Unread
            });
            enclosures.push(Enclosure { name: attachment.name.clone(), content });
        }
        if request.attachments.len() > MOST_FILES {
            opened.notices.push(language.fill(Phrase::TooManyFiles, &[&MOST_FILES.to_string()]));
        }
        opened
    }

    async fn read(
        &self,
        setup: &Setup,
        request: &Request,
        attachment: &Attachment,
        images: &mut Vec<Image>,
    ) -> Result<Content, Phrase> {
        let sees = setup.model_for(request.place.address).sees_images();
        match (attachment.kind, &setup.transcriber) {
            (AttachmentKind::Unsupported, _) => Err(Phrase::FileUnsupported),
            (AttachmentKind::Voice, None) => Err(Phrase::CannotHear),
            (AttachmentKind::Voice, Some(transcriber)) => {
                let bytes = self.download(request, attachment, VOICE_BYTES).await?;
                let heard = transcriber.transcribe(attachment.name.as_str(), bytes).await;
                let heard = heard.inspect_err(|error| tracing::warn!(%error, "cannot transcribe"));
                heard.map(|text| Content::Speech(Untrusted::new(text))).or(Err(Phrase::FileFailed))
            }
            (AttachmentKind::Image, _) if !sees => Err(Phrase::CannotSee),
            (AttachmentKind::Image | AttachmentKind::File, _) => {
                let bytes = self.download(request, attachment, IMAGE_BYTES).await?;
                match Image::sniff(&bytes) {
                    Some(_) if !sees => Err(Phrase::CannotSee),
                    Some(image) => {
                        images.push(image);
                        Ok(Content::Image)
                    }
                    None => match text_file::decode(&bytes) {
                        Err(_) => Err(Phrase::FileUnsupported),
                        Ok(text) if text.len() > TEXT_BYTES => Err(Phrase::FileTooLarge),
                        Ok(text) => {
                            Ok(Content::Text(Untrusted::new(setup.config.masker.mask(&text))))
                        }
                    },
                }
            }
        }
    }

    async fn download(
        &self,
        request: &Request,
        attachment: &Attachment,
        most: usize,
    ) -> Result<Vec<u8>, Phrase> {
        if attachment.size.is_some_and(|size| size > most as u64) {
            return Err(Phrase::FileTooLarge);
        }
        let platform = self.directory.platform(request.place.address).ok_or(Phrase::FileFailed)?;
        platform.download(attachment, most).await.map_err(|error| match error {
            DownloadError::TooLarge => Phrase::FileTooLarge,
            DownloadError::Failed(cause) => {
                tracing::warn!(cause, "cannot download an attachment");
                Phrase::FileFailed
            }
        })
    }
}
