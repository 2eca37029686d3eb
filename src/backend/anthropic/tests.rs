use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::backend::Usage;
use crate::backend::http::tests::{self as shared, ORIGIN};
use crate::context::{Image, Message, ToolCall, ToolSpec};

fn parse(body: &str) -> Result<Completion, ModelError> {
    shared::parse::<Answer>(body, 4096)
}

fn event(data: Value) -> String {
    format!("event: {}\ndata: {data}\n\n", data["type"].as_str().unwrap())
}

fn delta(index: usize, field: &str, piece: &str) -> String {
    event(json!({"type": "content_block_delta", "index": index, "delta": {field: piece}}))
}

fn start(index: usize, block: Value) -> String {
    event(json!({"type": "content_block_start", "index": index, "content_block": block}))
}

fn tool_use(index: usize, name: &str) -> String {
    start(index, json!({"type": "tool_use", "id": "toolu_1", "name": name, "input": {}}))
}

fn stream(words: &[String], calls: &[(String, Vec<String>)], stop: &str) -> String {
    let usage = json!({
        "input_tokens": 3, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 100,
        "output_tokens": 1,
    });
    let mut body = event(json!({"type": "message_start", "message": {"usage": usage}}));
    body += &start(0, json!({"type": "thinking", "thinking": ""}));
    body.extend([delta(0, "thinking", "h"), delta(0, "thinking", "m"), delta(0, "signature", "s")]);
    body += &start(1, json!({"type": "redacted_thinking", "data": "d"}));
    body.extend([start(2, json!({"type": "novel"})), delta(2, "text", "unseen")]);
    body.extend(["ping", "novel"].map(|kind| event(json!({"type": kind}))));
    body += &start(3, json!({"type": "text", "text": ""}));
    body.extend(words.iter().map(|word| delta(3, "text", word)));
    for (index, (name, pieces)) in (4..).zip(calls) {
        body += &tool_use(index, name);
        body.extend(pieces.iter().map(|piece| delta(index, "partial_json", piece)));
    }
    let stop = json!({"stop_reason": stop});
    let usage = json!({"output_tokens": 7});
    body += &event(json!({"type": "message_delta", "delta": stop, "usage": usage}));
    body + &event(json!({"type": "message_stop"}))
}

fn one_call(stop: &str) -> Result<Completion, ModelError> {
    parse(&stream(&[], &[("a".into(), vec!["".into()])], stop))
}

fn user(text: &str) -> Message {
    Message::User { text: text.into(), images: Vec::new() }
}

fn attempt() -> Attempt {
    Attempt { cap: 4096, quirks: Quirks::default(), thinking: Thinking::WhereValid }
}

fn settings(origin: &str) -> Settings {
    Settings::new(&ModelConfig { name: "m".into(), ..Default::default() }, origin.into())
}

proptest! {
    #![proptest_config(shared::seeded())]

    #[test]
    fn nothing_is_lost_however_the_stream_is_split(words in shared::words(), calls in shared::calls(), piece in 1..200_usize) {
        let got = shared::parse::<Answer>(stream(&words, &calls, "tool_use"), piece).unwrap();
        shared::assert_holds(&got, &words, &calls);
        prop_assert_eq!(got.usage, Some(Usage { input: 123, cached: 20, output: 7 }));
    }

    #[test]
    fn a_stream_that_is_cut_is_whole_or_fails(words in shared::words(), calls in shared::calls(), at in any::<prop::sample::Index>()) {
        let body = stream(&words, &calls, "tool_use").into_bytes();
        match shared::parse::<Answer>(&body[..at.index(body.len())], 64) {
            Ok(got) => shared::assert_holds(&got, &words, &calls),
            Err(error) => prop_assert!(matches!(error, ModelError::Transient { .. }), "{}", error),
        }
    }

    #[test]
    fn damage_never_panics_or_lets_a_cut_call_through(words in shared::words(), calls in shared::calls(), damage in shared::damage()) {
        let body = shared::damaged(stream(&words, &calls, "max_tokens"), &damage);
        if let Ok(got) = shared::parse::<Answer>(&body, 64) {
            prop_assert!(got.calls.is_empty() || !String::from_utf8_lossy(&body).contains("\"max_tokens\""));
        }
    }
}

#[test]
fn stop_reasons_decide_what_becomes_of_a_call() {
    assert_eq!(one_call("tool_use").unwrap().calls[0].arguments, "{}");
    for stop in ["max_tokens", "model_context_window_exceeded"] {
        let cut = one_call(stop).unwrap();
        assert!(cut.cut_short && cut.calls.is_empty() && cut.opaque.is_none());
    }
    assert!(one_call("refusal").unwrap_err().to_string().contains("content filter"));
}

#[test]
fn errors_within_a_stream_are_sorted_by_type() {
    let error = |kind: &str, message: &str| {
        let error = json!({"type": "error", "error": {"type": kind, "message": message}});
        parse(&event(error)).unwrap_err()
    };
    assert!(matches!(error("overloaded_error", "Overloaded"), ModelError::Transient { .. }));
    assert!(matches!(error("invalid_request_error", "bad"), ModelError::Rejected(_)));
    assert!(matches!(
        error("invalid_request_error", "prompt is too long"),
        ModelError::Overflow(_)
    ));
    let broke = error("invalid_request_error", "Your credit balance is too low");
    assert!(broke.to_string().contains("check the account's credit"));
}

#[test]
fn an_answer_that_is_not_streamed_is_read() {
    let content = json!([{"type": "text", "text": "hi"}, {"type": "tool_use", "name": "a", "input": {"n": 1}}]);
    let whole = json!({"type": "message", "content": content, "stop_reason": "tool_use"});
    let got = parse(&whole.to_string()).unwrap();
    assert_eq!((&*got.text, &*got.calls[0].arguments), ("hi", r#"{"n":1}"#));
    assert!(matches!(parse(r#"{"choices": []}"#), Err(ModelError::Permanent(_))));
}

#[test]
fn what_is_past_a_limit_is_refused_early() {
    let refused = shared::bytes_until_refused::<Answer>;
    let piece = "x".repeat(1 << 16);
    for (kind, field) in [("text", "text"), ("thinking", "thinking"), ("tool_use", "partial_json")]
    {
        let head = start(0, json!({"type": kind, "name": "a"}));
        assert!(refused(&head, &delta(0, field, &piece)) < 2 << 20);
    }
    assert!(refused("", &tool_use(0, "a")) < 1 << 16);
    assert!(refused("", &start(0, json!({"type": "text"}))) < 1 << 16);
    for depth in [40, 100_000] {
        let body = tool_use(0, "a").replace("{}", &shared::nested(depth));
        assert!(matches!(parse(&body), Err(ModelError::Permanent(_))));
    }
}

#[test]
fn a_request_has_the_shape_that_the_api_demands() {
    let garbled = ToolCall { id: "i".into(), name: "no such".into(), arguments: "{".into() };
    let spec = ToolSpec {
        name: "a".into(),
        description: "d".into(),
        schema: json!({"type": "object"}).into(),
    };
    let image = Image { media_type: "image/png", bytes: Arc::new(*b"abc") };
    let messages = vec![
        user("one"),
        Message::Assistant { text: " ".into(), calls: vec![garbled], opaque: None },
        Message::Tool { call_id: "i".into(), text: "".into(), failed: true },
        Message::User { text: "two".into(), images: vec![image] },
    ];
    let prompt =
        Prompt { tools: vec![Arc::new(spec)], system: "s".into(), messages, ..Prompt::default() };
    let mark = json!({"type": "ephemeral"});
    let source = json!({"type": "base64", "media_type": "image/png", "data": "YWJj"});
    let expected = json!({
        "model": "m",
        "max_tokens": 4096,
        "stream": true,
        "tools": [{"name": "a", "description": "d", "input_schema": {"type": "object"}}],
        "system": [{"type": "text", "text": "s", "cache_control": mark}],
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": "one", "cache_control": mark}]},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "i", "name": "invalid_name", "input": {}}]},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": "i", "content": "(no output)", "is_error": true},
                {"type": "text", "text": "two"},
                {"type": "image", "source": source, "cache_control": mark},
            ]},
        ],
    });
    assert_eq!(json!(Request::new(&settings(ORIGIN), &prompt, attempt())), expected);
}

#[test]
fn thinking_goes_back_only_to_its_origin_and_after_the_same_prefix() {
    let mut prompt = Prompt { messages: vec![user("one")], ..Prompt::default() };
    let Completion { text, calls, mut opaque, .. } = one_call("tool_use").unwrap();
    let digest = Request::new(&settings(ORIGIN), &prompt, attempt()).digest;
    opaque.as_mut().unwrap().fields.insert(BOUND_TO.into(), digest.into());
    prompt.messages.extend([Message::Assistant { text: text.into(), calls, opaque }, user("two")]);
    let sent = |origin, prompt: &Prompt| {
        let request = json!(Request::new(&settings(origin), prompt, attempt()));
        request["messages"][1]["content"].as_array().unwrap().clone()
    };

    let thinking = json!({"type": "thinking", "thinking": "hm", "signature": "s"});
    let redacted = json!({"type": "redacted_thinking", "data": "d"});
    assert_eq!(sent(ORIGIN, &prompt)[..2], [thinking, redacted]);
    assert_eq!(sent("another", &prompt).len(), 1);
    assert_eq!(sent(ORIGIN, &Prompt { system: "new".into(), ..prompt.clone() }).len(), 1);
    prompt.messages[0] = user("edited");
    assert_eq!(sent(ORIGIN, &prompt).len(), 1);
}

#[test]
fn the_address_may_be_left_out() {
    let config = ModelConfig { name: "m".into(), ..Default::default() };
    let backend = Anthropic::new(&config, &Secrets::default()).unwrap();
    assert_eq!(backend.settings.origin, "m at https://api.anthropic.com");
}
