//! Transcript in, prompt out. No I/O.

pub mod compaction;
mod echo;
mod enclosure;
mod entry;
mod escape;
mod history;
mod layers;
mod memory;
mod prompt;
mod reasoning;
mod recall;
mod size;

pub use echo::without_echoes;
pub use enclosure::{Content, Enclosure, Image};
pub use entry::{Attention, Author, Entry, QUOTE_CHARS, Quoted, Said};
pub use escape::quoted;
pub use history::{EntryId, Line, Summary};
pub use layers::{Layers, SILENT, session_context, system_prompt};
pub use memory::{Memory, MemoryId, memory_block, memory_limit};
pub use prompt::{Message, Opaque, Prompt, ToolCall, ToolSpec};
pub use reasoning::{begins_in_reasoning, without_reasoning};
pub use size::{cut, estimate_tokens};
