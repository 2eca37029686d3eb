//! What some servers demand and others refuse. Each is learnt from the server's own complaint,
//! since a proxy hides who is behind it.

use url::Url;

use crate::backend::http::Failure;

#[derive(Clone, Copy, Debug)]
pub enum Quirk {
    /// OpenAI's reasoning models refuse `max_tokens`, which is all that most others know.
    NewerCapField,
    NoStreamOptions,
    NoAnswerSchema,
    /// Mistral wants the model to speak between a tool's result and the next user.
    AnswerAfterTools,
    /// DeepSeek wants `reasoning_content` even in turns that have none.
    ReasoningInEveryTurn,
    /// Gemini wants a signature even on calls that it did not make.
    SignatureOnEveryCall,
}

/// A complaint must hold all the words of a row.
const COMPLAINTS: &[(Quirk, &[&str])] = &[
    (Quirk::NewerCapField, &["unsupported", "max_completion_tokens"]),
    (Quirk::NoStreamOptions, &["stream_options"]),
    (Quirk::NoAnswerSchema, &["response_format"]),
    (Quirk::NoAnswerSchema, &["json_schema"]),
    (Quirk::AnswerAfterTools, &["role 'user' after role 'tool'"]),
    (Quirk::AnswerAfterTools, &["roles must alternate"]),
    (Quirk::ReasoningInEveryTurn, &["reasoning_content", "passed back"]),
    (Quirk::ReasoningInEveryTurn, &["reasoning_content", "missing"]),
    (Quirk::SignatureOnEveryCall, &["thought_signature", "missing"]),
];

#[derive(Clone, Copy, Default)]
pub struct Quirks(u8);

impl Quirks {
    pub fn known_of(url: &Url) -> Self {
        let mut quirks = Self::default();
        if url
            .host_str()
            .is_some_and(|it| it == "api.openai.com" || it.ends_with(".openai.azure.com"))
        {
            quirks.add(Quirk::NewerCapField);
        }
        quirks
    }

    pub fn has(self, quirk: Quirk) -> bool {
        self.0 & (1 << quirk as u8) != 0
    }

    pub fn add(&mut self, quirk: Quirk) {
        self.0 |= 1 << quirk as u8;
    }

    /// One that these lack, and that `failure` asks for.
    pub fn missing_for(self, failure: &Failure) -> Option<Quirk> {
        let lacking = COMPLAINTS.iter().filter(|(quirk, _)| !self.has(*quirk));
        lacking.filter(|(_, words)| failure.complains_of(words)).map(|(quirk, _)| *quirk).next()
    }
}
