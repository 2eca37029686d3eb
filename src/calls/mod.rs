//! A tool call from its proposal to its result: submit, review, execute and recover.

mod approved;
mod cards;
mod explain;
mod outcome;
mod recovery;
mod review;
mod runner;
mod typed;
mod typed_arguments;

pub use approved::{claim_approved, pass_on};
pub use cards::{CardWatch, Permission};
pub use explain::{ExplainError, Written, explain, explanation, forecast};
pub use outcome::{Outcome, WAITING};
pub use recovery::{
    Interruption, Recovery, abandon, close_as_unknown, recover_approved_calls, recover_turn,
};
pub use review::{Check, Citations, Objection, Piece, citations_for, review};
pub use runner::CallRunner;
pub use typed::run_typed;
#[cfg(any(test, feature = "fuzzing"))]
pub use typed_arguments::typed_arguments;
