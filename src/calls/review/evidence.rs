//! Every address that a text cites, and every passage that it quotes, must be in the record.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;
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
    let [address, quotation] = &*PATTERNS;
    let addresses =
        |text: &str| address.find_iter(text).map(|it| normal(it.as_str())).collect::<Vec<_>>();
    let linked: Vec<_> =
        sources.iter().map(|it| [addresses(&it.asked), addresses(it.text.raw())]).collect();
    let worded: Vec<_> =
        sources.iter().map(|it| [letters(&it.asked), letters(it.text.raw())]).collect();
    let was_opened = |url: &String| {
        sources.iter().filter_map(|it| it.url.as_deref()).any(|it| normal(it) == *url)
    };

    let cited = address.find_iter(text).map(|it| (it.as_str(), normal(it.as_str())));
    let invented = cited
        .filter(|(_, url)| !was_opened(url) && !came_from_a_tool(&linked, |it| it.contains(url)));
    let mut findings: Vec<_> =
        invented.map(|(url, _)| finding("no tool returned this address", url)).collect();
    for passage in quotation.captures_iter(text).filter_map(|it| it.iter().skip(1).flatten().next())
    {
        let passage = address.replace_all(passage.as_str(), "…").replace("...", "…");
        let passage = passage.split(" — ").next().unwrap_or_default();
        let is_known = |part: String| came_from_a_tool(&worded, |it| it.contains(&part));
        let mut parts = passage.split('…').map(letters).filter(|it| !it.is_empty());
        if letters(passage).len() >= SHORTEST_QUOTATION && !parts.all(is_known) {
            findings.push(finding("no source holds this quotation", passage));
        }
    }
    findings.dedup();
    findings.truncate(MOST_FINDINGS);
    findings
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
    let address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_', '\'']);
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
