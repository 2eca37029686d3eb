//! Reads the hits out of a provider's answer, and lists them for a model.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::chat::text::{first_chars, one_line, shorten};
use crate::config::SearchProvider;

const TITLE_CHARS: usize = 200;
const SNIPPET_CHARS: usize = 1000;
const LINK_BYTES: usize = 2000;
/// How much HTML is read for one title or snippet.
const MARKUP_CHARS: usize = 4000;

#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("</?[a-zA-Z][^<>]*>").expect("the pattern compiles"));

/// One page that was found. Each part is one line, so that no page can pose as two hits.
#[derive(Debug, PartialEq)]
pub(super) struct Hit {
    title: String,
    link: Url,
    snippet: String,
}

/// The first `most` hits that have a web address. `None` if `answer` is not in the provider's form.
pub(super) fn read(provider: SearchProvider, answer: &Value, most: usize) -> Option<Vec<Hit>> {
    let is_brave = provider == SearchProvider::Brave;
    // Brave leaves the section out when it has nothing to put there.
    if is_brave && answer["type"] == "search" && answer["web"].is_null() {
        return Some(Vec::new());
    }
    let section = if is_brave { &answer["web"] } else { answer };
    let snippet = if is_brave { "description" } else { "content" };
    let line = |value: &Value, chars| {
        let raw = value.as_str().unwrap_or_default();
        let text = if is_brave { without_html(raw) } else { raw.to_owned() };
        shorten(&one_line(&text), chars).into_owned()
    };
    let hit = |result: &Value| {
        Some(Hit {
            link: web_address(result["url"].as_str()?)?,
            title: line(&result["title"], TITLE_CHARS),
            snippet: line(&result[snippet], SNIPPET_CHARS),
        })
    };
    Some(section["results"].as_array()?.iter().filter_map(hit).take(most).collect())
}

/// `hits` as the model reads them.
pub(super) fn listed(hits: &[Hit]) -> String {
    let paragraphs = hits.iter().zip(1..).map(|(Hit { title, link, snippet }, number)| {
        format!("{number}. {title}\nLink: {link}\nText: {snippet}")
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

fn web_address(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.as_str().len() <= LINK_BYTES).then_some(url)
}

/// With the tags gone first, the parser has only entities to read.
fn without_html(html: &str) -> String {
    let flat = TAG.replace_all(first_chars(html, MARKUP_CHARS), "").replace('<', "&lt;");
    html2text::from_read(flat.as_bytes(), 2 * MARKUP_CHARS).unwrap_or(flat)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_brave_sends_html() {
        let text = "Use <strong>Vec</strong>&lt;T&gt; if it&#x27;s\nlong";
        let results = json!({"results": [{"url": "https://a.example/", "description": text, "content": text}]});
        let brave = read(SearchProvider::Brave, &json!({"web": results}), 5).unwrap();
        assert_eq!(brave[0].snippet, "Use Vec<T> if it's long");
        let tavily = read(SearchProvider::Tavily, &results, 5).unwrap();
        assert_eq!(tavily[0].snippet, text.replace('\n', " "));
    }

    #[test]
    fn hits_are_bounded_and_need_a_web_address() {
        let long =
            json!({"url": "https://a.example/", "title": null, "content": "潮".repeat(9000)});
        let answer = json!({"results": [7, {"url": "magnet:?xt=1"}, {"title": "No link"}, long, long, long]});
        let hits = read(SearchProvider::Searxng, &answer, 2).unwrap();
        assert_eq!(hits.len(), 2);
        assert_eq!(hits[0].snippet.chars().count(), SNIPPET_CHARS + 1);
    }

    #[test]
    fn no_hits_differ_from_an_answer_in_another_form() {
        assert_eq!(read(SearchProvider::Brave, &json!({"type": "search"}), 5), Some(Vec::new()));
        assert_eq!(read(SearchProvider::Brave, &json!({"results": []}), 5), None);
        assert_eq!(read(SearchProvider::Searxng, &json!([]), 5), None);
    }
}
