//! Every address that a text cites, and every passage that it quotes, must be in the record.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::{Captures, Match, Regex};
use serde_json::Value;

use crate::chat::Untrusted;
use crate::chat::text::{fold, shorten};
use crate::domain::{Call, Source};
use crate::tools::OutputKind;

/// In bytes of letters: about four English words or seven Chinese characters. Anything shorter in
/// quotation marks is taken for a title or a term.
const SHORTEST_QUOTATION: usize = 20;
const FINDING_CHARS: usize = 120;
const MOST_FINDINGS: usize = 10;
/// At the end of an address, these belong to the sentence around it.
const TRAILING: [char; 9] = ['.', ',', ';', ':', '!', '?', '*', '_', '\''];

#[expect(clippy::expect_used, reason = "literals, which the tests compile")]
static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let tail = r#"(?:[^\s<>"`\\()\[\]　-〿＀-￯“”]|\([^\s()]*\))"#;
    let bare = r"(?-u:\b)[a-z0-9.-]+\.(?:com|org|net|edu|gov|io|dev|ai|co|info|cn|jp|uk|de)/";
    let address = format!(r"(?i:https?://|(?-u:\b)www\.|{bare}){tail}+");
    let quotation = r#""([^"\n]+)"|“([^”]+)”|「([^」]+)」|『([^』]+)』|«([^»]+)»|„([^“]+)“|(?m:^ {0,3}>+ ?([^—–\-\s].*))"#;
    [&address, quotation].map(|it| Regex::new(it).expect("the evidence patterns compile"))
});

/// What the gateway records of a call that succeeded. A fetched page names its own address and title.
pub fn source_of(call: &Call, text: &Untrusted, kind: &OutputKind) -> Source {
    let header = |name| {
        let mut lines = text.raw().lines().take(2).filter(|_| *kind == OutputKind::Page);
        lines.find_map(|line| line.strip_prefix(name)).map(str::to_owned)
    };
    Source {
        url: call.arguments.get("url").and_then(serde_json::Value::as_str).map(str::to_owned),
        title: header("Title: ").unwrap_or_else(|| call.tool.clone()),
        at: Timestamp::now(),
        text: text.clone(),
        asked: texts(&call.arguments.clone().into()),
    }
}

/// The claims in `text` that none of `sources` bears out.
pub(super) fn unfounded(text: &str, sources: &[Source]) -> Vec<String> {
    let evidence = Evidence::new(sources);
    findings(&evidence.invented_addresses(text), &evidence.invented_quotations(text))
}

/// Something that a text cites, and where it stands there.
pub(super) struct Claim {
    pub range: Range<usize>,
    pub words: String,
}

/// What a model is told of the addresses and the quotations that it has made up.
pub(super) fn findings(addresses: &[Claim], quotations: &[Claim]) -> Vec<String> {
    let addresses = addresses.iter().map(|it| finding("no tool returned this address", &it.words));
    let quotations =
        quotations.iter().map(|it| finding("no source holds this quotation", &it.words));
    let mut seen = BTreeSet::new();
    addresses.chain(quotations).filter(|it| seen.insert(it.clone())).take(MOST_FINDINGS).collect()
}

/// The record, in the form in which claims are looked up. Each pair is what a call asked and what it returned.
pub(super) struct Evidence<'a> {
    sources: &'a [Source],
    linked: Vec<[Vec<String>; 2]>,
    /// Made for the first quotation, since most texts have none.
    worded: OnceCell<Vec<[String; 2]>>,
}

impl<'a> Evidence<'a> {
    /// `sources` are in the order in which the model met them.
    pub fn new(sources: &'a [Source]) -> Self {
        let [address, _] = &*PATTERNS;
        let addresses =
            |text: &str| address.find_iter(text).map(|it| normal(it.as_str())).collect();
        let linked =
            sources.iter().map(|it| [addresses(&it.asked), addresses(it.text.raw())]).collect();
        Self { sources, linked, worded: OnceCell::new() }
    }

    /// Whether a tool opened `address` or returned it.
    pub fn has_address(&self, address: &str) -> bool {
        let url = normal(address);
        let mut opened = self.sources.iter().filter_map(|it| it.url.as_deref());
        opened.any(|it| normal(it) == url) || came_from_a_tool(&self.linked, |it| it.contains(&url))
    }

    /// The addresses in `text` that no tool opened or returned.
    pub fn invented_addresses(&self, text: &str) -> Vec<Claim> {
        let [address, _] = &*PATTERNS;
        let invented = address.find_iter(text).filter(|it| !self.has_address(it.as_str()));
        let claim = |found: Match<'_>| {
            let words = found.as_str().trim_end_matches(TRAILING).to_owned();
            Claim { range: found.start()..found.start() + words.len(), words }
        };
        invented.map(claim).collect()
    }

    /// The quotations in `text` that no tool returned, each with its marks.
    pub fn invented_quotations(&self, text: &str) -> Vec<Claim> {
        let [address, quotation] = &*PATTERNS;
        let is_known = |part: String| {
            let fold_all = || {
                self.sources.iter().map(|it| [letters(&it.asked), letters(it.text.raw())]).collect()
            };
            came_from_a_tool(self.worded.get_or_init(fold_all), |it| it.contains(&part))
        };
        let invented = |found: Captures<'_>| {
            let passage = found.iter().skip(1).flatten().next()?;
            let passage = address.replace_all(passage.as_str(), "…").replace("...", "…");
            let passage = passage.split(" — ").next().unwrap_or_default();
            let mut parts = passage.split('…').map(letters).filter(|it| !it.is_empty());
            let is_invented = letters(passage).len() >= SHORTEST_QUOTATION && !parts.all(is_known);
            is_invented
                .then(|| Claim { range: found.get_match().range(), words: passage.to_owned() })
        };
        quotation.captures_iter(text).filter_map(invented).collect()
    }
}

/// Whether a tool said it before the model did. An echo, or a file that the model wrote, proves nothing.
fn came_from_a_tool<T>(calls: &[[T; 2]], holds: impl Fn(&T) -> bool) -> bool {
    let first = calls.iter().find(|[asked, returned]| holds(asked) || holds(returned));
    first.is_some_and(|[asked, _]| !holds(asked))
}

fn finding(fault: &str, text: &str) -> String {
    format!("{fault}: {}", shorten(text, FINDING_CHARS))
}

fn letters(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Without what a reader does not tell apart: scheme, `www.`, fragment and trailing punctuation.
fn normal(address: &str) -> String {
    let address = address.trim_end_matches(TRAILING);
    let has_scheme = address.get(..8).is_some_and(|start| start.contains("://"));
    let whole = if has_scheme { address.to_owned() } else { format!("https://{address}") };
    let Ok(url) = url::Url::parse(&whole) else { return whole };
    let rest = &url[url::Position::BeforeUsername..url::Position::AfterQuery];
    rest.trim_start_matches("www.").trim_end_matches('/').to_owned()
}

/// Every string within `value`, a paragraph each.
pub(super) fn texts(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n\n"),
        Value::Array(items) => items.iter().map(texts).collect(),
        Value::Object(map) => map.values().map(texts).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(url: Option<&str>, asked: &str, text: &str) -> Source {
        let url = url.map(str::to_owned);
        let text = Untrusted::new(text);
        Source { url, title: String::new(), at: Timestamp::UNIX_EPOCH, text, asked: asked.into() }
    }

    #[track_caller]
    fn check(text: &str, expected: usize) {
        let page =
            "The roof will be mended in May, weather permitting. See https://example.org/a_(b).";
        let echo = "https://example.net/mine says that every word here is my own";
        let sources = [
            source(Some("https://www.example.com/roof/"), "https://www.example.com/roof/", page),
            source(None, echo, "Written."),
            source(None, "notes.txt", echo),
        ];
        assert_eq!(unfounded(text, &sources).len(), expected, "{text}");
    }

    #[test]
    fn what_a_tool_returned_may_be_cited_in_any_form() {
        check(
            "[Roof](https://example.com/roof#top), <https://example.org/a_(b)>, example.com/roof.",
            0,
        );
        check(
            "It says “the roof will be **mended** … weather permitting”, of the \"big roof\".",
            0,
        );
        check(
            "> The roof will be mended in May — the warden\n> — written by the warden of the manor",
            0,
        );
        check("No citation at all.", 0);
    }

    #[test]
    fn an_invention_is_found_even_after_a_round_trip_through_a_tool() {
        check("https://example.com/roo and www.example.com/roof/more and example.org/b", 3);
        check("\"The roof will be mended in June\"\n> 屋顶将在六月修好，不论天气。", 2);
        check("https://example.net/mine has \"every word here is my own, truly\"", 2);
        check("\"says that every word here is my own\"", 1);
    }
}
