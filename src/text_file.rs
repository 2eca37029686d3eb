//! Reads a text file however an editor saved it, or says why it cannot.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

const LARGEST: u64 = 4 << 20;

/// Why a file cannot be read as text. Each message names the file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {cause}", .path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot read {}: it is larger than 4 MiB", .path.display())]
    TooLarge { path: PathBuf },
    #[error("cannot read {}: {cause}", .path.display())]
    NotText { path: PathBuf, cause: DecodeError },
}

/// Why some bytes are not text.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error(
        "line {line} holds a NUL character, as UTF-16 without a byte-order mark does; save the file as UTF-8"
    )]
    Nul { line: usize },
    #[error("line {line} is in an encoding other than UTF-8 or UTF-16; save the file as UTF-8")]
    OtherEncoding { line: usize },
}

/// Reads the file at `path` as text, with `\n` line ends and no byte-order mark.
pub fn read(path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    let size = File::open(path)
        .and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes))
        .map_err(|cause| ReadError::Io { path: path.into(), cause })?;
    if size as u64 > LARGEST {
        return Err(ReadError::TooLarge { path: path.into() });
    }
    decode(&bytes).map_err(|cause| ReadError::NotText { path: path.into(), cause })
}

/// Decodes UTF-8, or UTF-16 that has a byte-order mark, into text with `\n` line ends.
/// Any other encoding is refused, since a wrong guess would garble the text.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if let Some(at) = text.find('\0') {
        return Err(DecodeError::Nul { line: line_at(text.as_bytes(), at) });
    }
    if is_malformed {
        let line = line_at(bytes, Encoding::utf8_valid_up_to(bytes));
        return Err(DecodeError::OtherEncoding { line });
    }
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The number of the line that holds the byte at `offset`, from 1.
fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` in both byte orders.
    fn utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| text.encode_utf16().flat_map(order).collect())
    }

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        let saved = "You are 小杜.\r\nBe brief.\r";
        let marked = format!("\u{FEFF}{saved}");
        let [little, big] = utf16(&marked);
        for bytes in [saved.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), "You are 小杜.\nBe brief.\n");
        }
    }

    #[test]
    fn utf16_without_a_mark_is_refused_with_the_remedy() {
        for bytes in ["Be brief.\n", "You are 小杜.\n", "你是小杜。\n"].into_iter().flat_map(utf16)
        {
            let message = decode(&bytes).unwrap_err().to_string();
            assert!(
                message.ends_with("UTF-16 without a byte-order mark does; save the file as UTF-8")
            );
        }
    }

    #[test]
    fn a_stray_nul_is_refused_with_its_line() {
        assert!(matches!(decode(b"Hello\nthere\0"), Err(DecodeError::Nul { line: 2 })));
    }

    #[test]
    fn a_legacy_encoding_is_refused_with_its_line() {
        let (bytes, ..) = encoding_rs::GBK.encode("Hello\n你是小杜");
        assert!(decode(&bytes).unwrap_err().to_string().starts_with("line 2 is in an encoding"));
    }
}
