//! Transcript in, prompt out. No I/O.

mod entry;
mod escape;
mod layers;
mod prompt;
mod size;

pub use entry::{Attention, Author, Entry, Quoted, Said};
pub use layers::{Layers, SILENT, session_context, system_prompt};
pub use prompt::{Message, Opaque, Prompt, ToolCall, ToolSpec};
pub use size::estimate_tokens;
