//! Reads the calls that a model has written.

use crate::context::ToolCall;
use crate::gate::{Arguments, Proposal, Refusal};
use crate::json::{MOST_DEPTH, is_too_deep};
use crate::services::Services;

const CALLS_PER_ROUND: usize = 16;

/// Each of a round's `calls` in normal form, or why it is refused.
pub(super) async fn propose_all(
    services: &Services,
    calls: &[ToolCall],
) -> Vec<Result<Proposal, Refusal>> {
    let mut proposals = Vec::new();
    for call in calls {
        proposals.push(match proposals.len() < CALLS_PER_ROUND {
            true => propose(services, call).await,
            false => {
                Err(Refusal::Invalid(format!("make at most {CALLS_PER_ROUND} calls at once.")))
            }
        });
    }
    proposals
}

/// `call` in normal form, or why it does not fit its tool.
async fn propose(services: &Services, call: &ToolCall) -> Result<Proposal, Refusal> {
    match parse(&call.arguments) {
        Some(arguments) => services.tools.propose(&call.name, arguments).await,
        None => Err(Refusal::Invalid(format!(
            "the arguments are not a JSON object of at most {MOST_DEPTH} levels."
        ))),
    }
}

/// As much of `call` as can be read, for the log of its refusal.
pub(super) fn as_written(call: &ToolCall) -> Proposal {
    Proposal::attempt(&call.name, parse(&call.arguments).unwrap_or_default())
}

/// Models write "no arguments" in several ways.
fn parse(arguments: &str) -> Option<Arguments> {
    match arguments.trim() {
        "" | "null" => Some(Arguments::new()),
        json => {
            serde_json::from_str(json).ok().filter(|it: &Arguments| !it.values().any(is_too_deep))
        }
    }
}
