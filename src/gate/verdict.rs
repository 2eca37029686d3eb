//! What the gate makes of a call.

use super::permit::Permit;
use super::refusal::Refusal;

/// What the gate made of a call.
#[derive(Debug)]
pub enum Verdict {
    Run(Box<Permit>),
    /// It is on a card.
    Wait,
    Refuse(Refusal),
}
