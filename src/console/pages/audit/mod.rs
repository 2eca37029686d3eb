//! The audit log: a list with filters, and a page for each call and each row.

mod list;
mod parts;
mod story;

pub use list::list;
pub use story::{call, row};
