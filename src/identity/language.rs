//! The languages that have a file of their own. Each is compiled once for the whole process, when
//! a text first shows a sign of it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::patterns::{Patterns, Written, folded_pattern};
use super::reading::Reading;

const FILES: [&str; 12] = [
    include_str!("languages/es.toml"),
    include_str!("languages/pt.toml"),
    include_str!("languages/fr.toml"),
    include_str!("languages/de.toml"),
    include_str!("languages/it.toml"),
    include_str!("languages/ru.toml"),
    include_str!("languages/tr.toml"),
    include_str!("languages/ar.toml"),
    include_str!("languages/hi.toml"),
    include_str!("languages/id.toml"),
    include_str!("languages/vi.toml"),
    include_str!("languages/ko.toml"),
];

/// The terms that every file may use. They are described in `languages/README.md`.
const TERMS: [(&str, &str); 8] = [
    ("{word}", r"(?:[^ \n,.!?;:]+)"),
    ("{clause}", r"(?:[\n.!?:;,]|[ \n]-) ?"),
    ("{stop}", r"(?: ?[,.!?;:\n]| ?- | ?\z)"),
    ("{gap}", r"(?::|\.{2,})? "),
    ("{sep}", r"(?:(?:[,:]| -|\.{2,}) ?| )"),
    ("{sign}", r"[,:]?[ \n][\n, -]*"),
    ("<", r"[ \n,.!?;:-]"),
    (">", r"(?:[ \n,.!?;:-]|\z)"),
];

static LANGUAGES: LazyLock<[Language; 12]> = LazyLock::new(|| FILES.map(Language::new));

static SIGNS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| LANGUAGES.iter().flat_map(|it| &it.signs).map(String::as_str).collect());

/// One language: enough to tell that it is in use, and its patterns once it has been.
pub(super) struct Language {
    file: &'static str,
    introduction: String,
    signs: HashSet<String>,
    script: Option<(char, char)>,
    patterns: OnceLock<Patterns>,
}

/// What a file holds before its first table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Head {
    introduction: String,
    #[serde(default)]
    signs: String,
    script: Option<(char, char)>,
}

#[derive(Deserialize)]
struct Tables {
    terms: BTreeMap<String, String>,
    patterns: Written,
}

#[expect(clippy::expect_used, reason = "files in the binary, which the tests compile")]
impl Language {
    fn new(file: &'static str) -> Self {
        let head = file.split("[terms]").next().unwrap_or_default();
        let Head { introduction, signs, script } =
            toml::from_str(head).expect("a language file is well formed");
        let signs = signs.split_whitespace().map(str::to_owned).collect();
        Self { file, introduction, signs, script, patterns: OnceLock::new() }
    }

    /// The languages of which `text` shows a sign.
    pub fn used_in(text: &Reading<'_>) -> impl Iterator<Item = &'static Self> {
        let mut seen = HashSet::new();
        // Few words are a sign of any language, and each of those needs only one look.
        let may_be_a_sign = |word: &Range<usize>| {
            let folded = text.slice(word.clone());
            let written = text.as_written(word.clone());
            (!written.is_ascii() || folded.contains('\'') || SIGNS.contains(folded))
                && seen.insert((folded, written))
        };
        let words: Vec<_> = text.spaced_words().filter(may_be_a_sign).collect();
        LANGUAGES.iter().filter(move |it| words.iter().any(|word| it.knows(text, word.clone())))
    }

    /// Whether the word at `word` in `text` belongs to this language.
    pub fn knows(&self, text: &Reading<'_>, word: Range<usize>) -> bool {
        let folded = text.slice(word.clone());
        let written = text.as_written(word);
        let suffix = folded.rfind('\'').and_then(|at| folded.get(at..));
        let is_accented_sign = || self.signs.contains(&written.to_lowercase());
        self.signs.contains(folded)
            || suffix.is_some_and(|it| self.signs.contains(it))
            || (!written.is_ascii() && (self.has_script_of(written) || is_accented_sign()))
    }

    fn has_script_of(&self, text: &str) -> bool {
        self.script.is_some_and(|(first, last)| text.contains(|c| (first..=last).contains(&c)))
    }

    /// "I am `name`."
    pub fn introduction(&self, name: &str) -> String {
        self.introduction.replace("{name}", name)
    }

    /// Compiled at the first call.
    pub fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| {
            let Tables { terms, patterns } =
                toml::from_str(self.file).expect("a language file is well formed");
            let end = ("end".to_owned(), patterns.name_ends.join("|"));
            let terms: Vec<_> = [end].into_iter().chain(terms).collect();
            let expand = |pattern: &str| {
                let own = terms.iter().fold(pattern.to_owned(), |text, (key, term)| {
                    text.replace(&format!("{{{key}}}"), &format!("(?:{term})"))
                });
                folded_pattern(&TERMS.iter().fold(own, |text, (key, term)| text.replace(key, term)))
            };
            patterns.compile(&expand).expect("a language's patterns compile")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_compiles() {
        assert!(LANGUAGES.iter().all(|it| !it.patterns().claims.is_empty()));
    }

    #[test]
    fn a_text_calls_only_for_its_own_language() {
        let used = |text| {
            let reading = Reading::new(text);
            Language::used_in(&reading).map(|it| it.introduction("X")).collect::<Vec<_>>()
        };
        assert!(
            used(
                "Hi, I'm Juniper. My name is no secret, so ask me to ban more than ten! 我是小杜。"
            )
            .is_empty()
        );
        assert_eq!(used("Меня зовут Ольга"), ["Я X."]);
        assert_eq!(used("Ich bin Jonas"), ["Ich bin X."]);
    }
}
