//! The terms by which passages are indexed and ranked.
//!
//! A script without spaces gives each character and each pair of neighbours, so that a question
//! matches without a dictionary, and without being in the text as it stands.

use super::words::{is_unspaced, words};

const MOST_TERMS: usize = 64;

/// English words that say nothing of what a question is about.
const FILLERS: &str = "a about am an and any are as at be been but by can could d did do does for \
    from get had has have how i if in into is it its ll m me my of on or our please re s should so \
    t than that the their them then there these they this those to us ve was we were what when \
    where which who whom why will with would you your";

/// The terms of `text` as the index takes them, with spaces between them.
pub(super) fn indexed(text: &str) -> String {
    terms(text).join(" ")
}

fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for clause in text.split(|c: char| c.is_ascii_punctuation() || "\n，。、；：！？".contains(c))
    {
        // Most text is ASCII, which needs none of Unicode's tables.
        if clause.is_ascii() {
            let words = clause.split(|c: char| !c.is_ascii_alphanumeric());
            terms.extend(words.filter(|it| !it.is_empty()).map(str::to_ascii_lowercase));
            continue;
        }
        let words = words(clause);
        let pairs = words.windows(2).filter(|pair| pair.iter().all(|it| is_character(it)));
        terms.extend(pairs.map(<[String]>::concat));
        terms.extend(words);
    }
    terms
}

fn is_character(term: &str) -> bool {
    term.chars().count() == 1 && term.chars().all(is_unspaced)
}

/// The terms of a question in ordinary words. A passage need hold only one of them.
#[derive(Clone, Debug)]
pub struct Terms(Vec<String>);

impl Terms {
    /// `None` if there is no word in `question`.
    pub fn of(question: &str) -> Option<Self> {
        let is_filler = |term: &String| FILLERS.split(' ').any(|filler| filler == term);
        let mut terms = terms(question);
        if !terms.iter().all(is_filler) {
            terms.retain(|term| !is_filler(term));
        }
        let mut seen = std::collections::HashSet::new();
        terms.retain(|term| seen.insert(term.clone()));
        terms.truncate(MOST_TERMS);
        (!terms.is_empty()).then_some(Self(terms))
    }

    /// Each term in FTS5's syntax.
    pub(super) fn quoted(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|term| format!("\"{term}\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(question: &str, expected: &str) {
        assert_eq!(Terms::of(question).map(|it| it.0.join(" ")).unwrap_or_default(), expected);
    }

    #[test]
    fn fillers_go_unless_they_are_all_there_is() {
        check("How do I reset the Café's boiler, the boiler?", "reset cafe boiler");
        check("The Who", "the who");
    }

    #[test]
    fn a_script_without_spaces_gives_pairs_within_a_clause() {
        check("退款，猫はAPI", "退款 退 款 猫は 猫 は api");
    }

    #[test]
    fn nothing_of_the_query_syntax_is_left() {
        check("\"x\" NEAR(y*) ^z:", "x near y z");
        check("?! …", "");
    }
}
