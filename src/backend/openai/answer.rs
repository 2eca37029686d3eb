//! Chunks put together into one answer. Every field is optional, since dialects differ.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::reasoning::{DETAILS, keep};
use crate::backend::calls::mint_call;
use crate::backend::http::{Failure, MOST_CALLS, Reader, ResponseLimits};
use crate::backend::{Completion, Progress, Usage};
use crate::context::Opaque;

/// The opaque field that holds each call's `extra_content`, by our id for the call.
pub const CALL_EXTRAS: &str = "call_extras";

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<WireUsage>,
    error: Option<Value>,
    /// `"error"` where the chunk itself is one, as from vLLM.
    object: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Delta>,
    message: Option<Delta>,
    finish_reason: Option<String>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Delta {
    /// A string, or a list of parts.
    content: Option<Value>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallDelta>>,
    reasoning_content: Option<Value>,
    reasoning: Option<Value>,
    reasoning_text: Option<Value>,
    reasoning_details: Option<Value>,
    extra_content: Option<Value>,
}

#[derive(Deserialize)]
struct CallDelta {
    index: Option<i64>,
    id: Option<String>,
    function: Option<FunctionDelta>,
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
struct FunctionDelta {
    name: Option<String>,
    /// A piece of JSON text, or the whole object.
    arguments: Option<Value>,
}

#[derive(Deserialize)]
struct WireUsage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    /// Gemini counts thinking only here.
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<PromptDetails>,
    /// DeepSeek's name for the cached tokens.
    prompt_cache_hit_tokens: Option<u64>,
}

#[derive(Deserialize)]
struct PromptDetails {
    cached_tokens: Option<u64>,
}

#[derive(Default)]
struct Call {
    index: Option<i64>,
    id: Option<String>,
    name: String,
    arguments: String,
    extra: Option<Value>,
}

impl Call {
    fn is_whole(&self) -> bool {
        self.arguments.trim_end().ends_with('}')
            && serde_json::from_str::<IgnoredAny>(&self.arguments).is_ok()
    }
}

/// An answer, as far as it has been streamed.
#[derive(Default)]
pub struct Answer {
    text: String,
    calls: Vec<Call>,
    opaque: Map<String, Value>,
    usage: Option<Usage>,
    finish_reason: Option<String>,
    limits: ResponseLimits,
}

impl Reader for Answer {
    fn is_finished(&self) -> bool {
        self.finish_reason.is_some()
    }

    fn take(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure> {
        let chunk: Chunk = serde_json::from_str(json)?;
        if chunk.object.is_some_and(|kind| kind == "error") {
            return Err(Failure::within_answer(&serde_json::from_str(json)?));
        }
        if let Some(error) = &chunk.error {
            return Err(Failure::within_answer(error));
        }
        if let Some(usage) = chunk.usage
            && let Some(input) = usage.prompt_tokens
        {
            let cached = usage.prompt_tokens_details.and_then(|it| it.cached_tokens);
            let cached = cached.or(usage.prompt_cache_hit_tokens).unwrap_or(0);
            let beyond_input = usage.total_tokens.unwrap_or(0).saturating_sub(input);
            let output = usage.completion_tokens.unwrap_or(0).max(beyond_input);
            self.usage = Some(Usage { input, cached, output });
        }
        let Some(choice) = chunk.choices.into_iter().flatten().next() else { return Ok(()) };
        if let Some(error) = &choice.error {
            return Err(Failure::within_answer(error));
        }
        if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason);
        }
        // A `message` after deltas only repeats them.
        let untouched = self.text.is_empty() && self.calls.is_empty();
        match choice.delta.or(choice.message.filter(|_| untouched)) {
            Some(delta) => self.take_delta(delta, progress),
            None => Ok(()),
        }
    }

    /// Some servers give no finish reason. Without one, a call counts only if it is whole.
    fn take_done(&mut self) {
        let has_answer = !self.text.is_empty() || !self.calls.is_empty();
        if has_answer && self.calls.iter().all(Call::is_whole) {
            self.finish_reason.get_or_insert_with(|| "stop".into());
        }
    }

    /// That it parses shows that it is whole.
    fn take_whole(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure> {
        self.take(json, progress)?;
        if !self.is_finished() && self.text.is_empty() && self.calls.is_empty() {
            return Err(Failure::Malformed(json.into()));
        }
        self.finish_reason.get_or_insert_with(|| "stop".into());
        Ok(())
    }

    fn finish(self, origin: &str) -> Result<Completion, Failure> {
        let Self { text, calls, opaque: mut fields, usage, finish_reason, .. } = self;
        let cut_short = match finish_reason.map(|it| it.to_lowercase()).as_deref() {
            None => return Err(Failure::Broken("it ended without a finish reason".into())),
            Some("error" | "insufficient_system_resource") => {
                return Err(Failure::Broken("the server gave up".into()));
            }
            Some(reason) if reason.ends_with("malformed_function_call") => {
                return Err(Failure::Broken("the model garbled a tool call".into()));
            }
            Some("content_filter" | "refusal" | "sensitive") => return Err(Failure::Filtered),
            Some("length" | "model_length" | "max_tokens" | "abort") => true,
            Some(_) => false,
        };
        if cut_short || calls.is_empty() {
            return Ok(Completion { text, usage, cut_short, ..Completion::default() });
        }

        let mut extras = Map::new();
        let mint = |Call { name, arguments, extra, .. }| {
            let call = mint_call(name, arguments);
            extras.extend(extra.map(|extra| (call.id.clone(), extra)));
            call
        };
        let calls = calls.into_iter().map(mint).collect();
        if !extras.is_empty() {
            fields.insert(CALL_EXTRAS.into(), extras.into());
        }
        let opaque = (!fields.is_empty()).then(|| Opaque { origin: origin.into(), fields });
        Ok(Completion { text, calls, opaque, usage, ..Completion::default() })
    }
}

impl Answer {
    fn take_delta(&mut self, delta: Delta, progress: Progress<'_>) -> Result<(), Failure> {
        let before = self.text.len();
        let parts = delta.content.as_ref().and_then(Value::as_array).into_iter().flatten();
        let texts = parts.filter(|part| part["type"] == "text").map(|part| &part["text"]);
        let texts = texts.chain(&delta.content).filter_map(Value::as_str);
        for text in texts.chain(delta.refusal.as_deref()) {
            self.limits.append(&mut self.text, text)?;
        }
        if self.text.len() > before {
            progress(&self.text);
        }
        let beside = [
            ("reasoning_content", delta.reasoning_content),
            ("reasoning", delta.reasoning),
            ("reasoning_text", delta.reasoning_text),
            (DETAILS, delta.reasoning_details),
            ("extra_content", delta.extra_content),
        ];
        for (field, piece) in beside {
            piece.map_or(Ok(()), |it| keep(&mut self.opaque, &mut self.limits, field, it))?;
        }
        delta.tool_calls.into_iter().flatten().try_for_each(|call| self.take_call(call))
    }

    fn take_call(&mut self, delta: CallDelta) -> Result<(), Failure> {
        let CallDelta { index, id, function, extra_content } = delta;
        let id = id.filter(|id| !id.is_empty());
        let function = function.unwrap_or_default();
        let name = function.name.unwrap_or_default();
        let arguments = match function.arguments {
            Some(Value::String(piece)) => piece,
            Some(whole) => whole.to_string(),
            None => String::new(),
        };

        // Indexes are reused and left out, so a new id starts a new call whatever its index.
        let continued = self.calls.iter().rposition(|call| {
            (index.is_none() || call.index == index)
                && (id.is_none() || call.id.is_none() || call.id == id)
        });
        // Without distinct ids, a name after whole arguments is all that marks the next call.
        let continued = continued.filter(|&at| {
            let call = &self.calls[at];
            let only_repeats = name == call.name && arguments.is_empty() && id == call.id;
            name.is_empty() || call.name.is_empty() || only_repeats || !call.is_whole()
        });
        let at = continued.unwrap_or(self.calls.len());
        if at == MOST_CALLS {
            return Err(Failure::TooLarge);
        }
        if continued.is_none() {
            self.calls.push(Call { index, ..Call::default() });
        }

        let call = &mut self.calls[at];
        call.id = call.id.take().or(id);
        if let Some(extra) = extra_content {
            self.limits.admit(&extra)?;
            call.extra = Some(extra);
        }
        if call.name != name {
            self.limits.append(&mut call.name, &name)?;
        }
        self.limits.append(&mut call.arguments, &arguments)?;
        Ok(())
    }
}
