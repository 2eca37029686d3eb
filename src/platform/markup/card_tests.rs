//! Every argument of a call can be read back from what each platform shows of its card.

use proptest::prelude::*;
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{discord, telegram};
use crate::chat::{Body, Sealed, Span, StyleKind};
use crate::domain::Wording;
use crate::gate::{Arguments, literal};
use crate::policy::Masker;

/// Text that is rich in whatever some step might take for markup, a secret or a line's end.
fn text() -> impl Strategy<Value = String> {
    let pieces = [
        "*",
        "`",
        "```",
        "\\",
        "\"",
        "\n",
        "\r",
        "  ",
        ": ",
        "_",
        "||",
        "<@1>",
        "@everyone",
        "&#71;",
        "\u{200b}",
        "\u{202e}",
        "↵",
        "⟨U+0041⟩",
        "😀",
        "a\u{200b}sk-AAAAAAAAAAAA*AAAAAAAAAAAA",
    ];
    let piece =
        prop_oneof![prop::sample::select(pieces.to_vec()).prop_map(String::from), "\\PC{0,3}"];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn arguments() -> impl Strategy<Value = Arguments> {
    let value = prop_oneof![
        text().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (text(), text()).prop_map(|(key, item)| json!({ key: [item, null] })),
    ];
    prop::collection::vec((text(), value), 1..4).prop_map(Arguments::from_iter)
}

fn card(arguments: &Arguments) -> Body {
    let body = Body::text("Tool: unlock").and(Span::Literal(literal(arguments)));
    Wording::Card(Sealed::new(body)).for_showing(&Masker::default())
}

/// Reads the block of a card as docs/policy.md tells an approver to.
fn read_back(block: &str) -> Arguments {
    let spelled = Regex::new(r"⟨U\+([0-9A-F]+)⟩").unwrap();
    let character = |it: &Captures<'_>| {
        char::from_u32(u32::from_str_radix(&it[1], 16).unwrap()).unwrap().to_string()
    };
    let argument = |line: &str| {
        let line = spelled.replace_all(line, character);
        let (key, value) = if line.starts_with('"') {
            let mut keys = serde_json::Deserializer::from_str(&line).into_iter::<String>();
            (keys.next().unwrap().unwrap(), line.get(keys.byte_offset() + 2..).unwrap())
        } else {
            line.split_once(": ").map(|(key, value)| (key.to_owned(), value)).unwrap()
        };
        let text = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        (key, text.map_or_else(|| serde_json::from_str(value).unwrap(), Value::from))
    };
    block.replace("↵\n  ", "⟨U+000A⟩").split('\n').map(argument).collect()
}

proptest! {
    #[test]
    fn telegram_shows_every_argument_whole(arguments in arguments()) {
        let [part] = &telegram::render(&card(&arguments))[..] else { panic!("not one message") };
        let block = part.styles.iter().find(|it| matches!(it.kind, StyleKind::Block { .. })).unwrap();
        let units: Vec<u16> = part.text.encode_utf16().skip(block.offset).take(block.length).collect();
        prop_assert_eq!(read_back(&String::from_utf16(&units).unwrap()), arguments);
    }

    #[test]
    fn discord_shows_every_argument_whole(arguments in arguments()) {
        let parts = discord::render(&card(&arguments));
        prop_assume!(parts.len() == 1);
        let [_, block, _] = parts[0].text.split("```").collect::<Vec<_>>()[..] else { panic!("not one block") };
        prop_assert_eq!(read_back(block.trim_matches('\n')), arguments);
    }
}
