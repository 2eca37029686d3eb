//! Finds secrets in text: the configured ones, and keys of well-known shapes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::chat::text::is_invisible;

const MASK: &str = "[secret]";
/// Shorter values are placeholders such as `ollama` or `none`, and masking them garbles prose.
const SHORTEST: usize = 8;

#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"(?-u:\b)(?:sk|xai)-[A-Za-z0-9_-]*(?:[A-Za-z0-9]{20}|[A-Z0-9][A-Za-z0-9_-]{24})[A-Za-z0-9_-]*",
        r"(?-u:\b)[rs]k_(?:live|test)_[A-Za-z0-9]{16,}",
        r"(?-u:\b)(?:gh[pousr]|hf|gsk|npm)_[A-Za-z0-9]{30,}",
        r"(?:github_pat_|glpat-)[A-Za-z0-9_-]{20,}",
        r"(?-u:\b)xox[abeprs]-[A-Za-z0-9-]{10,}",
        r"(?-u:\b)(?:AKIA|ASIA)[A-Z0-9]{16}(?-u:\b)",
        r"AIza[A-Za-z0-9_-]{35}",
        // The platforms' bot tokens, and JSON Web Tokens.
        r"[0-9]{8,12}:A[A-Za-z0-9_-]{34,}",
        r"(?-u:\b)[MNO][A-Za-z0-9_-]{22,28}\.[A-Za-z0-9_-]{6}\.[A-Za-z0-9_-]{27,}",
        r"eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}",
        // Also without its last line, so that a key is hidden while it is still streaming.
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\z)",
    ];
    Regex::new(&shapes.join("|")).expect("the key shapes compile")
});

/// Finds and hides secrets.
#[derive(Clone, Debug, Default)]
pub struct Masker {
    known: Vec<SecretString>,
}

impl Masker {
    /// Knows `secrets`, besides the shapes of common keys.
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a SecretString>) -> Self {
        // The part of a bot token after its public id is a secret by itself.
        let with_tail = |secret: &'a SecretString| {
            let whole = secret.expose_secret();
            let tail = whole.rsplit([':', '.']).next().filter(|tail| tail.len() >= 24);
            // So is the part of a header's value after its scheme.
            let scheme = |word: &str| ["bearer", "basic", "token"].contains(&&*word.to_lowercase());
            let key = whole.split_once(' ').filter(|(word, _)| scheme(word)).map(|(_, key)| key);
            std::iter::once(whole).chain(tail).chain(key)
        };
        let known = secrets.into_iter().flat_map(with_tail).filter(|it| it.len() >= SHORTEST);
        Self { known: known.map(SecretString::from).collect() }
    }

    /// Adds the secrets of `other`, so that one which was replaced stays hidden.
    pub fn learn_from(&mut self, other: &Self) {
        for secret in &other.known {
            if self.known.iter().all(|it| it.expose_secret() != secret.expose_secret()) {
                self.known.push(secret.clone());
            }
        }
    }

    /// `text` with each secret replaced. It is borrowed if there was none.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let masked = self.mask_plain(text);
        // A secret with invisible characters or markup strewn in it still reads as the secret.
        if !masked.contains(is_strewn) {
            return masked;
        }
        match self.mask_plain(&masked.replace(is_strewn, "")) {
            Cow::Owned(bare) => bare.into(),
            Cow::Borrowed(_) => masked,
        }
    }

    /// Whether `text` ends in the beginning of a configured secret, which more text could complete.
    pub fn may_end_in_a_secret(&self, text: &str) -> bool {
        let bare = text.replace(is_strewn, "");
        let bare = bare.trim_end();
        self.known.iter().map(ExposeSecret::expose_secret).any(|secret| {
            let mut beginnings =
                secret.char_indices().skip(1).filter_map(|(end, _)| secret.get(..end));
            beginnings.any(|beginning| bare.ends_with(beginning))
        })
    }

    /// Whether any key or string within `value` holds a secret.
    pub fn finds_in(&self, value: &Value) -> bool {
        let holds = |text: &str| matches!(self.mask(text), Cow::Owned(_));
        match value {
            Value::String(text) => holds(text),
            Value::Number(number) => holds(&number.to_string()),
            Value::Array(items) => items.iter().any(|item| self.finds_in(item)),
            Value::Object(map) => map.iter().any(|(key, item)| holds(key) || self.finds_in(item)),
            Value::Null | Value::Bool(_) => false,
        }
    }

    fn mask_plain<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let known = self.known.iter().flat_map(|secret| text.match_indices(secret.expose_secret()));
        let mut found: Vec<Range<usize>> = known.map(|(at, it)| at..at + it.len()).collect();
        found.extend(SHAPES.find_iter(text).map(|hit| hit.range()));
        if found.is_empty() {
            return text.into();
        }
        found.sort_by_key(|range| range.start);
        let mut out = String::new();
        let mut done = 0;
        for range in found {
            if let Some(before) = text.get(done..range.start) {
                out.extend([before, MASK]);
            }
            done = done.max(range.end);
        }
        out.push_str(text.get(done..).unwrap_or_default());
        out.into()
    }
}

/// Whether a reader may pass over `c` in the middle of a word.
fn is_strewn(c: char) -> bool {
    matches!(c, '*' | '`' | '\\') || (is_invisible(c) && !c.is_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn configured_secrets_are_masked_however_they_are_dressed() {
        let masker = Masker::new(&["hunter2hunter2".into(), "none".into()]);
        assert_eq!(masker.mask("a hunter2hunter2, none"), "a [secret], none");
        assert_eq!(masker.mask("hunter2\u{200B}hunt**er2**!"), "[secret]!");
    }

    #[test]
    fn the_key_in_a_header_is_masked_without_its_scheme() {
        let masker = Masker::new(&["Bearer hunter2hunter2".into()]);
        assert_eq!(masker.mask("bad key hunter2hunter2"), "bad key [secret]");
    }

    #[test]
    fn well_known_shapes_are_masked_and_prose_is_not() {
        let body = "aB3".repeat(12);
        for prefix in ["sk-", "sk-ant-api03-", "ghp_", "hf_", "xoxb-", "123456789:A"] {
            assert_eq!(Masker::default().mask(&format!("是{prefix}{body}。")), "是[secret]。");
        }
        let key = "x -----BEGIN RSA PRIVATE KEY-----\nabc\n";
        assert_eq!(Masker::default().mask(key), "x [secret]");
        let prose =
            "a **task-oriented-design-for-everyone** with sk-learn-and-some-other-libraries";
        assert_eq!(Masker::default().mask(prose), prose);
    }
}
