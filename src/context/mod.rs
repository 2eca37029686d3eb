//! Transcript in, prompt out. No I/O.

mod prompt;

pub use prompt::{Message, Opaque, Prompt, ToolCall, ToolSpec};
