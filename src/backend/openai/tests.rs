use std::sync::Arc;

use futures_util::stream::iter;
use serde_json::{Value, json};
use tokio_util::bytes::Bytes;

use super::*;
use crate::backend::Usage;
use crate::context::{Message, ToolCall, ToolSpec};

const KEY: &str = "sk-very-secret";

fn settings(name: &str) -> Settings {
    let config = ModelConfig { name: name.into(), max_tokens: Some(32_768), ..Default::default() };
    Settings::new(&config, &"http://localhost/v1".parse().unwrap())
}

async fn parse_in_pieces(body: &str, size: usize) -> Result<Completion, ModelError> {
    let pieces = body.as_bytes().chunks(size).map(|piece| Ok(Bytes::copy_from_slice(piece)));
    let answer = stream::read(iter(pieces), &mut |_| ()).await;
    answer.and_then(|it| it.finish(&settings("m").origin)).map_err(|it| it.explain(Some(KEY)))
}

async fn parse(body: &str) -> Result<Completion, ModelError> {
    parse_in_pieces(body, 4096).await
}

fn events(deltas: &[Value], finish: Option<&str>) -> String {
    let choices = deltas.iter().map(|delta| json!({"delta": delta, "finish_reason": null}));
    let choices = choices.chain([json!({"finish_reason": finish})]);
    choices.map(|choice| format!("data: {}\n\n", json!({"choices": [choice]}))).collect()
}

fn call(index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value) -> Value {
    json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]})
}

async fn calls_in(deltas: &[Value]) -> Vec<String> {
    let calls = parse(&events(deltas, Some("tool_calls"))).await.unwrap().calls;
    assert!(calls.iter().all(|call| call.id.len() == 9));
    calls.iter().map(|call| format!("{}{}", call.name, call.arguments)).collect()
}

#[tokio::test]
async fn text_and_usage_survive_any_split() {
    let deltas = [json!({"content": null}), json!({"content": "Grüß "}), json!({"content": "🦀"})];
    let usage = r#"{"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}}"#;
    let body = format!("\u{feff}: wait\n\n{}data: {usage}", events(&deltas, Some("stop")));
    for body in [body.replace('\n', "\r\n"), body] {
        for size in 1..40 {
            let got = parse_in_pieces(&body, size).await.unwrap();
            assert_eq!(got.text, "Grüß 🦀");
            assert_eq!(got.usage, Some(Usage { input: 9, cached: 4, output: 2 }));
        }
    }
}

#[tokio::test]
async fn progress_is_told_the_whole_text_as_it_grows() {
    let deltas = [json!({"content": "a"}), json!({"content": ""}), json!({"content": "b"})];
    let mut seen = Vec::new();
    let body = iter([Ok(events(&deltas, Some("stop")).into())]);
    stream::read(body, &mut |text| seen.push(text.to_owned())).await.unwrap();
    assert_eq!(seen, ["a", "ab"]);
}

#[tokio::test]
async fn interleaved_calls_are_joined_by_index() {
    let deltas = [
        call(Some(0), Some("x"), Some("a"), json!("{\"n\"")),
        call(Some(1), Some("y"), Some("b"), json!("")),
        call(Some(0), None, None, json!(":1}")),
    ];
    assert_eq!(calls_in(&deltas).await, ["a{\"n\":1}", "b{}"]);
}

#[tokio::test]
async fn calls_that_share_an_index_or_have_none_stay_apart() {
    for index in [Some(0), None] {
        for (first, second) in [(Some("x"), Some("y")), (Some("x"), Some("x")), (None, None)] {
            let deltas = [
                call(index, first, Some("a"), json!({"n": 1})),
                call(index, second, Some("a"), json!("{\"n\"")),
                call(index, second, Some("a"), json!(":2}")),
            ];
            assert_eq!(calls_in(&deltas).await, ["a{\"n\":1}", "a{\"n\":2}"]);
        }
    }
}

#[tokio::test]
async fn no_call_comes_out_of_an_answer_that_was_cut() {
    let deltas = [call(Some(0), Some("x"), Some("a"), json!("{}"))];
    let cut = parse(&events(&deltas, Some("length"))).await.unwrap();
    assert!(cut.cut_short && cut.calls.is_empty());
    let unfinished = parse(&(events(&deltas, None) + "data: [DONE]\n\n")).await;
    assert!(matches!(unfinished, Err(ModelError::Transient { .. })));
}

#[tokio::test]
async fn a_plain_answer_is_read_and_other_documents_are_not() {
    let plain = r#" {"choices":[{"message":{"content":"hi"}}]}"#;
    assert_eq!(parse_in_pieces(plain, 1).await.unwrap().text, "hi");
    for other in ["<html>", r#"{"status":"ok"}"#, "data: nonsense\n\n"] {
        assert!(matches!(parse(other).await, Err(ModelError::Permanent(_))), "{other}");
    }
}

#[tokio::test]
async fn an_endless_answer_is_stopped() {
    let line = Bytes::from(vec![b'd'; 1 << 20]);
    let endless = iter(std::iter::repeat(line).map(Ok));
    assert!(matches!(stream::read(endless, &mut |_| ()).await, Err(Failure::TooLarge)));
}

#[tokio::test]
async fn errors_within_a_stream_are_sorted_and_hold_no_key() {
    let error = async |code: u16, message: &str| {
        let event = json!({"error": {"code": code, "message": message}});
        parse(&format!("data: {event}\n\n")).await.unwrap_err()
    };
    let too_long = "This model's Maximum context length is 8192 tokens";
    assert!(matches!(error(400, too_long).await, ModelError::Overflow(_)));
    assert!(matches!(error(429, too_long).await, ModelError::Transient { .. }));
    assert!(matches!(error(429, "insufficient_quota").await, ModelError::Permanent(_)));
    assert!(matches!(error(502, "down").await, ModelError::Transient { .. }));
    let refused = error(401, &format!("wrong key {KEY}")).await.to_string();
    assert!(refused.contains("wrong key [key]") && refused.contains("key_env"), "{refused}");
}

#[tokio::test]
async fn reasoning_and_signatures_go_back_only_to_their_origin() {
    let mut signed = call(None, None, Some("a"), json!("{}"));
    signed["tool_calls"][0]["extra_content"] = json!({"signature": "s"});
    let deltas = [json!({"reasoning_content": "h"}), json!({"reasoning_content": "m"}), signed];
    let Completion { text, calls, opaque, .. } =
        parse(&events(&deltas, Some("stop"))).await.unwrap();
    let id = calls[0].id.clone();
    let messages = vec![Message::Assistant { text, calls, opaque }];
    let prompt = Prompt { messages, ..Prompt::default() };
    let sent_to = |name| json!(Request::new(&settings(name), &prompt))["messages"][0].take();

    let call = json!({"type": "function", "id": id, "function": {"name": "a", "arguments": "{}"}});
    let mut expected = json!({"role": "assistant", "content": null, "tool_calls": [call]});
    assert_eq!(sent_to("other"), expected);
    expected["reasoning_content"] = json!("hm");
    expected["tool_calls"][0]["extra_content"] = json!({"signature": "s"});
    assert_eq!(sent_to("m"), expected);
}

#[test]
fn a_garbled_call_in_the_history_is_sent_well_formed() {
    let garbled = ToolCall { id: "i".into(), name: "no such".into(), arguments: "{".into() };
    let spec = ToolSpec { name: "a".into(), description: "d".into(), schema: json!({}) };
    let messages = vec![
        Message::Assistant { text: "t".into(), calls: vec![garbled], opaque: None },
        Message::Tool { call_id: "i".into(), text: "no".into(), failed: true },
    ];
    let prompt = Prompt { tools: vec![Arc::new(spec)], system: "s".into(), messages };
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
    assert_eq!(json!(Request::new(&settings("m"), &prompt)), expected);
}
