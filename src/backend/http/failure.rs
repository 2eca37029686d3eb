//! What went wrong, whether to try again, and what the operator can do.

use std::time::Duration;

use serde_json::Value;

use crate::backend::{ImageFault, ModelError};
use crate::chat::text::shorten;
use crate::net;

const QUOTED_CHARS: usize = 300;

/// There is no common code for an overflow, so each family of servers is known by its words.
const OVERFLOW_WORDS: &[&str] = &[
    "context_length_exceeded",
    "exceed context limit",
    "exceed_context_size",
    "exceeds the available context size",
    "exceeds the context window",
    "exceeds the maximum number of tokens",
    "greater than the context length",
    "input token count",
    "longer than the maximum model length",
    "maximum context length",
    "maximum prompt length",
    "prompt is too long",
    "prompt too long",
    "reduce the length of the messages",
];

/// How servers say that a model has no eyes, as against that one picture is bad.
const BLIND_WORDS: &[&str] = &[
    "at most 0 image",
    "image input is not enabled",
    "image input is not supported",
    "image_url is only supported",
    "missing data required for image input",
    "not a multimodal model",
    "not support images",
    "not support multimodal",
    "not support vision",
    "support image input",
    "unknown variant `image_url`",
];

const SET_UP_WORDS: &[&str] = &[
    "api key",
    "credit balance",
    "insufficient_quota",
    "model_not_found",
    "not support",
    "unsupported",
    "valid model",
];

/// The status that an error within an answer would have had, by its `type`.
const ERROR_TYPES: &[(&str, u16)] = &[
    ("invalid_request_error", 400),
    ("authentication_error", 401),
    ("billing_error", 402),
    ("permission_error", 403),
    ("not_found_error", 404),
    ("request_too_large", 413),
    ("rate_limit_error", 429),
];

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot set up HTTPS for the model ({0}); check the system's certificates")]
    NoClient(String),
    #[error("cannot reach the model's server ({0}); check that it runs and that `url` is right")]
    Unreachable(String),
    #[error("the model's server was silent for too long; if it is only slow, raise `timeout`")]
    Silent,
    #[error("the model's answer broke off ({0}); see its server's log")]
    Broken(String),
    #[error(
        "the model's answer cannot be read ({0}); check `api`, and `url`, which often ends in /v1"
    )]
    Malformed(String),
    #[error("the model's answer is too large; set `max_tokens`")]
    TooLarge,
    #[error("the provider's content filter withheld the answer; reword the request")]
    Filtered,
    /// `status` is `None` for an error that came within an answer and gave none.
    #[error("the model's server refused")]
    Refused { status: Option<u16>, body: String, retry_after: Option<Duration> },
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        if error.is_connect() {
            Self::Unreachable(net::describe(error))
        } else if error.is_timeout() {
            Self::Silent
        } else {
            Self::Broken(net::describe(error))
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        let kind = if error.is_eof() { Self::Broken } else { Self::Malformed };
        kind(error.to_string())
    }
}

impl Failure {
    /// An `error` field that came after HTTP 200.
    pub fn within_answer(error: &Value) -> Self {
        let error = error.get("error").unwrap_or(error);
        let by_type = ERROR_TYPES.iter().find(|(name, _)| error["type"] == *name);
        let status = ["code", "status"].iter().find_map(|field| {
            let code = &error[field];
            let code = code.as_u64().or_else(|| code.as_str()?.parse().ok())?;
            u16::try_from(code).ok().filter(|code| (400..600).contains(code))
        });
        let status = status.or(by_type.map(|(_, status)| *status));
        Self::Refused { status, body: error.to_string(), retry_after: None }
    }

    /// Whether the server found fault with the request itself, in all of these lower-case words.
    /// llama.cpp does that with a 500, and OpenRouter with a 404.
    pub fn complains_of(&self, words: &[&str]) -> bool {
        let Self::Refused { status: None | Some(400 | 404 | 422 | 500), body, .. } = self else {
            return false;
        };
        let body = body.to_lowercase();
        words.iter().all(|word| body.contains(word))
    }

    /// What this says of the request's images, supposing that it had some.
    pub(in crate::backend) fn image_fault(&self) -> Option<ImageFault> {
        let mentions = |any: &[&str]| any.iter().any(|words| self.complains_of(&[words]));
        if mentions(BLIND_WORDS) {
            return Some(ImageFault::NoneTaken);
        }
        let rejected = matches!(self, Self::Refused { status: Some(400 | 413 | 415 | 422), .. });
        let suspect = (rejected || mentions(&["image"])) && !mentions(OVERFLOW_WORDS);
        suspect.then_some(ImageFault::TheseRefused)
    }

    /// Servers quote the key in their complaints, so it is struck out of all that they say.
    pub fn explain(self, key: Option<&str>) -> ModelError {
        let quote = |text: &str| {
            let text = match key {
                Some(key) if !key.is_empty() => &text.replace(key, "[key]"),
                _ => text,
            };
            let words = text.split(|c: char| c.is_whitespace() || c.is_control());
            let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
            shorten(&line, QUOTED_CHARS).into_owned()
        };
        match self {
            Self::Refused { status, ref body, retry_after } => {
                let said = quote(&message_in(body));
                let body = body.to_lowercase();
                let too_long = OVERFLOW_WORDS.iter().any(|words| body.contains(words));
                if status == Some(413) || (too_long && status != Some(429)) {
                    return ModelError::Overflow(said);
                }
                let (transient, remedy) = judge(status, &body);
                let code = status.map(|status| format!(" with HTTP {status}")).unwrap_or_default();
                let reason = format!("{self}{code} ({said}); {remedy}");
                if transient {
                    ModelError::Transient { reason, retry_after }
                } else if blames_the_prompt(status, &body) {
                    ModelError::Refused(reason)
                } else {
                    ModelError::Permanent(reason)
                }
            }
            Self::Malformed(why) => ModelError::Permanent(Self::Malformed(quote(&why)).to_string()),
            Self::Unreachable(_) | Self::Silent | Self::Broken(_) => {
                ModelError::transient(self.to_string())
            }
            Self::Filtered => ModelError::Refused(self.to_string()),
            Self::NoClient(_) | Self::TooLarge => ModelError::Permanent(self.to_string()),
        }
    }
}

/// As against the operator's set-up or account, which some servers also fault with a 400.
fn blames_the_prompt(status: Option<u16>, body: &str) -> bool {
    let mentions = |any: &[&str]| any.iter().any(|words| body.contains(words));
    mentions(&["content_filter", "content_policy", "moderation", "flagged"])
        || (matches!(status, Some(400 | 422 | 451)) && !mentions(SET_UP_WORDS))
}

/// Whether another attempt may succeed, and the remedy.
fn judge(status: Option<u16>, body: &str) -> (bool, &'static str) {
    if status == Some(402)
        || ["insufficient_quota", "credit balance"].iter().any(|it| body.contains(it))
    {
        return (false, "check the account's credit");
    }
    match status {
        Some(300..=399) => (false, "set `url` to the address that it redirects to"),
        Some(401 | 403) => (false, "check the key in the variable that `key_env` names"),
        Some(404 | 405) => (false, "check the model's `name`, and `url`, which often ends in /v1"),
        Some(429) => (true, "wait, or raise the account's rate limit"),
        Some(408 | 409 | 500..) | None => (true, "try later, or see the server's log"),
        Some(_) => (false, "check the model's settings, and that it can call tools"),
    }
}

fn message_in(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // OpenRouter's own message says only that its provider failed.
    let places = [
        "/error/metadata/raw",
        "/error/message",
        "/0/error/message",
        "/error",
        "/message",
        "/detail",
        "",
    ];
    let message = places.iter().find_map(|place| json.pointer(place)?.as_str());
    message.unwrap_or(if body.trim().is_empty() { "no reason given" } else { body }).to_owned()
}
