//! Takes the gateway's own labels out of a reply. Models copy them from the prompt.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// In bytes, with a name of the greatest length.
const LONGEST_LABEL: usize = 320;

/// A sender prefix or the opening of a note, however the model has dressed it.
#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let sender = r#"message from (?:user |bot |webhook |anonymous sender )?(?:["“][^"”\n]*["”]"#;
    let rest = r"(?: ?\(id[ :]*-?[0-9]+\))?|[^:\n]{1,64}\(id[ :]*-?[0-9]+\))(?:, to the others)?";
    let stamp = r"(?:the next message(?: \(id [0-9]+\))? was sent .*)?";
    let pattern =
        format!(r"^[ \t>*_#\[]*(?i:{sender}{rest}|gateway note)[*_\]]*[:：][*_\]]*[ \t]*{stamp}");
    Regex::new(&pattern).expect("the label pattern compiles")
});

/// The rest of a sender prefix, as `User "Ann" (id 1):`. Prose holds these too, so it counts only
/// at the start of a reply.
#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static PARTIAL_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let kind = "(?:from )?(?:user|bot|webhook|anonymous sender) ";
    let name = r#"["“][^"”\n]*["”]"#;
    let id = r"\(id[ :]*-?[0-9]+\)(?:, to the others)?";
    let with_id = format!(r"(?:(?:{kind}|from )?(?:{name}|[^\s:]{{1,64}}) ?|{kind})?{id}");
    let colon = r"[*_\]]*[:：][*_\]]*[ \t]*";
    let pattern = format!(r"^[ \t*_#\[]*(?i:{with_id}(?:{colon}|[*_\] ]*$)|{kind}{name}{colon})");
    Regex::new(&pattern).expect("the label pattern compiles")
});

/// Whether `reply`, which is still growing, may so far be only a label or its beginning.
pub fn may_become_a_label(reply: &str) -> bool {
    if PARTIAL_LABEL.find(reply).is_some_and(|label| label.end() == reply.len()) {
        return true;
    }
    let line = reply.trim_start_matches(['*', '_', '#', '[', ' ']).to_lowercase();
    let openings = ["message from ", "from user ", "user ", "bot ", "webhook ", "\"", "“"];
    line.len() < LONGEST_LABEL
        && openings.iter().any(|it| line.starts_with(it))
        && !line.contains([':', '：', '\n'])
}

/// How many bytes of `reply` are a partial label. Several of them are a list of people, and stay.
fn partial_label(reply: &str) -> Option<usize> {
    let mut lines = reply.lines();
    let label = PARTIAL_LABEL.find(lines.next().filter(|it| it.contains(['"', '“', '(']))?)?;
    (label.end() < reply.trim_end().len() && !lines.any(|it| PARTIAL_LABEL.is_match(it)))
        .then_some(label.end())
}

/// `reply` without labels, and without the quoted message under one, unless that is all there is.
pub fn without_echoes(reply: &str) -> Cow<'_, str> {
    let suspect = |line: &str| line.contains([':', '：']) && LABEL.is_match(line);
    let partial = partial_label(reply.trim_start());
    let reply = partial.and_then(|end| reply.trim_start().get(end..)).unwrap_or(reply);
    if partial.is_none() && !reply.lines().any(suspect) {
        return reply.into();
    }
    let mut own = Vec::new();
    let mut echoed = Vec::new();
    let mut under_label = false;
    for (index, mut line) in reply.lines().enumerate() {
        let mut labelled = index == 0 && partial.is_some();
        while let Some(label) = LABEL.find(line) {
            (line, labelled) = (line.get(label.end()..).unwrap_or_default(), true);
        }
        match line.strip_prefix('>').filter(|_| under_label || labelled) {
            Some(quoted) => echoed.push(quoted.trim_start()),
            None if labelled && line.is_empty() => {}
            None => {
                under_label = false;
                own.push(line);
                continue;
            }
        }
        under_label = true;
    }
    let kept = if own.iter().all(|line| line.trim().is_empty()) { echoed } else { own };
    kept.join("\n").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(reply: &str, expected: &str) {
        assert_eq!(without_echoes(reply), expected);
    }

    #[test]
    fn a_label_goes_and_the_answer_stays() {
        check("Message from user \"Ann\" (id 1): Hello", "Hello");
        check("**Message from user “Ann” (id 1):**\nHello", "Hello");
        check("Gateway note: Message from \"Juniper\": Hello", "Hello");
    }

    #[test]
    fn an_echoed_message_goes_unless_it_is_all_there_is() {
        check("Message from user \"Ann\" (id 1):\n> Hi\nHello\n> A quote", "Hello\n> A quote");
        check("Message from user \"Ann\" (id 1):\n> Hello", "Hello");
    }

    #[test]
    fn part_of_a_label_goes_from_the_start() {
        for label in [
            "User \"Will\" (id 1001): ",
            "**User \"Will\" (id 1001):**\n",
            "from user \"Will\" (id 1001)\n> Hi\n",
            "\"Will\" (id 1001): ",
            "Will (id 1001): ",
            "(id 1001): ",
            "User \"Will\": ",
        ] {
            check(&format!("{label}Hello"), "Hello");
        }
        for kept in [
            "User \"Will\" (id 1001) wrote first.",
            "User \"Will\" (id 1001): 3\nUser \"Ann\" (id 1002): 4",
            "I found the order (id 7): it is late.",
        ] {
            check(kept, kept);
        }
    }

    #[test]
    fn a_growing_label_is_held_back_at_every_length() {
        let reply = "User \"Dr. Who\" (id 1001): Hi";
        for end in "User \"Dr. ".len()..reply.len() {
            let shown = without_echoes(reply.get(..end).unwrap());
            assert!(may_become_a_label(shown.trim()) || !shown.contains("Dr."), "{shown}");
        }
    }

    #[test]
    fn prose_about_messages_stays() {
        check("Message from the board: we meet at six.", "Message from the board: we meet at six.");
    }
}
