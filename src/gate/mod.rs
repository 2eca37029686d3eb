//! The one gate that every tool call passes.

mod permit;

pub use permit::{Arguments, Permit};
