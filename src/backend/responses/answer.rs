//! Events put together into one answer. Kinds of event and item that are not known are skipped.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::opaque::{PHASE, REASONING};
use crate::backend::calls::mint_call;
use crate::backend::http::{Failure, MOST_CALLS, Reader, ResponseLimits};
use crate::backend::{Completion, Progress, Usage};
use crate::context::{Opaque, ToolCall};

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Event {
    #[serde(rename = "response.output_text.delta", alias = "response.refusal.delta")]
    Text { delta: String },
    /// Only this event has the whole of an item: the one that adds it lacks the sealed reasoning.
    #[serde(rename = "response.output_item.done")]
    ItemDone { item: Value },
    #[serde(
        rename = "response.completed",
        alias = "response.incomplete",
        alias = "response.failed"
    )]
    End { response: Response },
    #[serde(rename = "error")]
    Error,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Response {
    status: Option<String>,
    output: Option<Vec<Value>>,
    usage: Option<Counts>,
    incomplete_details: Option<Value>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Counts {
    input_tokens: u64,
    input_tokens_details: Option<Value>,
    /// Thinking is part of it.
    output_tokens: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Whole,
    CutShort,
}

/// An answer, as far as it has been streamed.
#[derive(Default)]
pub struct Answer {
    text: String,
    /// Whether the open message has had a delta, so that its text is not taken twice.
    is_streaming: bool,
    items_taken: usize,
    calls: Vec<ToolCall>,
    reasoning: Vec<Value>,
    phase: Option<Value>,
    usage: Option<Usage>,
    ending: Option<Ending>,
    limits: ResponseLimits,
}

impl Reader for Answer {
    const HAS_TRAILER: bool = false;

    fn take(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure> {
        let before = self.text.len();
        match serde_json::from_str(json)? {
            Event::Text { delta } => self.write(&delta)?,
            Event::ItemDone { item } => self.take_item(item)?,
            Event::End { response } => self.end(response)?,
            Event::Error => return Err(Failure::within_answer(&serde_json::from_str(json)?)),
            Event::Other => {}
        }
        if self.text.len() > before {
            progress(&self.text);
        }
        Ok(())
    }

    fn take_whole(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure> {
        let response: Response = serde_json::from_str(json)?;
        if response.output.is_none() && response.error.is_none() {
            return Err(Failure::Malformed(json.into()));
        }
        self.end(response)?;
        if !self.text.is_empty() {
            progress(&self.text);
        }
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.ending.is_some()
    }

    fn finish(self, origin: &str) -> Result<Completion, Failure> {
        let Self { text, calls, reasoning, phase, usage, ending, .. } = self;
        let ending =
            ending.ok_or_else(|| Failure::Broken("it ended before its last event".into()))?;
        if ending == Ending::CutShort {
            return Ok(Completion { text, usage, cut_short: true, ..Completion::default() });
        }
        let mut fields = Map::from_iter(phase.map(|phase| (PHASE.to_owned(), phase)));
        if !calls.is_empty() && !reasoning.is_empty() {
            fields.insert(REASONING.into(), reasoning.into());
        }
        let opaque = (!fields.is_empty()).then(|| Opaque { origin: origin.into(), fields });
        Ok(Completion { text, calls, opaque, usage, ..Completion::default() })
    }
}

impl Answer {
    /// Each message of an answer begins a paragraph.
    fn write(&mut self, piece: &str) -> Result<(), Failure> {
        if piece.is_empty() {
            return Ok(());
        }
        if !std::mem::replace(&mut self.is_streaming, true) && !self.text.is_empty() {
            self.text.push_str("\n\n");
        }
        self.limits.append(&mut self.text, piece)
    }

    fn take_item(&mut self, item: Value) -> Result<(), Failure> {
        self.items_taken += 1;
        let text_of = |field| item[field].as_str().unwrap_or_default().to_owned();
        match item["type"].as_str() {
            Some("message") => {
                if !self.is_streaming {
                    for part in item["content"].as_array().into_iter().flatten() {
                        self.write(
                            part["text"].as_str().or(part["refusal"].as_str()).unwrap_or_default(),
                        )?;
                    }
                }
                self.is_streaming = false;
                self.phase = item.get(PHASE).filter(|phase| phase.is_string()).cloned();
            }
            Some("function_call") if self.calls.len() == MOST_CALLS => {
                return Err(Failure::TooLarge);
            }
            Some("function_call") => {
                self.limits.admit(&item)?;
                self.calls.push(mint_call(text_of("name"), text_of("arguments")));
            }
            // With nothing stored, the server could not look up an item that has only an id.
            Some("reasoning")
                if item["encrypted_content"].is_string() || item["content"][0].is_object() =>
            {
                self.limits.admit(&item)?;
                self.reasoning.push(json!([self.calls.len(), item]));
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, response: Response) -> Result<(), Failure> {
        if let Some(error) = &response.error {
            return Err(Failure::within_answer(error));
        }
        // Some servers give their items only here.
        for item in response.output.into_iter().flatten().skip(self.items_taken) {
            self.take_item(item)?;
        }
        self.usage = response.usage.map(|counts| Usage {
            input: counts.input_tokens,
            cached: (counts.input_tokens_details)
                .and_then(|it| it["cached_tokens"].as_u64())
                .unwrap_or(0),
            output: counts.output_tokens,
        });
        let is_filtered =
            response.incomplete_details.is_some_and(|it| it["reason"] == "content_filter");
        self.ending = Some(match response.status.as_deref() {
            _ if is_filtered => return Err(Failure::Filtered),
            None | Some("completed") => Ending::Whole,
            Some("incomplete") => Ending::CutShort,
            Some(_) => return Err(Failure::Broken("the server gave up".into())),
        });
        Ok(())
    }
}
