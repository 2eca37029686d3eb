//! Events put together into one answer. Kinds of event and block that are not known are skipped.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::opaque::THINKING;
use crate::backend::calls::mint_call;
use crate::backend::http::{Failure, MOST_CALLS, Reader, ResponseLimits};
use crate::backend::{Completion, Progress, Usage};
use crate::context::Opaque;

/// Each call may come with its own thinking and text.
const MOST_BLOCKS: usize = 4 * MOST_CALLS;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Head,
    },
    ContentBlockStart {
        index: u64,
        content_block: Block,
    },
    ContentBlockDelta {
        index: u64,
        delta: Delta,
    },
    MessageDelta {
        delta: Head,
        usage: Option<Counts>,
    },
    /// The whole answer of a server that did not stream.
    Message {
        content: Vec<Block>,
        stop_reason: Option<String>,
        usage: Option<Counts>,
    },
    Error {
        error: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Head {
    stop_reason: Option<String>,
    usage: Option<Counts>,
}

/// Each is a total so far, not an increase.
#[derive(Clone, Copy, Default, Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        #[serde(default)]
        text: String,
    },
    ToolUse {
        name: String,
        input: Option<Value>,
        /// The pieces of JSON that replace `input`.
        #[serde(skip)]
        streamed: String,
    },
    Thinking {
        #[serde(default)]
        thinking: String,
        #[serde(default)]
        signature: String,
    },
    RedactedThinking {
        data: String,
    },
    #[serde(other)]
    Other,
}

/// It has one of these, whose name says its type.
#[derive(Deserialize)]
struct Delta {
    text: Option<String>,
    partial_json: Option<String>,
    thinking: Option<String>,
    signature: Option<String>,
}

/// An answer, as far as it has been streamed.
#[derive(Default)]
pub struct Answer {
    text: String,
    blocks: Vec<(u64, Block)>,
    counts: Counts,
    stop_reason: Option<String>,
    limits: ResponseLimits,
}

impl Reader for Answer {
    const LAST_EVENT: Option<&str> = Some("message_stop");

    fn take(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure> {
        let before = self.text.len();
        match serde_json::from_str(json)? {
            Event::MessageStart { message } => self.count(message.usage),
            Event::ContentBlockStart { index, content_block } => self.open(index, content_block)?,
            Event::ContentBlockDelta { index, delta } => self.extend(index, delta)?,
            Event::MessageDelta { delta, usage } => {
                self.count(usage);
                self.stop_reason = delta.stop_reason.or(self.stop_reason.take());
            }
            Event::Message { content, stop_reason, usage } => {
                (0..).zip(content).try_for_each(|(index, block)| self.open(index, block))?;
                self.count(usage);
                self.stop_reason = stop_reason;
            }
            Event::Error { error } => return Err(Failure::within_answer(&error)),
            Event::Other => {}
        }
        if self.text.len() > before {
            progress(&self.text);
        }
        Ok(())
    }

    fn take_whole(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure> {
        self.take(json, progress)?;
        if self.is_finished() { Ok(()) } else { Err(Failure::Malformed(json.into())) }
    }

    fn is_finished(&self) -> bool {
        self.stop_reason.is_some()
    }

    fn finish(self, origin: &str) -> Result<Completion, Failure> {
        let usage = self.usage();
        let Self { text, blocks, stop_reason, .. } = self;
        let cut_short = match stop_reason.as_deref() {
            None => return Err(Failure::Broken("it ended without a stop reason".into())),
            Some("refusal") => return Err(Failure::Filtered),
            Some("schema_enforcement_failed") => {
                return Err(Failure::Broken("it did not keep to its schema".into()));
            }
            Some("max_tokens" | "model_context_window_exceeded" | "pause_turn") => true,
            Some(_) => false,
        };
        let mut calls = Vec::new();
        let mut thinking = Vec::new();
        for (_, block) in blocks.into_iter().filter(|_| !cut_short) {
            match block {
                Block::ToolUse { name, input: Some(whole), streamed } if streamed.is_empty() => {
                    calls.push(mint_call(name, whole.to_string()));
                }
                Block::ToolUse { name, streamed, .. } => calls.push(mint_call(name, streamed)),
                Block::Thinking { .. } | Block::RedactedThinking { .. } => {
                    thinking.push(json!(block));
                }
                Block::Text { .. } | Block::Other => {}
            }
        }
        let opaque = (!calls.is_empty() && !thinking.is_empty()).then(|| Opaque {
            origin: origin.into(),
            fields: Map::from_iter([(THINKING.to_owned(), thinking.into())]),
        });
        Ok(Completion { text, calls, opaque, usage, cut_short, ..Completion::default() })
    }
}

impl Answer {
    /// Whether the answer has a thinking block.
    pub fn has_thinking(&self) -> bool {
        let thinks = |block: &Block| {
            matches!(block, Block::Thinking { .. } | Block::RedactedThinking { .. })
        };
        self.blocks.iter().any(|(_, block)| thinks(block))
    }

    fn open(&mut self, index: u64, block: Block) -> Result<(), Failure> {
        match &block {
            Block::Text { text } => self.limits.append(&mut self.text, text)?,
            other => self.limits.admit(&json!(other))?,
        }
        self.blocks.push((index, block));
        let calls = self.blocks.iter().filter(|(_, it)| matches!(it, Block::ToolUse { .. }));
        let fits = calls.count() <= MOST_CALLS && self.blocks.len() <= MOST_BLOCKS;
        if fits { Ok(()) } else { Err(Failure::TooLarge) }
    }

    fn extend(&mut self, index: u64, delta: Delta) -> Result<(), Failure> {
        let Some((_, block)) = self.blocks.iter_mut().rfind(|(at, _)| *at == index) else {
            return Err(Failure::Malformed(format!("block {index} was never started")));
        };
        let mut append =
            |to, more: Option<String>| self.limits.append(to, &more.unwrap_or_default());
        match block {
            Block::Text { .. } => append(&mut self.text, delta.text),
            Block::ToolUse { streamed, .. } => append(streamed, delta.partial_json),
            Block::Thinking { thinking, signature } => {
                append(thinking, delta.thinking)?;
                append(signature, delta.signature)
            }
            Block::RedactedThinking { .. } | Block::Other => Ok(()),
        }
    }

    fn count(&mut self, newer: Option<Counts>) {
        let new = newer.unwrap_or_default();
        let old = self.counts;
        self.counts = Counts {
            input_tokens: new.input_tokens.or(old.input_tokens),
            cache_read_input_tokens: new.cache_read_input_tokens.or(old.cache_read_input_tokens),
            cache_creation_input_tokens: (new.cache_creation_input_tokens)
                .or(old.cache_creation_input_tokens),
            output_tokens: new.output_tokens.or(old.output_tokens),
        };
    }

    /// `input_tokens` is only what came after the last cache mark.
    fn usage(&self) -> Option<Usage> {
        let cached = self.counts.cache_read_input_tokens.unwrap_or(0);
        let written = self.counts.cache_creation_input_tokens.unwrap_or(0);
        let input = self.counts.input_tokens?.saturating_add(cached).saturating_add(written);
        Some(Usage { input, cached, output: self.counts.output_tokens.unwrap_or(0) })
    }
}
