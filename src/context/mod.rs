//! Transcript in, prompt out. No I/O.

mod code;
pub mod compaction;
mod echo;
mod enclosure;
mod entry;
mod escape;
mod history;
mod layers;
mod markup;
mod memory;
mod prompt;
mod reasoning;
mod recall;
mod replay;
#[cfg(test)]
mod replay_tests;
mod size;
mod stamp;
mod suspects;
mod tokens;
mod written;

pub use echo::{may_become_a_label, without_echoes};
pub use enclosure::{Content, Enclosure, Image};
pub use entry::{Attention, Author, Entry, Quoted, SILENT, Said};
pub use escape::quoted;
pub use history::{EntryId, Line, Summary, without_broken_rounds};
pub use layers::{Layers, Transcribed, captions_note, session_context, system_prompt};
pub use markup::{has_unparsed_call, is_bare_silence, without_markup, without_silence};
pub use memory::{Memory, MemoryId, memory_block, memory_limit};
pub use prompt::{Message, Opaque, Prompt, ToolCall, ToolSpec};
pub use reasoning::{begins_in_reasoning, without_reasoning};
pub use recall::recall_message;
pub use replay::{Matched, Sieve, Traced};
pub use stamp::Stamp;
pub use suspects::{Suspect, Suspects};
pub use tokens::{cut, estimate_tokens};
pub use written::{Schema, Text};
