//! Bytes to text, by the byte-order mark, else the header, else the page's own word, else UTF-8.

use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use html2text::{Handle, RcDom};
use html5ever::TokenizerResult;
use html5ever::tokenizer::{
    BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use mime::Mime;
use regex::Regex;

/// The standard says 1,024, but browsers look further and pages rely on it.
const SEARCHED_BYTES: usize = 8192;

/// To an HTML parser, XML's declaration is only a comment.
#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static XML_DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)<\?xml\s[^>]*encoding\s*=\s*["']?([\w:.-]+)"#).expect("the pattern compiles")
});

/// The text of `body`, in the charset that it was declared to have.
pub(super) fn decode(body: &[u8], content_type: &str) -> String {
    let declared = in_header(content_type).or_else(|| in_page(body));
    declared.unwrap_or(UTF_8).decode(body).0.into_owned()
}

fn in_header(content_type: &str) -> Option<&'static Encoding> {
    let media_type: Mime = content_type.parse().ok()?;
    Encoding::for_label(media_type.get_param(mime::CHARSET)?.as_str().trim_matches('\'').as_bytes())
}

fn in_page(body: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(body.get(..SEARCHED_BYTES).unwrap_or(body));
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    in_xml_declaration(&start).or_else(|| in_meta_tag(&start)).map(Encoding::output_encoding)
}

fn in_xml_declaration(start: &str) -> Option<&'static Encoding> {
    Encoding::for_label(XML_DECLARATION.captures(start)?.get(1)?.as_str().as_bytes())
}

fn in_meta_tag(start: &str) -> Option<&'static Encoding> {
    let builder = TreeBuilder::new(RcDom::default(), TreeBuilderOpts::default());
    let input = BufferQueue::default();
    input.push_back(start.into());
    match Tokenizer::new(MetaTagsOnly(builder), TokenizerOpts::default()).feed(&input) {
        TokenizerResult::EncodingIndicator(label) => Encoding::for_label(label.as_bytes()),
        _ => None,
    }
}

/// Shows html5ever's tree builder nothing but `<meta>`, so that no page can make the search costly.
struct MetaTagsOnly(TreeBuilder<Handle, RcDom>);

impl TokenSink for MetaTagsOnly {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        match &token {
            Token::TagToken(tag) if &*tag.name == "meta" => self.0.process_token(token, line),
            _ => TokenSinkResult::Continue,
        }
    }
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

    #[test]
    fn a_page_may_declare_its_charset_by_http_equiv_or_as_xml() {
        let html = b"<p><meta http-equiv=Content-Type content='text/html; charset=gbk'>\xb2\xe8";
        assert!(decode(html, "text/html").ends_with('茶'));
        let xml = b"<?xml version='1.0' encoding='GBK'?>\xb2\xe8";
        assert!(decode(xml, "text/xml").ends_with('茶'));
    }
}
