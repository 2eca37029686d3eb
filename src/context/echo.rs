//! Takes the gateway's own labels out of a reply. Models copy them from the prompt.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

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

/// `reply` without labels, and without the quoted message under one, unless that is all there is.
pub fn without_echoes(reply: &str) -> Cow<'_, str> {
    let suspect = |line: &str| line.contains([':', '：']) && LABEL.is_match(line);
    if !reply.lines().any(suspect) {
        return reply.into();
    }
    let mut own = Vec::new();
    let mut echoed = Vec::new();
    let mut under_label = false;
    for mut line in reply.lines() {
        let mut labelled = false;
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
    fn prose_about_messages_stays() {
        check("Message from the board: we meet at six.", "Message from the board: we meet at six.");
    }
}
