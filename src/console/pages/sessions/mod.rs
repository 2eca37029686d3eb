//! Sessions: a list with a search, a page for each, and their transcripts to read.

mod list;
mod parts;
mod session;
mod transcript;

pub use list::list;
pub use session::session;
pub use transcript::transcript;
