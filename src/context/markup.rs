//! Takes out what a model wrote for its server or for the gateway, and not for people: a tool call
//! that the server failed to parse, a stop token, and the word for silence.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::code::CodeTracker;

/// How each family of models opens a call, and closes it if it does.
const CALL_MARKS: &[(&str, Option<&str>)] = &[
    ("<tool_call>", Some("</tool_call>")),
    ("<tool_calls>", Some("</tool_calls>")),
    ("<function_call>", Some("</function_call>")),
    ("<function_calls>", Some("</function_calls>")),
    ("<function=", Some("</function>")),
    ("<minimax:tool_call>", Some("</minimax:tool_call>")),
    ("<seed:tool_call>", Some("</seed:tool_call>")),
    ("<TOOLCALL>", Some("</TOOLCALL>")),
    ("<|tool_call>", Some("<tool_call|>")),
    ("<|tool_call_start|>", Some("<|tool_call_end|>")),
    ("<|tool_calls_section_begin|>", Some("<|tool_calls_section_end|>")),
    ("<｜tool▁calls▁begin｜>", Some("<｜tool▁calls▁end｜>")),
    ("[TOOL_REQUEST]", Some("[END_TOOL_REQUEST]")),
    ("<｜DSML｜", None),
    ("<|channel|>commentary to=", None),
    ("<|python_tag|>", None),
    ("<|tool_call|>", None),
    ("[TOOL_CALLS]", None),
];

/// What follows one of these is the model running on past its turn.
const STOP_TOKENS: &[&str] = &[
    "<|im_end|>",
    "<|eot_id|>",
    "<|eom_id|>",
    "<|eot|>",
    "<|end|>",
    "<|return|>",
    "<|endoftext|>",
    "<|end_of_text|>",
    "<|END_OF_TURN_TOKEN|>",
    "<｜end▁of▁sentence｜>",
    "<end_of_turn>",
    "<turn|>",
    "<eos>",
    "</s>",
];

#[expect(clippy::expect_used, reason = "literals, which the tests compile")]
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let calls = CALL_MARKS.iter().flat_map(|(open, close)| close.iter().chain([open]));
    let known: Vec<_> = calls.chain(STOP_TOKENS).map(|mark| regex::escape(mark)).collect();
    let other_token = r"<\|im_start\|>(?:assistant\n)?|<\|[A-Za-z0-9_]{1,40}\|>|</?tool_response>";
    Regex::new(&format!("{}|{other_token}", known.join("|"))).expect("the marks compile")
});

/// The word for silence in brackets, with whatever emphasis, quotes or stop is around it.
#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static SILENCE: LazyLock<Regex> = LazyLock::new(|| {
    let dress = r#"[*_`~|"'“”‘’「」()<>#\\]"#;
    let word = r"[\[【［][ *_]*(?i-u:silent)[ *_\\]*[\]】］]";
    Regex::new(&format!(r"(?:```[a-z]*\n)?{dress}*{word}(?:{dress}|[.!。])*(?:\n```)?"))
        .expect("the pattern compiles")
});

/// Whether `text` holds a call that its server should have parsed.
pub fn has_unparsed_call(text: &str) -> bool {
    strip(text).1
}

/// `text` without calls and control tokens. One in code is part of the answer, and stays.
pub fn without_markup(text: &str) -> Cow<'_, str> {
    strip(text).0
}

/// What is left, and whether a call was taken out.
fn strip(text: &str) -> (Cow<'_, str>, bool) {
    if !text.contains(['<', '[']) || !MARK.is_match(text) {
        return (text.into(), false);
    }
    let mut rest = fenced_call(text).unwrap_or(text);
    let mut kept = String::new();
    let mut had_call = false;
    let mut code = CodeTracker::default();
    while let Some(found) = MARK.find(rest) {
        let mark = found.as_str();
        kept.push_str(rest.get(..found.start()).unwrap_or_default());
        rest = rest.get(found.end()..).unwrap_or_default();
        let is_stop = STOP_TOKENS.contains(&mark);
        let is_meant = code.ends_in_code(&kept) && !(is_stop && rest.trim().is_empty());
        if is_meant || (mark == "</s>" && kept.contains("<s>")) {
            kept.push_str(mark);
        } else if is_stop {
            rest = "";
        } else if let Some((_, close)) = CALL_MARKS.iter().find(|(open, _)| *open == mark) {
            had_call = true;
            rest = close.and_then(|close| rest.split_once(close)).map_or("", |(_, after)| after);
        }
    }
    kept.push_str(rest);
    (kept.into(), had_call)
}

/// The inside of an answer that is nothing but a call in a code block.
fn fenced_call(text: &str) -> Option<&str> {
    let (_, inside) = text.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?;
    let is_call = CALL_MARKS.iter().any(|(open, _)| inside.trim_start().starts_with(open));
    (is_call && !inside.contains("```")).then_some(inside)
}

/// `text` without the word for silence.
pub fn without_silence(text: &str) -> Cow<'_, str> {
    if !text.contains(['[', '【', '［']) {
        return text.into();
    }
    let without = SILENCE.replace_all(text, |found: &regex::Captures<'_>| {
        // `[silent](https://…)` is a link.
        if found[0].ends_with("](") { found[0].to_owned() } else { String::new() }
    });
    let only_dress_is_left = without != text && !without.chars().any(char::is_alphanumeric);
    if only_dress_is_left { "".into() } else { without }
}

/// Whether `text` is the word for silence without its brackets, which is also an ordinary word.
pub fn is_bare_silence(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    ["silent", "no_reply"].iter().any(|it| word.eq_ignore_ascii_case(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(without_silence(&without_markup(text)).trim(), expected);
    }

    #[test]
    fn a_call_goes_however_much_of_it_arrived() {
        check("On it.<tool_call>\n{\"name\": \"a\"}\n</tool_call> Done.", "On it. Done.");
        check("On it.\n<tool_call>{\"na", "On it.");
        check(
            "On it.\n<function=a>\n<parameter=b>1</parameter>\n</function>\n</tool_call>",
            "On it.",
        );
        check("[TOOL_CALLS]a[ARGS]{}", "");
        check("```xml\n<tool_call>{}</tool_call>\n```", "");
        assert!(has_unparsed_call("<|python_tag|>{}") && !has_unparsed_call("Shut.<|im_end|>"));
    }

    #[test]
    fn a_stop_token_ends_the_answer() {
        check("Shut.<|im_end|>\n<|im_start|>user\nAnd now?", "Shut.");
        check("<|im_start|>assistant\nShut.</s>", "Shut.");
        check("```\nls<end_of_turn>", "```\nls");
    }

    #[test]
    fn silence_goes_in_any_dress() {
        for text in [
            "**[SILENT]**",
            "`[silent]`.",
            "> \"[ SILENT ]\"",
            "\\[SILENT\\]",
            "【SILENT】",
            "```\n[SILENT]\n```",
            "[SILENT] 🤫",
        ] {
            check(text, "");
        }
        check("Lunch is at one. *[SILENT]*", "Lunch is at one.");
        assert!(is_bare_silence("*(silent)*") && !is_bare_silence("Silent night"));
    }

    #[test]
    fn what_only_looks_like_markup_stays() {
        for text in [
            "ChatML ends a turn with `<|im_end|>`.",
            "For example:\n```\n<tool_call>{}</tool_call>\n```",
            "<s>old</s> new",
            "f <| x |> g",
            "See [silent](https://example.org/silent) films.",
        ] {
            check(text, text);
        }
    }
}
