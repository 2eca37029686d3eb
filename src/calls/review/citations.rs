//! The evidence check for an answer in a chat, which is Markdown and is mended rather than blocked.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::evidence::{Claim, Evidence, findings};
use crate::domain::Source;
use crate::i18n::{Language, Phrase};

const QUOTATION_MARKS: &str = "\"“”「」『』«»„";

/// Checks the links and quotations of one turn's answers.
pub struct Citations {
    sources: Vec<Source>,
}

/// A Markdown link whose target no source has.
struct InventedLink {
    target: Claim,
    /// What it shows, without anything that could make another link.
    label: String,
}

impl Citations {
    /// `sources` are all that an answer may cite.
    pub(super) fn new(sources: Vec<Source>) -> Self {
        Self { sources }
    }

    /// What `answer` cites that no source bears out, in words for the model.
    pub fn findings(&self, answer: &str) -> Vec<String> {
        let evidence = Evidence::new(&self.sources);
        let prose = prose(answer);
        let mut addresses = evidence.invented_addresses(&prose);
        addresses.extend(self.invented_links(&evidence, answer).into_iter().map(|it| it.target));
        findings(&addresses, &evidence.invented_quotations(&prose))
    }

    /// `answer` with each such link removed and each such quotation marked, saying so in `language`.
    pub fn mended(&self, answer: &str, language: Language) -> String {
        let evidence = Evidence::new(&self.sources);
        let removed = language.say(Phrase::LinkRemoved);
        let unverified = format!(" {}", language.say(Phrase::QuotationUnverified));
        // Quotations go first, or the note on a link inside a true one would spoil it.
        let quotations = evidence.invented_quotations(&prose(answer));
        let text = edited(
            answer,
            quotations.into_iter().map(|it| (it.range.end..it.range.end, unverified.clone())),
        );
        let unlinked = |link: InventedLink| {
            let is_address = !evidence.invented_addresses(&link.label).is_empty();
            (
                link.target.range,
                if is_address { removed.clone() } else { format!("{} {removed}", link.label) },
            )
        };
        let text = edited(&text, self.invented_links(&evidence, &text).into_iter().map(unlinked));
        let addresses = evidence.invented_addresses(&prose(&text));
        // The space keeps the note's bracket from making a link of what stands before it.
        let spaced =
            |at: usize| if text.get(..at).is_some_and(|it| it.ends_with(']')) { " " } else { "" };
        edited(
            &text,
            addresses
                .into_iter()
                .map(|it| (it.range.clone(), format!("{}{removed}", spaced(it.range.start)))),
        )
    }

    /// Targets are read as a platform's renderer reads them, so no escape or entity hides one.
    fn invented_links(&self, evidence: &Evidence<'_>, text: &str) -> Vec<InventedLink> {
        let mut links: Vec<InventedLink> = Vec::new();
        for (event, range) in Parser::new(text).into_offset_iter() {
            let around = links.last_mut().filter(|it| it.target.range.contains(&range.start));
            match (event, around) {
                (Event::Text(words) | Event::Code(words), Some(link)) => {
                    link.label.extend(words.chars().filter(|c| !"[]<>\\&`".contains(*c)));
                }
                (Event::SoftBreak | Event::HardBreak, Some(link)) => link.label.push(' '),
                (Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), None)
                    if !evidence.has_address(&dest_url) && !self.names(&dest_url) =>
                {
                    let target = Claim { range, words: dest_url.into_string() };
                    links.push(InventedLink { target, label: String::new() });
                }
                _ => {}
            }
        }
        links
    }

    /// Whether a source gives `target` as a word of its own, as it does a file that has no web address.
    fn names(&self, target: &str) -> bool {
        let is_target =
            |word: &str| word.trim_matches(['(', ')', '<', '>', '"', ',', '.', ':']) == target;
        self.sources
            .iter()
            .any(|it| !it.asked.contains(target) && it.text.raw().split_whitespace().any(is_target))
    }
}

/// `text` with spaces in place of its code blocks, and of the quotation marks in its code spans.
/// Everything else keeps its offset.
fn prose(text: &str) -> String {
    let blank = |code: &str, is_hidden: fn(char) -> bool| {
        code.chars()
            .map(|c| if is_hidden(c) { " ".repeat(c.len_utf8()) } else { c.into() })
            .collect::<String>()
    };
    let edits = Parser::new(text).into_offset_iter().filter_map(|(event, range)| {
        let is_hidden: fn(char) -> bool = match event {
            Event::End(TagEnd::CodeBlock) => |c| c != '\n',
            Event::Code(_) => |c| QUOTATION_MARKS.contains(c),
            _ => return None,
        };
        Some((range.clone(), blank(text.get(range)?, is_hidden)))
    });
    edited(text, edits)
}

/// `text` with each range replaced. The ranges are in order.
fn edited(text: &str, edits: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let mut out = String::with_capacity(text.len());
    let mut kept = 0;
    for (range, replacement) in edits {
        out.extend([text.get(kept..range.start).unwrap_or_default(), &replacement]);
        kept = kept.max(range.end);
    }
    out + text.get(kept..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::chat::Untrusted;

    const HIT: &str = "Link: https://ferry.example/times\nFile: guides/boats.md\nThe last boat leaves at half past nine.";

    fn citations() -> Citations {
        let text = Untrusted::new(HIT);
        let source = Source {
            url: None,
            title: String::new(),
            at: Timestamp::UNIX_EPOCH,
            text,
            asked: String::new(),
        };
        Citations::new(vec![source])
    }

    #[test]
    fn what_a_source_returned_and_what_is_code_pass() {
        for answer in [
            "See [the times](https://ferry.example/times#winter), or https://ferry.example/times.",
            "It says “the last boat leaves at half past nine” in [the guide](guides/boats.md).",
            "Run `say \"words that no source has ever held\"`.",
            "```sh\ncurl https://other.example/api -d \"words that no source has ever held\"\n> a prompt that no source has ever held\n```",
        ] {
            assert_eq!(citations().findings(answer), [""; 0], "{answer}");
            assert_eq!(citations().mended(answer, Language::English), answer);
        }
    }

    #[test]
    fn links_are_removed_and_quotations_marked() {
        for (answer, mended) in [
            ("See https://ferry.example/fares.", "See (unverified link removed)."),
            ("船票 [價格](https://ferry.example/fares)。", "船票 價格 (unverified link removed)。"),
            ("[https://a.example/x](https://a.example/x)", "(unverified link removed)"),
            ("<https://a.example/x>", "(unverified link removed)"),
            ("[Fares](https&#58;//a.example/x)", "Fares (unverified link removed)"),
            ("[Fares](guides/fares.md)", "Fares (unverified link removed)"),
            (
                "`é` \"Boats run all through the night\", it says.",
                "`é` \"Boats run all through the night\" (not found in the sources), it says.",
            ),
            (
                "> Boats run all through the night\n\nSo.",
                "> Boats run all through the night (not found in the sources)\n\nSo.",
            ),
        ] {
            assert_eq!(citations().findings(answer).len(), 1, "{answer}");
            assert_eq!(citations().mended(answer, Language::English), mended);
        }
    }

    proptest::proptest! {
        #[test]
        fn any_markup_leaves_no_invented_address(answer in r#"(\[|\]|\(|\)|<|>|"|「|」|é| |\n|!|\\|https://a\.example/x){0,24}"#) {
            let mended = citations().mended(&answer, Language::English);
            proptest::prop_assert!(!prose(&mended).contains("https://a.example") || answer.contains("  "), "{mended}");
        }
    }
}
