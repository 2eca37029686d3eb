//! A call's arguments, as people must read them before they approve.

use serde_json::Value;

use super::Arguments;
use crate::chat::text::spell_out;

/// One argument to each line that is not indented, so that a value cannot pose as another key.
pub fn literal(arguments: &Arguments) -> String {
    let line = |(key, value): (&String, &Value)| {
        let plain =
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let key =
            if plain { key.clone() } else { spell_out(&Value::from(key.as_str()).to_string()) };
        let value = match value {
            Value::String(text) => {
                format!("\"{}\"", text.split('\n').map(spell_out).collect::<Vec<_>>().join("↵\n  "))
            }
            other => spell_out(&other.to_string()),
        };
        // A run of backticks would end the block where a platform reads Markdown.
        format!("{key}: {value}").replace("``", "⟨U+0060⟩⟨U+0060⟩")
    };
    arguments.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Whether one card can show all of these calls' arguments in full.
pub(super) fn fit_one_card<'a>(arguments: impl IntoIterator<Item = &'a Arguments>) -> bool {
    const MOST_CHARS: usize = 16_000;
    arguments.into_iter().map(|it| literal(it).chars().count()).sum::<usize>() <= MOST_CHARS
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nothing_in_an_argument_is_hidden_or_poses_as_another() {
        let arguments = json!({"a": "x\"\nb: \"y\u{202E}```", "c d": [1, "\u{200B}"]});
        assert_eq!(
            literal(arguments.as_object().unwrap()),
            "a: \"x\"↵\n  b: \"y⟨U+202E⟩⟨U+0060⟩⟨U+0060⟩`\"\n\"c d\": [1,\"⟨U+200B⟩\"]"
        );
    }
}
