use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::split::is_blank;
use super::{discord, telegram, terminal};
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
    let parts = telegram::render(&markdown("[a](tg://user?id=1) @**bob** *@eve* &#64;x a@b.test"));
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

/// Texts in which no sign is markup.
const AS_WRITTEN: &[&str] = &[
    "3*4*5",
    "2 * 3 * 4",
    "(a+b)*(c+d)*(e+f)",
    "长*宽*高",
    "x**2 + y**2",
    "2**10 and (a)**2",
    "shop/__main__.py",
    "__init__ and __name__",
    "__init__方法和__main__",
    "a_b_c and _private",
    "_id, _rev",
    "*args, **kwargs",
    "f(*a, **b) and g(*c, **d)",
    "*.py and *.rs",
    "**/*.rs and src/**/test/**",
    "**/node_modules/**",
    "dist/**, build/**",
    "*_test.go or test_*",
    "COUNT(*), SUM(*)",
    "'*' or '*'",
    "* * * * * root",
    "*/5 * * * *",
    "138****1234 f***ing ***-**-1234",
    "~5 to ~10",
    "5~10 or 20~30, ~/a~",
    r"C:\Users\_me\.config\*.txt",
    r"\\server\share\$tmp",
    r"pkg\__init__.py and src\*.rs",
    "C:\\dir\\\nnext",
    r"^\d+\.\d+\*$ and \(x\)",
    "<T>",
    "Vec<T> and <b>x</b> <!-- y -->",
    "&lt; &amp; &#71; a&copy=1",
    "handlers[0](event) and m[i][j]",
    "[1]: https://a.test/source",
    ">5 items",
    ">>> 1 << 2",
    "a || b || c",
    "https://a.test/_x_/__y__?q=*a*",
];

/// What Discord shows of `text`, which must hold no sign that it could take for markup.
fn shown_on_discord(text: &str) -> String {
    let inert =
        regex::Regex::new(r"https?://\S+|\\[^0-9A-Za-z\s]|[0-9A-Za-z]_[0-9A-Za-z]").unwrap();
    let live = inert.replace_all(text, "x");
    let mut live_marks = ["*", "~~", "||", "`", "__", " _", "_ "].into_iter();
    assert!(!live_marks.any(|it| live.contains(it)) && !live.starts_with('>'), "{text}");
    regex::Regex::new(r"\\([^0-9A-Za-z\s])").unwrap().replace_all(text, "$1").into_owned()
}

#[test]
fn signs_that_are_no_markup_are_shown_as_written() {
    for written in AS_WRITTEN {
        for source in [written.to_string(), format!("Use {written} here.")] {
            let parts = telegram::render(&markdown(&source));
            assert_eq!((&parts[0].text, styled(&parts[0])), (&source, Vec::new()));
            assert_eq!(shown_on_discord(&discord::render(&markdown(&source))[0].text), source);
            assert_eq!(terminal::readable(&source), source);
        }
    }
}

#[test]
fn emphasis_is_found_in_every_script() {
    use StyleKind::{Bold, Italic, Strike};
    let cases = [
        ("**天气：**明天", "天气：明天", Bold, "天气：", "**天气：**明天"),
        ("是**「好」**的", "是「好」的", Bold, "「好」", "是**「好」**的"),
        ("**API**를", "API를", Bold, "API", "**API**를"),
        ("**Note:**text", "Note:text", Bold, "Note:", "**Note:**text"),
        ("**3*4*5**", "3*4*5", Bold, "3*4*5", r"**3\*4\*5**"),
        ("**__init__**", "__init__", Bold, "__init__", r"**\_\_init\_\_**"),
        ("**/help**", "/help", Bold, "/help", "**/help**"),
        (r"**C:\a\**", r"C:\a\", Bold, r"C:\a\", r"**C:\a\\**"),
        ("__two words__", "two words", Bold, "two words", "**two words**"),
        ("<T>\n**a**", "<T>\na", Bold, "a", "<T>\n**a**"),
        ("(_so_), a", "(so), a", Italic, "so", "(*so*), a"),
        (r"*a* 3\*4", "a 3*4", Italic, "a", r"*a* 3\*4"),
        ("~~old~~ new", "old new", Strike, "old", "~~old~~ new"),
    ];
    for (source, shown, kind, inside, on_discord) in cases {
        let parts = telegram::render(&markdown(source));
        assert_eq!((&*parts[0].text, styled(&parts[0])), (shown, vec![(kind, inside.into())]));
        assert_eq!(discord::render(&markdown(source))[0].text, on_discord);
    }
    let nested = telegram::render(&markdown("***a** b* **c *d***"));
    let expected = [(Bold, "a"), (Italic, "a b"), (Bold, "c d"), (Italic, "d")];
    assert_eq!(styled(&nested[0]), expected.map(|(kind, text)| (kind, text.to_owned())));
    assert_eq!(terminal::readable(r"**天气：**明天 3\*4 `**a**`"), "天气：明天 3*4 `**a**`");
}

#[test]
fn code_tables_and_lists_keep_their_signs_and_numbers() {
    let shown = |source| telegram::render(&markdown(source)).remove(0).text;
    assert_eq!(shown("`a<b>[c]: *d*`\n```\n>>> <T>\n* * *\n```"), "a<b>[c]: *d*\n\n>>> <T>\n* * *");
    assert_eq!(shown("|a|\n|-|\n|3*4*5 \\| __x__|"), "a\n-------------\n3*4*5 | __x__");
    assert_eq!(shown("2019. a\n2023. b"), "2019. a\n2023. b");
    assert_eq!(shown("1. a\n1. b\n\n+ c"), "1. a\n2. b\n\n+ c");
}

#[test]
fn discord_keeps_its_own_markup_and_all_code() {
    let kept = "# a\n> b `c*d*` ||e|| <:f__g:1> <https://a.test/_h_> [i](https://a.test/_j_)\n* k";
    assert_eq!(discord::render(&markdown(kept))[0].text, kept);
    let listed = markdown("- a\n    ```\n    b*c*\n    ```\n    **d**");
    assert_eq!(discord::render(&listed)[0].text, "- a\n```\n    b*c*\n```\n**d**");
    assert_eq!(discord::render(&markdown("~~~\na*b*\n~~~"))[0].text, "```\na*b*\n```");
    let long = discord::render(&markdown(&format!("{}`a *b* c d`", "word ".repeat(399))));
    assert_eq!(long[1].text, "`a *b* c d`");
}

#[test]
fn a_target_that_telegram_refuses_is_written_out() {
    for target in ["http://localhost:5000/", "http://[::1]/", "http://a.test:0/", "docs/a.md"] {
        let parts = telegram::render(&markdown(&format!("[page]({target})")));
        assert_eq!(parts[0].text, format!("page {target}"));
        assert_eq!(styled(&parts[0]), [(StyleKind::Code, target.into())]);
    }
}

#[test]
fn dropping_links_keeps_their_targets_and_the_other_styles() {
    let part =
        telegram::without_links(&telegram::render(&markdown("[a](https://a.test/) `@b`"))[0]);
    assert_eq!(part.text, "a @b\nhttps://a.test/");
    assert_eq!(styled(&part), ["@b", "https://a.test/"].map(|it| (StyleKind::Code, it.to_owned())));
}

#[test]
fn forget_cannot_be_tapped_on_telegram() {
    let parts = telegram::render(&markdown("Try /new, /Forget or a/forget."));
    assert_eq!(styled(&parts[0]), [(StyleKind::Code, "/Forget".into())]);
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
    fn only_marks_of_emphasis_are_ever_dropped(line in r"a[ab1天： *_~<>&;/.(),'\\]{0,40}a") {
        let without = |text: &str, signs: &str| text.replace(|c| signs.contains(c), "");
        let part = telegram::render(&markdown(&line)).remove(0);
        let droppable = if part.styles.is_empty() { "\\" } else { "\\*_~" };
        prop_assert_eq!(without(&part.text, droppable), without(&line, droppable));
        let on_discord = discord::render(&markdown(&line)).remove(0).text;
        prop_assert_eq!(without(&on_discord, droppable), without(&line, droppable));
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
