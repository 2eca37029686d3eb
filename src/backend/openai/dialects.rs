//! Tests: what one family of servers sends or demands, as its users report it.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::tests::{call, events, parse};
use super::*;
use crate::backend::http::tests::serve;
use crate::context::{Message, ToolCall};

/// A server that makes `complaint` until a request is `right` must be asked twice, then once.
async fn assert_adapts(status: u16, complaint: &'static str, right: fn(&Value) -> bool) {
    let verdicts = Arc::new(Mutex::new(Vec::new()));
    let record = verdicts.clone();
    let judge = move |Json(request): Json<Value>| async move {
        record.lock().push(right(&request));
        if right(&request) {
            return (StatusCode::OK, events(&[json!({"content": "hi"})], Some("stop")));
        }
        (StatusCode::from_u16(status).unwrap(), json!({"message": complaint}).to_string())
    };
    let url = serve(Router::new().route("/v1/chat/completions", post(judge))).await;
    let config =
        toml::from_str(&format!("url = '{url}'\nmax_tokens = 9\ntemperature = 0.5")).unwrap();
    let backend = OpenAi::new(&config, &Secrets::default()).unwrap();
    let calls = vec![ToolCall { id: "i".into(), name: "a".into(), arguments: "{}".into() }];
    let messages = vec![
        Message::Assistant { text: "".into(), calls, opaque: None },
        Message::Tool { call_id: "i".into(), text: "waiting".into(), failed: false },
        Message::User { text: "approved".into(), images: Vec::new() },
    ];
    let prompt = Prompt { messages, ..Prompt::default() };
    for _ in 0..2 {
        assert_eq!(backend.ask(&prompt, &mut |_| ()).await.unwrap().text, "hi");
    }
    assert_eq!(*verdicts.lock(), [false, true, true]);
}

#[tokio::test]
async fn mistral_lets_no_user_follow_a_tool() {
    let bridged = |it: &Value| it["messages"][2]["role"] == "assistant";
    assert_adapts(400, "Unexpected role 'user' after role 'tool'", bridged).await;
    assert_adapts(500, "conversation roles must alternate user and assistant", bridged).await;
}

#[tokio::test]
async fn a_strict_server_refuses_stream_options() {
    let complaint = "extra_forbidden: body.stream_options";
    assert_adapts(422, complaint, |it| it.get("stream_options").is_none()).await;
}

#[tokio::test]
async fn openai_behind_a_proxy_wants_the_newer_cap() {
    let complaint = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    assert_adapts(400, complaint, |it| {
        it["max_tokens"].is_null() && it["max_completion_tokens"] == 9
    })
    .await;
}

#[tokio::test]
async fn deepseek_wants_reasoning_in_another_models_turn() {
    let complaint = "The `reasoning_content` in the thinking mode must be passed back to the API.";
    assert_adapts(400, complaint, |it| it["messages"][0]["reasoning_content"].is_string()).await;
}

#[tokio::test]
async fn gemini_wants_a_signature_on_another_models_call() {
    let signed = |it: &Value| {
        it.pointer("/messages/0/tool_calls/0/extra_content/google/thought_signature").is_some()
    };
    assert_adapts(400, "Function call is missing a thought_signature", signed).await;
}

#[test]
fn a_complaint_that_a_quirk_does_not_cure_is_final() {
    let failure = || Failure::within_answer(&json!("stream_options"));
    let dialect = Dialect::new(COMPLAINTS, Quirks::default());
    assert!(dialect.adapt("m", dialect.quirks(), failure()).is_ok());
    assert!(dialect.adapt("m", dialect.quirks(), failure()).is_err());
}

#[tokio::test]
async fn a_reasoning_model_takes_no_temperature() {
    let complaint = "Unsupported value: 'temperature' does not support 0.5 with this model.";
    assert_adapts(400, complaint, |it| it.get("temperature").is_none()).await;
}

fn request_to(url: &str, name: &str) -> Value {
    let config = toml::from_str(&format!("url = '{url}'\nname = '{name}'")).unwrap();
    let prompt = Prompt { system: "s".into(), ..Prompt::default() };
    json!(Request::new(&Settings::new(&config, String::new()), Quirks::default(), &prompt))
}

#[test]
fn openrouter_is_asked_to_cache_claude_and_qwen() {
    let request = |name| request_to("https://openrouter.ai/api/v1", name);
    let mark = json!({"type": "ephemeral"});
    assert_eq!(request("anthropic/claude-sonnet-5-6")["cache_control"], mark);
    assert_eq!(request("qwen/qwen3-max")["messages"][0]["content"][0]["cache_control"], mark);
    for plain in [request("openai/gpt-5.6"), request_to("http://127.0.0.1:1234/v1", "qwen/qwen3")] {
        assert!(!plain.to_string().contains("cache_control"));
    }
}

#[test]
fn only_openai_is_told_to_store_nothing() {
    assert_eq!(request_to("https://api.openai.com/v1", "m")["store"], false);
    assert_eq!(request_to("https://api.mistral.ai/v1", "m").get("store"), None);
}

#[test]
fn gemini_counts_thinking_only_in_the_total() {
    let usage =
        json!({"usage": {"prompt_tokens": 20, "completion_tokens": 10, "total_tokens": 530}});
    let body = format!("{}data: {usage}\n\n", events(&[], Some("stop")));
    assert_eq!(parse(&body).unwrap().usage.unwrap().output, 510);
}

#[test]
fn mistral_thinks_in_parts_of_the_content() {
    let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "x"}]});
    let deltas = [json!({"content": [thinking, {"type": "text", "text": "y"}]})];
    assert_eq!(parse(&events(&deltas, Some("stop"))).unwrap().text, "y");
}

#[test]
fn openrouter_sends_signed_reasoning_in_pieces() {
    let text = |text: &str, signature: Option<&str>| json!({"type": "reasoning.text", "index": 0, "text": text, "signature": signature});
    let sealed = json!({"type": "reasoning.encrypted", "index": 0, "data": "d"});
    let pieces =
        [text("a", None), text("b", None), text("", Some("s")), text("c", None), sealed.clone()];
    let mut deltas = pieces.map(|piece| json!({"reasoning_details": [piece]})).to_vec();
    deltas.extend([json!({"reasoning_details": []}), call(Some(0), None, Some("a"), json!("{}"))]);
    let kept = parse(&events(&deltas, Some("tool_calls"))).unwrap().opaque.unwrap().fields;
    assert_eq!(kept["reasoning_details"], json!([text("ab", Some("s")), text("c", None), sealed]));
}

#[test]
fn deepseek_counts_the_cache_under_its_own_name() {
    let usage = json!({"usage": {"prompt_tokens": 9, "prompt_cache_hit_tokens": 4}});
    let body = format!("{}data: {usage}\n\n", events(&[], Some("stop")));
    assert_eq!(parse(&body).unwrap().usage.unwrap().cached, 4);
}

#[test]
fn deepseek_and_gemini_report_failures_as_finish_reasons() {
    for reason in ["insufficient_system_resource", "function_call_filter: MALFORMED_FUNCTION_CALL"]
    {
        assert!(matches!(parse(&events(&[], Some(reason))), Err(ModelError::Transient { .. })));
    }
}

#[test]
fn vllm_sends_an_error_as_the_chunk_itself() {
    let error = json!({"object": "error", "code": 400, "message": "maximum context length is 8"});
    assert!(matches!(parse(&format!("data: {error}\n\n")), Err(ModelError::Overflow(_))));
}

#[test]
fn ollama_thinks_in_its_own_field_and_ends_calls_with_stop() {
    let deltas = [
        json!({"content": "", "reasoning": "x"}),
        call(Some(0), Some("c"), Some("a"), json!("{}")),
    ];
    let got = parse(&events(&deltas, Some("stop"))).unwrap();
    assert_eq!((&*got.text, got.calls.len()), ("", 1));
}
