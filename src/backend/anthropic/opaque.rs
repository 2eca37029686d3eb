//! The names of the opaque fields, which an answer leaves for the next request.

/// The field that holds the thinking blocks.
pub const THINKING: &str = "thinking";
/// The field that holds a digest of all that came before the thinking blocks.
pub const BOUND_TO: &str = "bound_to";
