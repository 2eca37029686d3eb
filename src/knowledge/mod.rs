//! The community's own documents: keeping their index up to date, and searching it.

mod embedder;
mod embedding;
mod folder;
mod indexing;
mod reading;
mod saved;
mod search;
mod shared_index;
mod state;

pub use embedding::embed_passages;
pub use indexing::{SourceReport, index_sources, is_indexed};
pub use saved::search_saved;
pub use search::{ENOUGH_COVERAGE, Hit, search};
pub use shared_index::KnowledgeError;
pub use state::{SourceState, source_states};
