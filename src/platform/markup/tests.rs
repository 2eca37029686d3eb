use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::split::is_blank;
use super::{discord, telegram};
use crate::chat::text::utf16_len;
use crate::chat::{Body, Mention, Name, Part, Span, StyleKind};

fn body(spans: impl Into<Vec<Span>>) -> Body {
    Body { spans: spans.into(), buttons: Vec::new() }
}

fn markdown(source: &str) -> Body {
    body([Span::Markdown(source.into())])
}

fn ann() -> Span {
    Span::Mention(Mention::User("telegram:7".parse().unwrap(), Name::new("Ann Lee")))
}

fn styled(part: &Part) -> Vec<(StyleKind, String)> {
    let units: Vec<u16> = part.text.encode_utf16().collect();
    let text = |offset, length| String::from_utf16(&units[offset..][..length]).unwrap();
    part.styles.iter().map(|it| (it.kind.clone(), text(it.offset, it.length))).collect()
}

#[test]
fn telegram_shows_html_lists_and_line_breaks_as_text() {
    let parts = telegram::render(&markdown("# T\n😀 <b> & **x**\nnext\n\n3. a\n4. b\n   - c"));
    assert_eq!(parts[0].text, "T\n\n😀 <b> & x\nnext\n\n3. a\n4. b\n  • c");
    assert_eq!(styled(&parts[0]), [(StyleKind::Bold, "T".into()), (StyleKind::Bold, "x".into())]);
}

#[test]
fn a_model_cannot_ping_on_telegram() {
    let parts = telegram::render(&markdown("[a](tg://user?id=1) @**bob** &#64;eve a@b.test"));
    let code = ["tg://user?id=1", "@bob", "@eve"].map(|it| (StyleKind::Code, it.to_owned()));
    assert_eq!(styled(&parts[0]), code);
    assert_eq!(telegram::without_mentions("@bob a@b.test"), "＠bob a@b.test");
}

#[test]
fn tables_are_aligned_and_keep_surplus_cells() {
    let table = markdown("| a | b |\n|---|---|\n| 北京 | **c** | extra |");
    let aligned = "a    | b\n---- | - | -----\n北京 | c | extra";
    assert_eq!(telegram::render(&table)[0].text, aligned);
    assert_eq!(discord::render(&table)[0].text, format!("```\n{aligned}\n```"));
}

#[test]
fn discord_shows_text_literally_and_keeps_a_literal_inside_its_block() {
    let spans = [Span::Text("Ann2 <@1> [a](https://b) *c*".into()), Span::Literal("```x".into())];
    let expected = "Ann2 \\<@1> \\[a\\](https\\://b) \\*c\\*\n```\n``\u{200B}`x\n```";
    assert_eq!(discord::render(&body(spans))[0].text, expected);
}

#[test]
fn a_discord_fence_is_reopened_with_its_language() {
    let parts = discord::render(&markdown(&format!("```rust\n{}", "let a = 1;\n".repeat(400))));
    assert_eq!(parts.len(), 3);
    assert!(
        parts.iter().all(|it| it.text.starts_with("```rust\nlet") && it.text.ends_with(";\n```"))
    );
}

#[test]
fn deep_nesting_is_rendered() {
    for mark in ["> ", "- ", "*a ", "["] {
        let source = markdown(&format!("{}北|", mark.repeat(20_000)));
        for render in [telegram::render, discord::render] {
            assert!(render(&source).last().unwrap().text.contains('|'));
        }
    }
}

fn text() -> impl Strategy<Value = String> {
    let marks = vec![
        "北",
        "京 ",
        "😀",
        "\n",
        "\n\n",
        " ",
        "**",
        "_",
        "`",
        "```",
        "\n```\n",
        "\n```rust\n",
        "> ",
        "- ",
        "@bob",
        "@",
        "a",
        "\\",
        "<b>",
        "<@1>",
        "[北](https://a.test)",
        "**京** ",
        "\u{200D}",
        "\n\n|北|b|\n|-|-|\n",
        "|",
        "# ",
    ];
    let times = prop_oneof![12 => Just(1usize), 1 => 1..900usize];
    let piece = (prop::sample::select(marks), times).prop_map(|(mark, times)| mark.repeat(times));
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

fn spans() -> impl Strategy<Value = Vec<Span>> {
    let span = prop_oneof![
        4 => text().prop_map(Span::Markdown),
        1 => text().prop_map(Span::Text),
        1 => text().prop_map(Span::Bold),
        1 => text().prop_map(Span::Code),
        1 => text().prop_map(Span::Literal),
        1 => Just(ann()),
    ];
    prop::collection::vec(span, 0..5)
}

/// Checks what holds on both platforms. Markup never uses the wide characters that it compares.
fn check(spans: &[Span], parts: &[Part], limit: usize, mention: &str) {
    let wide = |text: &str| text.chars().filter(|c| "北京😀".contains(*c)).collect::<String>();
    let shown: String = parts.iter().map(|part| wide(&part.text)).collect();
    assert_eq!(shown, wide(&serde_json::to_string(spans).unwrap()));
    let pings: usize = parts.iter().map(|part| part.pings.len()).sum();
    assert_eq!(pings, spans.iter().filter(|span| **span == ann()).count());
    for part in parts {
        assert!(!is_blank(&part.text) && utf16_len(&part.text) <= limit);
        assert_eq!(part.text.matches(mention).count(), part.pings.len());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        max_shrink_iters: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn telegram_parts_fit_lose_nothing_and_cover_usernames(spans in spans()) {
        let parts = telegram::render(&body(spans.clone()));
        check(&spans, &parts, telegram::LIMIT, "Ann Lee");
        for part in &parts {
            prop_assert!(part.styles.len() <= telegram::MOST_STYLES);
            prop_assert!(styled(part).iter().all(|(_, text)| !text.is_empty()));
            let code = part.styles.iter().filter(|it| matches!(it.kind, StyleKind::Code | StyleKind::Block { .. }));
            let code: Vec<_> = code.map(|it| it.offset..it.offset + it.length).collect();
            for (at, _) in part.text.match_indices("@bob") {
                let before = part.text.split_at(at).0;
                let in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
                let at = utf16_len(before);
                prop_assert!(in_word || code.iter().any(|range| range.contains(&at)));
            }
        }
    }

    #[test]
    fn a_caption_fits_and_keeps_its_styles_inside(spans in spans()) {
        for part in telegram::render(&body(spans)) {
            let caption = telegram::as_caption(&part);
            prop_assert!(utf16_len(&caption.text) <= telegram::CAPTION_LIMIT);
            prop_assert!(part.text.starts_with(caption.text.trim_end_matches('…')));
            prop_assert!(styled(&caption).iter().all(|(_, text)| !text.is_empty()));
        }
    }

    #[test]
    fn discord_parts_fit_lose_nothing_and_balance_fences(spans in spans()) {
        let parts = discord::render(&body(spans.clone()));
        check(&spans, &parts, discord::LIMIT, "<@7>");
        prop_assert!(parts.iter().all(|part| part.text.matches("```").count() % 2 == 0));
    }

    #[test]
    fn appending_leaves_full_parts_alone(first in text(), more in text()) {
        for render in [telegram::render, discord::render] {
            let before = render(&Body::text(&first));
            let after = render(&Body::text(format!("{first} {more}")));
            let full = before.len().saturating_sub(1);
            prop_assert_eq!(&before[..full], &after[..full]);
        }
    }
}
