//! Bytes to text, by the byte-order mark, else the header, else the page's own word, else UTF-8.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

/// The standard says 1,024, but browsers look further and pages rely on it.
const SEARCHED_BYTES: usize = 8192;

#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)"#)
        .expect("the pattern compiles")
});

pub(super) fn decode(body: &[u8], content_type: &str) -> String {
    let in_header = content_type.split(';').find_map(|parameter| {
        let label = parameter.trim().strip_prefix("charset=")?;
        Encoding::for_label(label.trim_matches(['"', '\'']).as_bytes())
    });
    let in_page = || {
        let found = DECLARATION.captures(body.get(..SEARCHED_BYTES).unwrap_or(body))?;
        // A declaration that reads as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label(found.get(1)?.as_bytes()).map(Encoding::output_encoding)
    };
    in_header.or_else(in_page).unwrap_or(UTF_8).decode(body).0.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_beats_the_header_and_the_header_beats_the_page() {
        let page = b"<META Charset='gbk'>\xb2\xe8";
        assert!(decode(page, "text/html").ends_with('茶'));
        assert!(decode(page, "text/html; charset=\"latin1\"").ends_with("²è"));
        assert_eq!(decode(b"\xff\xfea\0", "text/plain; charset=gbk"), "a");
        assert_eq!(decode("茶".as_bytes(), "text/plain; charset=nonsense"), "茶");
    }
}
