//! The index of the knowledge sources.
//!
//! It is made from files and can be made again, so it has a database of its own. That is opened for
//! one piece of work at a time, off the gateway's thread.

mod files;
mod index;
mod ranking;
mod vectors;

pub use files::IndexedFile;
pub use index::{PassageId, PassageIndex};
pub use ranking::Scored;
pub use vectors::Vector;
