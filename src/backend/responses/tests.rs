use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::backend::Usage;
use crate::backend::http::tests::{self as shared, ORIGIN};
use crate::context::{Image, Message, ToolSpec};

fn events(events: &[Value]) -> String {
    let line = |it: &Value| format!("event: {}\ndata: {it}\n\n", it["type"].as_str().unwrap());
    events.iter().map(line).collect()
}

fn parse(all: &[Value]) -> Result<Completion, ModelError> {
    shared::parse::<Answer>(events(all), 64)
}

fn delta(text: &str) -> Value {
    json!({"type": "response.output_text.delta", "delta": text})
}

fn done(item: Value) -> Value {
    json!({"type": "response.output_item.done", "item": item})
}

fn message(text: &str, phase: &str) -> Value {
    let content = [json!({"type": "output_text", "text": text})];
    json!({"type": "message", "role": "assistant", "content": content, "phase": phase})
}

fn call(name: &str, arguments: &str) -> Value {
    json!({"type": "function_call", "call_id": "call_1", "name": name, "arguments": arguments})
}

fn end(status: &str, mut response: Value) -> Value {
    response["status"] = status.into();
    json!({"type": format!("response.{status}"), "response": response})
}

fn request(origin: &str, reasoning: Reasoning, prompt: &Prompt) -> Value {
    let config = toml::from_str("name = 'm'\nreasoning_effort = 'low'\nmax_tokens = 99").unwrap();
    json!(Request::new(
        &Settings::new(&config, origin.into()),
        Quirks::default(),
        reasoning,
        prompt
    ))
}

#[test]
fn a_request_has_the_shape_that_the_api_demands() {
    let spec = ToolSpec { name: "a".into(), description: "d".into(), schema: json!({}).into() };
    let images = vec![Image { media_type: "image/png", bytes: b"abc".as_slice().into() }];
    let messages = vec![
        Message::User { text: "look".into(), images },
        Message::Tool { call_id: "i".into(), text: "seen".into(), failed: false },
    ];
    let prompt =
        Prompt { tools: vec![spec.into()], system: "s".into(), messages, ..Prompt::default() };
    let expected = json!({
        "model": "m",
        "store": false,
        "stream": true,
        "include": ["reasoning.encrypted_content"],
        "max_output_tokens": 99,
        "reasoning": {"effort": "low"},
        "tools": [{"type": "function", "name": "a", "description": "d", "parameters": {}, "strict": false}],
        "instructions": "s",
        "input": [
            {"type": "message", "role": "user", "content": [
                {"type": "input_text", "text": "look"},
                {"type": "input_image", "image_url": "data:image/png;base64,YWJj", "detail": "auto"},
            ]},
            {"type": "function_call_output", "call_id": "i", "output": "seen"},
        ],
    });
    assert_eq!(request(ORIGIN, Reasoning::SentBack, &prompt), expected);
}

#[test]
fn reasoning_and_phase_go_back_in_order_and_only_to_their_origin() {
    let sealed =
        |id| json!({"type": "reasoning", "id": id, "summary": [], "encrypted_content": "x"});
    let unsealed = json!({"type": "reasoning", "id": "rs_0", "summary": []});
    let items = [
        unsealed,
        sealed("rs_1"),
        message("On it.", "commentary"),
        call("a", "{}"),
        sealed("rs_2"),
        call("b", "{}"),
    ];
    let all = [items.map(done).as_slice(), &[end("completed", json!({}))]].concat();
    let Completion { text, calls, opaque, .. } = parse(&all).unwrap();
    let prompt = Prompt {
        messages: vec![Message::Assistant { text: text.into(), calls, opaque }],
        ..Prompt::default()
    };
    let sent = |origin, reasoning| {
        let input = request(origin, reasoning, &prompt)["input"].take();
        let label = |item: &Value| {
            ["id", "name", "phase", "role"]
                .iter()
                .find_map(|it| item[it].as_str())
                .unwrap()
                .to_owned()
        };
        input.as_array().unwrap().iter().map(label).collect::<Vec<_>>()
    };
    assert_eq!(sent(ORIGIN, Reasoning::SentBack), ["rs_1", "commentary", "a", "rs_2", "b"]);
    assert_eq!(sent(ORIGIN, Reasoning::LeftOut), ["commentary", "a", "b"]);
    assert_eq!(sent("other", Reasoning::SentBack), ["assistant", "a", "b"]);
}

#[test]
fn messages_are_taken_once_and_kept_apart() {
    let output = [message("I will look.", "commentary"), message("It is empty.", "final_answer")];
    let usage = json!({"input_tokens": 9, "input_tokens_details": {"cached_tokens": 4}, "output_tokens": 2});
    let last = end("completed", json!({"output": output, "usage": usage}));
    let streamed =
        parse(&[delta("I will "), delta("look."), done(output[0].clone()), last.clone()]);
    let whole = shared::parse::<Answer>(last["response"].to_string(), 64);
    for got in [streamed.unwrap(), whole.unwrap()] {
        assert_eq!(got.text, "I will look.\n\nIt is empty.");
        assert_eq!(got.usage, Some(Usage { input: 9, cached: 4, output: 2 }));
    }
}

#[test]
fn the_ending_decides_what_becomes_of_a_call() {
    let ended = |last| parse(&[delta("So"), done(call("a", "{}")), last]);
    let incomplete = |reason| end("incomplete", json!({"incomplete_details": {"reason": reason}}));
    let cut = ended(incomplete("max_output_tokens")).unwrap();
    assert!(cut.cut_short && cut.calls.is_empty());
    assert!(matches!(ended(incomplete("content_filter")), Err(ModelError::Refused(_))));
    let failed = |code| end("failed", json!({"error": {"code": code, "message": "no"}}));
    assert!(matches!(ended(failed("server_error")), Err(ModelError::Transient { .. })));
    assert!(matches!(ended(failed("context_length_exceeded")), Err(ModelError::Overflow(_))));
    assert!(matches!(ended(delta(" then")), Err(ModelError::Transient { .. })));
}

#[test]
fn what_is_past_a_limit_is_refused_early() {
    let refused = |event| shared::bytes_until_refused::<Answer>("", &events(&[event]));
    assert!(refused(delta(&"x".repeat(1 << 16))) < 2 << 20);
    assert!(refused(done(call("a", "{}"))) < 1 << 16);
}

fn stream(words: &[String], calls: &[(String, Vec<String>)]) -> String {
    let words = words.iter().map(|it| delta(it));
    let calls = calls.iter().map(|(name, pieces)| done(call(name, &pieces.concat())));
    events(&words.chain(calls).chain([end("completed", json!({}))]).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(shared::seeded())]

    #[test]
    fn a_stream_that_is_cut_is_whole_or_fails(words in shared::words(), calls in shared::calls(), at in any::<prop::sample::Index>(), piece in 1..200_usize) {
        let body = stream(&words, &calls).into_bytes();
        shared::assert_holds(&shared::parse::<Answer>(&body, piece).unwrap(), &words, &calls);
        match shared::parse::<Answer>(&body[..at.index(body.len())], piece) {
            Ok(got) => shared::assert_holds(&got, &words, &calls),
            Err(error) => prop_assert!(matches!(error, ModelError::Transient { .. }), "{}", error),
        }
    }
}
