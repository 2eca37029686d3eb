//! Tests of what the wire formats share, and checks that each runs on its own reader.

use std::time::Duration;

use axum::Router;
use futures_util::stream::iter;
use futures_util::{FutureExt, StreamExt};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tokio_util::bytes::Bytes;

use super::{Advice, Failure, Reader, stream};
use crate::backend::{Completion, Hint, ModelError};
use crate::context::{Image, Message, Prompt, ToolSpec};

pub const KEY: &str = "sk-very-secret";
pub const ORIGIN: &str = "m at home";

/// Returns the base URL.
pub async fn serve(routes: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    tokio::spawn(async move { axum::serve(listener, routes).await });
    url
}

pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 128, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Also checks that progress is the text as it grows, and nothing else.
pub fn parse<R: Reader>(body: impl AsRef<[u8]>, piece: usize) -> Result<Completion, ModelError> {
    let pieces = body.as_ref().chunks(piece).map(|piece| Ok(Bytes::copy_from_slice(piece)));
    let mut shown = String::new();
    let mut progress = |text: &str| {
        assert!(text.len() > shown.len() && text.starts_with(&shown));
        shown = text.to_owned();
    };
    let answer =
        stream::read::<R>(iter(pieces), Duration::MAX, &mut progress).now_or_never().unwrap();
    let completion = answer.and_then(|it| it.finish(ORIGIN)).map_err(|it| it.explain(&[KEY]))?;
    assert_eq!(completion.text, shown);
    Ok(completion)
}

/// How many bytes of `head` and then `repeated` without end are read before they are refused.
pub fn bytes_until_refused<R: Reader>(head: &str, repeated: &str) -> usize {
    let [head, repeated] = [head, repeated].map(|it| Bytes::copy_from_slice(it.as_bytes()));
    let mut read = 0;
    let body = iter(std::iter::once(head).chain(std::iter::repeat(repeated)));
    let body = body.inspect(|bytes| read += bytes.len()).map(Ok);
    let outcome = stream::read::<R>(body, Duration::MAX, &mut |_| ()).now_or_never().unwrap();
    assert!(matches!(outcome, Err(Failure::TooLarge)));
    read
}

pub fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

/// Small changes to a sound stream: where, how many bytes go, and what comes in their place.
pub fn damage() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, &'static [u8])>> {
    let junk: Vec<&[u8]> =
        vec![b"", b"\"", b"{", b"]", b"null", b"-1", b"1e999", b"\n", b"\n\n", b"\r", b"\xFF"];
    prop::collection::vec(
        (any::<prop::sample::Index>(), 0..9_usize, prop::sample::select(junk)),
        1..4,
    )
}

pub fn damaged(body: String, damage: &[(prop::sample::Index, usize, &[u8])]) -> Vec<u8> {
    damage.iter().fold(body.into_bytes(), |body, (at, gone, junk)| {
        let (before, after) = body.split_at(at.index(body.len()));
        [before, junk, after.get(*gone..).unwrap_or_default()].concat()
    })
}

/// The pieces of a text.
pub fn words() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("(\\PC|\n|\"|data: |\\[DONE\\]){0,6}", 0..6)
}

/// Names, and arguments cut into pieces.
pub fn calls() -> impl Strategy<Value = Vec<(String, Vec<String>)>> {
    let call = ("[a-c]{1,2}", "(\\PC|[{}\"]){0,9}", 1..9_usize).prop_map(|(name, text, size)| {
        let chars: Vec<_> = json!({"a": {"b": text}}).to_string().chars().collect();
        (name, chars.chunks(size).map(String::from_iter).collect())
    });
    prop::collection::vec(call, 0..4)
}

pub fn assert_holds(got: &Completion, words: &[String], calls: &[(String, Vec<String>)]) {
    assert_eq!(got.text, words.concat());
    let whole: Vec<_> = calls.iter().map(|(name, pieces)| (name, pieces.concat())).collect();
    assert_eq!(Vec::from_iter(got.calls.iter().map(|it| (&it.name, it.arguments.clone()))), whole);
}

fn refused(status: u16, error: Value) -> Failure {
    Failure::Refused {
        status: Some(status),
        body: json!({"error": error}).to_string(),
        advice: Advice::default(),
    }
}

#[test]
fn each_servers_overflow_is_recognised() {
    for words in [
        "Your input exceeds the context window of this model",
        "This model's maximum context length is 8192 tokens",
        "prompt is too long: 210000 tokens > 200000 maximum",
        "input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000",
        "prompt too long; exceeded max context length by 12 tokens",
        "request (9000 tokens) exceeds the available context size (8192 tokens)",
        "The input token count (9) exceeds the maximum number of tokens allowed (8)",
        "Prompt contains 40000 tokens, too large for model with 32768 maximum context length",
    ] {
        let failure = refused(400, json!({"message": words}));
        assert!(!failure.may_concern_images(), "{words}");
        assert!(matches!(failure.explain(&[]), ModelError::Overflow(_)), "{words}");
    }
    assert!(matches!(refused(413, json!("")).explain(&[]), ModelError::Overflow(_)));
}

#[test]
fn a_model_without_vision_is_told_from_a_bad_picture() {
    let images = vec![Image { media_type: "image/png", bytes: [1].into() }];
    let messages = vec![Message::User { text: "".into(), images }];
    let prompt = Prompt { messages, ..Prompt::default() };
    let fault = |status, words| {
        let failure = refused(status, json!({"message": words}));
        (failure.hint(&prompt), failure.may_concern_images())
    };
    for (status, words) in [
        (400, "this model does not support image input"),
        (400, "qwen3 is not a multimodal model"),
        (500, "image input is not supported - hint: you may need to provide the mmproj"),
        (404, "No endpoints found that support image input"),
        (400, "messages[1]: unknown variant `image_url`, expected `text`"),
    ] {
        assert_eq!(fault(status, words).0, Some(Hint::NoImages), "{words}");
    }
    for (status, words) in
        [(400, "Could not process image"), (500, "Failed to load image"), (413, "")]
    {
        assert_eq!(fault(status, words), (None, true), "{words}");
    }
    for status in [401, 429, 503] {
        assert_eq!(fault(status, "too many images"), (None, false));
    }
}

#[test]
fn openrouter_is_quoted_for_what_its_provider_said() {
    let error = json!({"message": "Provider returned error", "metadata": {"raw": "bad schema"}});
    assert!(refused(400, error).explain(&[]).to_string().contains("(bad schema)"));
}

#[test]
fn a_400_is_blamed_on_a_message_only_if_it_has_a_filters_mark() {
    let blame = |status, words| refused(status, json!({"message": words})).explain(&[]);
    for (status, words) in [
        (400, "You have reached your specified workspace API usage limits."),
        (429, "enforced_spend_limit_reached"),
        (400, "\"auto\" tool choice requires --enable-auto-tool-choice to be set"),
    ] {
        assert!(matches!(blame(status, words), ModelError::Permanent(_)), "{words}");
    }
    assert!(matches!(blame(400, "Content Exists Risk"), ModelError::Refused(_)));
    assert!(matches!(blame(403, "Your input was flagged"), ModelError::Refused(_)));
    assert!(matches!(blame(400, "Invalid schema for function 'a'"), ModelError::Rejected(_)));
}

#[test]
fn a_limit_on_tools_is_read_from_the_complaint() {
    let spec = ToolSpec { name: "a".into(), description: String::new(), schema: json!({}).into() };
    let prompt = Prompt { tools: vec![spec.into(); 300], ..Prompt::default() };
    for words in [
        "Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length 300 instead.",
        "'tools' : maximum number of items is 128",
        "Maximum tools limit reached. You have provided 300 tools but the maximum is 128.",
    ] {
        let hint = refused(400, json!({"message": words})).hint(&prompt);
        assert_eq!(hint, Some(Hint::MostTools(128)), "{words}");
    }
}
