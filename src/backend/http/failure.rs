//! What went wrong, whether to try again, and what the operator can do.

use std::time::Duration;

use serde_json::Value;

use super::complaints::{
    BLIND_WORDS, CREDIT_WORDS, FILTER_WORDS, KEY_REMEDY, NAME_REMEDY, OVERFLOW_WORDS,
    SET_UP_FAULTS, TOO_MANY_TOOLS,
};
use crate::backend::{Hint, ModelError};
use crate::chat::text::shorten;
use crate::context::Prompt;
use crate::net;

const QUOTED_CHARS: usize = 300;

/// The status that an error within an answer would have had, by its `type`.
const ERROR_TYPES: &[(&str, u16)] = &[
    ("invalid_request_error", 400),
    ("authentication_error", 401),
    ("billing_error", 402),
    ("permission_error", 403),
    ("not_found_error", 404),
    ("request_too_large", 413),
    ("rate_limit_error", 429),
    ("invalid_prompt", 400),
    ("invalid_image", 400),
];

/// Why a request to a model's server failed.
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
    #[error("the provider's content filter withheld the answer")]
    Filtered,
    /// `status` is `None` for an error that came within an answer and gave none.
    #[error("the model's server refused")]
    Refused { status: Option<u16>, body: String, advice: Advice },
}

/// What a server's headers say about another attempt.
#[derive(Clone, Copy, Debug, Default)]
pub struct Advice {
    pub retry: Option<bool>,
    pub after: Option<Duration>,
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
        let by_type =
            ERROR_TYPES.iter().find(|(name, _)| error["type"] == *name || error["code"] == *name);
        let status = ["code", "status"].iter().find_map(|field| {
            let code = &error[field];
            let code = code.as_u64().or_else(|| code.as_str()?.parse().ok())?;
            u16::try_from(code).ok().filter(|code| (400..600).contains(code))
        });
        let status = status.or(by_type.map(|(_, status)| *status));
        Self::Refused { status, body: error.to_string(), advice: Advice::default() }
    }

    /// Whether the server found fault with the request itself, in all of these lower-case words.
    /// llama.cpp does that with a 500, and OpenRouter with a 402 or a 404.
    pub fn complains_of(&self, words: &[&str]) -> bool {
        let Self::Refused { status: None | Some(400 | 402 | 404 | 422 | 500), body, .. } = self
        else {
            return false;
        };
        let body = body.to_lowercase();
        words.iter().all(|word| body.contains(word))
    }

    fn mentions(&self, any: &[&str]) -> bool {
        any.iter().any(|words| self.complains_of(&[words]))
    }

    /// What in `prompt` the complaint points to.
    pub(in crate::backend) fn hint(&self, prompt: &Prompt) -> Option<Hint> {
        if prompt.has_images() && self.mentions(BLIND_WORDS) {
            return Some(Hint::NoImages);
        }
        let Self::Refused { body, .. } = self else { return None };
        if !TOO_MANY_TOOLS.iter().any(|words| self.complains_of(words)) {
            return None;
        }
        // The complaint gives the limit, and often the count that broke it.
        let message = message_in(body);
        let numbers = message.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        numbers.filter(|count| (1..prompt.tools.len()).contains(count)).max().map(Hint::MostTools)
    }

    /// Whether a picture may be at fault, where the status alone would say something else.
    pub(in crate::backend) fn may_concern_images(&self) -> bool {
        let too_large = matches!(self, Self::Refused { status: Some(413), .. });
        too_large || (self.mentions(&["image"]) && !self.mentions(OVERFLOW_WORDS))
    }

    /// Servers quote the key in their complaints, so `secrets` are struck out of all that they say.
    pub fn explain(self, secrets: &[&str]) -> ModelError {
        let quote = |text: &str| {
            let secrets = secrets.iter().filter(|secret| !secret.is_empty());
            let text = secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[key]"));
            let words = text.split(|c: char| c.is_whitespace() || c.is_control());
            let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
            shorten(&line, QUOTED_CHARS).into_owned()
        };
        match self {
            Self::Refused { status, ref body, advice } => {
                let said = quote(&message_in(body));
                let body = body.to_lowercase();
                let too_long = OVERFLOW_WORDS.iter().any(|words| body.contains(words));
                if status == Some(413) || (too_long && status != Some(429)) {
                    return ModelError::Overflow(said);
                }
                let (blame, remedy) = judge(status, &body);
                let code = status.map(|status| format!(" with HTTP {status}")).unwrap_or_default();
                let reason = format!("{self}{code} ({said}); {remedy}");
                match (blame, advice.retry) {
                    (_, Some(true)) | (Blame::Outage, None) => {
                        ModelError::Transient { reason, retry_after: advice.after }
                    }
                    (Blame::Outage | Blame::SetUp, _) => ModelError::Permanent(reason),
                    (Blame::Filter, _) => ModelError::Refused(reason),
                    (Blame::Unknown, _) => ModelError::Rejected(reason),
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

/// What a refusal is put down to.
enum Blame {
    Outage,
    SetUp,
    Filter,
    Unknown,
}

/// The blame and the remedy. A 400 seldom means that a member's words were at fault.
fn judge(status: Option<u16>, body: &str) -> (Blame, &'static str) {
    let mentions = |any: &[&str]| any.iter().any(|words| body.contains(words));
    let known_fault = SET_UP_FAULTS.iter().find(|(words, _)| body.contains(words));
    match (status, known_fault) {
        _ if status == Some(402) || mentions(CREDIT_WORDS) => {
            (Blame::SetUp, "check the account's credit and spending limit")
        }
        (Some(400 | 422 | 500), Some((_, remedy))) => (Blame::SetUp, remedy),
        (None | Some(400 | 403 | 422 | 451), _) if mentions(FILTER_WORDS) => {
            (Blame::Filter, "this is the provider's content filter")
        }
        (Some(300..=399), _) => (Blame::SetUp, "set `url` to the address that it redirects to"),
        (Some(401 | 403), _) => (Blame::SetUp, KEY_REMEDY),
        (Some(404 | 405), _) => (Blame::SetUp, NAME_REMEDY),
        (Some(429), _) => (Blame::Outage, "wait, or raise the account's rate limit"),
        // llama.cpp cannot turn some tool's schema into a grammar.
        (Some(500), _) if mentions(&["schema", "grammar"]) => {
            (Blame::Unknown, "see the server's log")
        }
        (Some(408 | 409 | 500..) | None, _) => {
            (Blame::Outage, "try later, or see the server's log")
        }
        (Some(_), _) => (Blame::Unknown, "check the model's settings, and that it can call tools"),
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
