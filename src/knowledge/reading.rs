//! From a file to its passages, without its secrets.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::folder::{Kind, Listed};
use crate::documents::{Passage, html, pdf, split_markdown, split_plain};
use crate::policy::Masker;
use crate::text_file;

const MOST_TEXT_BYTES: usize = 4 << 20;

/// Why a document cannot be indexed.
#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {} MiB; split it", .0 >> 20)]
    TooLarge(usize),
    #[error(transparent)]
    NotText(#[from] text_file::DecodeError),
    #[error("its markup is broken or too intricate; save it as Markdown or text")]
    Markup,
    #[error(transparent)]
    Pdf(#[from] pdf::PdfError),
    #[error("reading it broke off: {0}")]
    Interrupted(#[from] tokio::task::JoinError),
}

/// The passages of `document`. Secrets are masked before the text is cut, which could halve one.
pub(super) async fn read(document: &Listed, masker: &Masker) -> Result<Vec<Passage>, ReadError> {
    let file = document.file.clone();
    let masker = masker.clone();
    let kind = document.kind;
    if kind != Kind::Pdf {
        return tokio::task::spawn_blocking(move || read_text(&file, kind, &masker)).await?;
    }
    let bytes = tokio::task::spawn_blocking(move || bytes_of(&file, pdf::MOST_BYTES)).await??;
    let pages = pdf::read(&bytes).await?;
    let split = move |(number, page): (usize, String)| {
        split_plain(&format!("p. {number}"), &masker.mask(&page))
    };
    Ok(tokio::task::spawn_blocking(move || (1..).zip(pages).flat_map(split).collect()).await?)
}

fn read_text(file: &Path, kind: Kind, masker: &Masker) -> Result<Vec<Passage>, ReadError> {
    let text = text_file::decode(&bytes_of(file, MOST_TEXT_BYTES)?)?;
    Ok(match kind {
        Kind::Markdown => split_markdown("", &masker.mask(&text)),
        Kind::Html => {
            let page = html::read(&text).ok().filter(|page| !page.cut).ok_or(ReadError::Markup)?;
            split_markdown(&masker.mask(&page.title), &masker.mask(&page.text))
        }
        Kind::Text | Kind::Pdf => split_plain("", &masker.mask(&text)),
    })
}

fn bytes_of(file: &Path, most: usize) -> Result<Vec<u8>, ReadError> {
    // A long pass leaves time for a link or a pipe to take the place of a file that was listed.
    if !file.symlink_metadata()?.is_file() || file.canonicalize()? != file {
        return Err(io::Error::other("it is no longer a plain file").into());
    }
    let file = File::open(file)?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() > most as u64
        || file.take(most as u64 + 1).read_to_end(&mut bytes)? > most
    {
        return Err(ReadError::TooLarge(most));
    }
    Ok(bytes)
}
