use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::backend::Usage;
use crate::backend::http::tests::{self as shared, KEY, ORIGIN};
use crate::context::{Image, Message, ToolCall, ToolSpec};

fn request(origin: &str, prompt: &Prompt) -> Value {
    let config = ModelConfig { name: "m".into(), max_tokens: Some(32_768), ..Default::default() };
    json!(Request::new(&Settings::new(&config, origin.into()), Quirks::default(), prompt))
}

pub fn parse(body: &str) -> Result<Completion, ModelError> {
    shared::parse::<Answer>(body, 4096)
}

pub fn events(deltas: &[Value], finish: Option<&str>) -> String {
    let choices = deltas.iter().map(|delta| json!({"delta": delta, "finish_reason": null}));
    let choices = choices.chain([json!({"finish_reason": finish})]);
    choices.map(|choice| format!("data: {}\n\n", json!({"choices": [choice]}))).collect()
}

pub fn call(index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value) -> Value {
    json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]})
}

fn calls_in(deltas: &[Value]) -> Vec<String> {
    let calls = parse(&events(deltas, Some("tool_calls"))).unwrap().calls;
    assert!(calls.iter().all(|call| call.id.len() == 9));
    calls.iter().map(|call| format!("{}{}", call.name, call.arguments)).collect()
}

#[test]
fn text_and_usage_survive_any_split() {
    let deltas = [json!({"content": null}), json!({"content": "Grüß "}), json!({"content": "🦀"})];
    let usage = r#"{"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}}"#;
    let body = format!("\u{feff}: wait\n\n{}data: {usage}", events(&deltas, Some("stop")));
    for body in [body.replace('\n', "\r\n"), body] {
        for size in 1..40 {
            let got = shared::parse::<Answer>(&body, size).unwrap();
            assert_eq!(got.text, "Grüß 🦀");
            assert_eq!(got.usage, Some(Usage { input: 9, cached: 4, output: 2 }));
        }
    }
}

#[test]
fn interleaved_calls_are_joined_by_index() {
    let deltas = [
        call(Some(0), Some("x"), Some("a"), json!("{\"n\"")),
        call(Some(1), Some("y"), Some("b"), json!("")),
        call(Some(0), None, None, json!(":1}")),
    ];
    assert_eq!(calls_in(&deltas), ["a{\"n\":1}", "b{}"]);
}

#[test]
fn calls_that_share_an_index_or_have_none_stay_apart() {
    for index in [Some(0), None] {
        for (first, second) in [(Some("x"), Some("y")), (Some("x"), Some("x")), (None, None)] {
            let deltas = [
                call(index, first, Some("a"), json!({"n": 1})),
                call(index, second, Some("a"), json!("{\"n\"")),
                call(index, second, Some("a"), json!(":2}")),
            ];
            assert_eq!(calls_in(&deltas), ["a{\"n\":1}", "a{\"n\":2}"]);
        }
    }
}

#[test]
fn no_call_comes_out_of_an_answer_that_was_cut() {
    let deltas = [call(Some(0), Some("x"), Some("a"), json!("{}"))];
    let cut = parse(&events(&deltas, Some("length"))).unwrap();
    assert!(cut.cut_short && cut.calls.is_empty());
    assert!(matches!(parse(&events(&deltas, None)), Err(ModelError::Transient { .. })));
}

#[test]
fn done_ends_an_answer_that_has_no_finish_reason() {
    let ended = |delta| parse(&(events(&[delta], None) + "data: [DONE]\n\n"));
    assert_eq!(ended(json!({"content": "hi"})).unwrap().text, "hi");
    assert_eq!(ended(call(None, None, Some("a"), json!("{}"))).unwrap().calls.len(), 1);
    for unfinished in [json!({"content": ""}), call(None, None, Some("a"), json!("{\"n\""))] {
        assert!(matches!(ended(unfinished), Err(ModelError::Transient { .. })));
    }
}

#[test]
fn the_start_of_an_answer_that_a_filter_ends_is_discarded() {
    let body = events(&[json!({"content": "First you"})], Some("content_filter"));
    assert!(matches!(parse(&body), Err(ModelError::Refused(_))));
}

#[test]
fn a_plain_answer_is_read_and_other_documents_are_not() {
    let plain = r#" {"choices":[{"message":{"content":"hi"}}]}"#;
    assert_eq!(shared::parse::<Answer>(plain, 1).unwrap().text, "hi");
    for other in ["<html>", r#"{"status":"ok"}"#, "data: nonsense\n\n"] {
        assert!(matches!(parse(other), Err(ModelError::Permanent(_))), "{other}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_early() {
    let refused = shared::bytes_until_refused::<Answer>;
    let piece = "x".repeat(1 << 16);
    let chunk = |delta| events(&[delta], None);
    for (head, rest) in
        [("data: ", piece.clone()), ("{", piece.clone()), ("", format!("data: {piece}\n"))]
    {
        assert!(refused(head, &rest) < 3 << 20);
    }
    assert!(refused("", &format!("event: ping\ndata: {piece}\n\n")) < 33 << 20);
    for delta in [
        json!({"content": piece}),
        json!({"reasoning": piece}),
        json!({"reasoning_details": [{"data": piece}]}),
        call(None, None, None, json!(piece)),
    ] {
        assert!(refused("", &chunk(delta)) < 2 << 20);
    }
    assert!(refused("", &chunk(call(None, None, Some("a"), json!("{}")))) < 1 << 16);
    for depth in [40, 100_000] {
        let body = chunk(json!({"extra_content": {}})).replace("{}", &shared::nested(depth));
        assert!(matches!(parse(&body), Err(ModelError::Permanent(_))));
    }
}

#[test]
fn errors_within_a_stream_are_sorted_and_hold_no_key() {
    let error = |code: u16, message: &str| {
        let event = json!({"error": {"code": code, "message": message}});
        parse(&format!("data: {event}\n\n")).unwrap_err()
    };
    let too_long = "This model's Maximum context length is 8192 tokens";
    assert!(matches!(error(400, too_long), ModelError::Overflow(_)));
    assert!(matches!(error(429, too_long), ModelError::Transient { .. }));
    assert!(matches!(error(429, "insufficient_quota"), ModelError::Permanent(_)));
    assert!(matches!(error(502, "down"), ModelError::Transient { .. }));
    let refused = error(401, &format!("wrong key {KEY}")).to_string();
    assert!(refused.contains("wrong key [key]") && refused.contains("key_env"), "{refused}");
}

#[test]
fn reasoning_and_signatures_go_back_only_to_their_origin() {
    let mut signed = call(None, None, Some("a"), json!("{}"));
    signed["tool_calls"][0]["extra_content"] = json!({"signature": "s"});
    let deltas = [json!({"reasoning_content": "h"}), json!({"reasoning_content": "m"}), signed];
    let Completion { text, calls, opaque, .. } = parse(&events(&deltas, Some("stop"))).unwrap();
    let id = calls[0].id.clone();
    let messages = vec![Message::Assistant { text: text.into(), calls, opaque }];
    let prompt = Prompt { messages, ..Prompt::default() };
    let sent_to = |name| request(name, &prompt)["messages"][0].take();

    let call = json!({"type": "function", "id": id, "function": {"name": "a", "arguments": "{}"}});
    let mut expected = json!({"role": "assistant", "content": null, "tool_calls": [call]});
    assert_eq!(sent_to("other"), expected);
    expected["reasoning_content"] = json!("hm");
    expected["tool_calls"][0]["extra_content"] = json!({"signature": "s"});
    assert_eq!(sent_to(ORIGIN), expected);
}

#[test]
fn a_garbled_call_in_the_history_is_sent_well_formed() {
    let garbled = ToolCall { id: "i".into(), name: "no such".into(), arguments: "{".into() };
    let spec = ToolSpec { name: "a".into(), description: "d".into(), schema: json!({}).into() };
    let messages = vec![
        Message::Assistant { text: "t".into(), calls: vec![garbled], opaque: None },
        Message::Tool { call_id: "i".into(), text: "no".into(), failed: true },
    ];
    let prompt =
        Prompt { tools: vec![Arc::new(spec)], system: "s".into(), messages, ..Prompt::default() };
    let function = json!({"name": "invalid_name", "arguments": "{}"});
    let expected = json!({
        "model": "m",
        "max_tokens": 16_384,
        "stream": true,
        "stream_options": {"include_usage": true},
        "tools": [{"type": "function", "function": {"name": "a", "description": "d", "parameters": {}}}],
        "messages": [
            {"role": "system", "content": "s"},
            {"role": "assistant", "content": "t", "tool_calls": [{"type": "function", "id": "i", "function": function}]},
            {"role": "tool", "tool_call_id": "i", "content": "no"},
        ],
    });
    assert_eq!(request(ORIGIN, &prompt), expected);
}

#[test]
fn images_are_sent_as_data_urls() {
    let images = vec![Image { media_type: "image/png", bytes: Arc::new(*b"abc") }];
    let messages = vec![Message::User { text: "t".into(), images }];
    let image = json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,YWJj"}});
    let sent = request(ORIGIN, &Prompt { messages, ..Prompt::default() });
    assert_eq!(sent["messages"][0]["content"], json!([{"type": "text", "text": "t"}, image]));
}

/// The three low bits of `dialect` turn on indexes, ids, and a name in every piece.
fn stream(words: &[String], calls: &[(String, Vec<String>)], dialect: u8, finish: &str) -> String {
    let mut deltas: Vec<_> =
        words.iter().map(|it| json!({"content": it, "reasoning": "x"})).collect();
    for (index, (name, pieces)) in (0..).zip(calls) {
        for (nth, piece) in pieces.iter().enumerate() {
            let id = (dialect & 2 != 0 && nth == 0).then(|| format!("c{index}"));
            let name = (dialect & 4 != 0 || nth == 0).then_some(name.as_str());
            deltas.push(call(
                (dialect & 1 != 0).then_some(index),
                id.as_deref(),
                name,
                json!(piece),
            ));
        }
    }
    events(&deltas, Some(finish)) + "data: [DONE]\n\n"
}

proptest! {
    #![proptest_config(shared::seeded())]

    #[test]
    fn nothing_is_lost_however_the_stream_is_split(words in shared::words(), calls in shared::calls(), dialect in 0..8_u8, piece in 1..200_usize) {
        let got = shared::parse::<Answer>(stream(&words, &calls, dialect, "stop"), piece).unwrap();
        shared::assert_holds(&got, &words, &calls);
    }

    #[test]
    fn a_stream_that_is_cut_is_whole_or_fails(words in shared::words(), calls in shared::calls(), at in any::<prop::sample::Index>()) {
        let body = stream(&words, &calls, 3, "stop").into_bytes();
        match shared::parse::<Answer>(&body[..at.index(body.len())], 64) {
            Ok(got) => shared::assert_holds(&got, &words, &calls),
            Err(error) => prop_assert!(matches!(error, ModelError::Transient { .. }), "{}", error),
        }
    }

    #[test]
    fn damage_never_panics_or_lets_a_cut_call_through(words in shared::words(), calls in shared::calls(), damage in shared::damage()) {
        let body = shared::damaged(stream(&words, &calls, 3, "length"), &damage);
        if let Ok(got) = shared::parse::<Answer>(&body, 64) {
            prop_assert!(got.calls.is_empty() || !String::from_utf8_lossy(&body).contains("\"length\""));
        }
    }
}
