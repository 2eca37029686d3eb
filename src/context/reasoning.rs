//! Takes out the reasoning that some models write into their answer.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::code::CodeTracker;

/// Each opening mark is followed by its closing one.
const MARKS: [&str; 18] = [
    "<think>",
    "</think>",
    "<thinking>",
    "</thinking>",
    "<thought>",
    "</thought>",
    "<reasoning>",
    "</reasoning>",
    "<seed:think>",
    "</seed:think>",
    "[THINK]",
    "[/THINK]",
    "◁think▷",
    "◁/think▷",
    "<|channel>thought",
    "<channel|>",
    "<|channel|>analysis",
    "<|channel|>final<|message|>",
];

#[expect(clippy::expect_used, reason = "literals, which the tests compile")]
static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder().ascii_case_insensitive(true).build(MARKS).expect("the marks compile")
});

/// An opening mark that is never closed hides the rest. A closing mark that was never opened hides
/// what came before, since a chat template may have written the opening one. Marks in code stay.
pub fn without_reasoning(text: &str) -> Cow<'_, str> {
    if !FINDER.is_match(text) {
        return text.into();
    }
    let mut kept = String::new();
    let mut done = 0;
    let mut awaited = None;
    let mut code = CodeTracker::default();
    for found in FINDER.find_iter(text) {
        let mark = found.pattern().as_usize();
        match awaited {
            Some(closing) if mark == closing => awaited = None,
            Some(_) => {}
            None => {
                kept.push_str(text.get(done..found.start()).unwrap_or_default());
                match (code.ends_in_code(&kept), mark % 2 == 0) {
                    (true, _) => kept.push_str(text.get(found.range()).unwrap_or_default()),
                    (false, true) => awaited = Some(mark + 1),
                    (false, false) => {
                        kept.clear();
                        code = CodeTracker::default();
                    }
                }
            }
        }
        done = found.end();
    }
    kept.extend(text.get(done..).filter(|_| awaited.is_none()));
    kept.into()
}

/// Whether the first mark outside code is a closing one.
pub fn begins_in_reasoning(text: &str) -> bool {
    let mut code = CodeTracker::default();
    let mut outside_code = |at| !code.ends_in_code(text.get(..at).unwrap_or_default());
    let first = FINDER.find_iter(text).find(|found| outside_code(found.start()));
    first.is_some_and(|found| found.pattern().as_usize() % 2 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(without_reasoning(text), expected);
    }

    #[test]
    fn reasoning_goes_however_much_of_its_frame_arrived() {
        check("<THINK>a ` b</think>Yes<thought>c</thought>.", "Yes.");
        check("a b</think>Yes.", "Yes.");
        check("Yes.<think>a b", "Yes.");
        check("<|channel|>analysis<|message|>a<|end|><|channel|>final<|message|>Yes.", "Yes.");
    }

    #[test]
    fn a_mark_in_code_is_part_of_the_answer() {
        for text in ["Use `<think>` and `</think>`.", "```\n<think>a</think>\n```"] {
            check(text, text);
        }
    }
}
