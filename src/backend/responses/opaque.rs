//! The names of the opaque fields, which an answer leaves for the next request.

/// The opaque field that holds reasoning items, each with the number of calls that came before it.
pub const REASONING: &str = "reasoning";
/// The opaque field that says whether the text was a remark on the way or the final answer.
pub const PHASE: &str = "phase";
