//! Reads a text file however an editor saved it, or says why it cannot.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const LARGEST: u64 = 4 << 20;

/// The text with `\n` line ends and no byte-order mark. The error names the file and the remedy.
pub fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|it| it.take(LARGEST + 1).read_to_end(&mut bytes));
    let text = match read {
        Err(error) => Err(error.to_string()),
        Ok(size) if size as u64 > LARGEST => Err("it is larger than 4 MiB".to_owned()),
        Ok(_) => decode(&bytes),
    };
    text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let body = bytes.get(mark..).unwrap_or_default();
    match encoding.decode_without_bom_handling_and_without_replacement(body) {
        Some(text) if !text.contains('\0') => {
            Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
        }
        Some(text) => {
            let line = 1 + text.chars().take_while(|&c| c != '\0').filter(|&c| c == '\n').count();
            Err(format!("line {line} holds a NUL character; remove it, and save the file as UTF-8"))
        }
        // GBK, Big5, Shift JIS and Latin-1 cannot be told apart for sure, and a guess garbles.
        None => {
            let good = body.iter().take(Encoding::utf8_valid_up_to(body));
            let line = 1 + good.filter(|&&byte| byte == b'\n').count();
            Err(format!(
                "line {line} is in an encoding other than UTF-8 or UTF-16; save the file as UTF-8"
            ))
        }
    }
}

/// UTF-16 without a mark shows in where its zero bytes fall.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > 4 * even && odd * 8 > bytes.len() => UTF_16LE,
        (even, odd) if even > 4 * odd && even * 8 > bytes.len() => UTF_16BE,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        let saved = "You are 小杜.\r\nBe brief.\r";
        let marked = format!("\u{FEFF}{saved}");
        for text in [saved, &marked] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), "You are 小杜.\nBe brief.\n");
            }
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_with_its_line() {
        let (bytes, ..) = encoding_rs::GBK.encode("Hello\n你是小杜");
        assert!(decode(&bytes).unwrap_err().starts_with("line 2 is in an encoding"));
    }
}
