//! How the model loop of a turn ends.

use super::checks::Checked;
use crate::backend::{Completion, ModelError};
use crate::context::{has_unparsed_call, without_reasoning};

/// What keeps an answer from being the whole of what the model meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    /// It ran into the output limit.
    CutShort,
    /// It holds a call that its server passed on as text, and that did not run.
    UnparsedCall,
}

/// Why the loop stopped.
pub enum Ending {
    Answered {
        reply: Checked,
        flaw: Option<Flaw>,
    },
    /// A call is on a card.
    Waiting,
    OutOfRounds {
        reply: Checked,
        rounds: u32,
    },
    OutOfTokens,
    Failed(ModelError),
}

/// What is wrong with an answer, if anything is. It also tells the operator, who alone can mend the cause.
pub(super) fn flaw_in(completion: &Completion, reply: &Checked) -> Option<Flaw> {
    let model = &completion.model;
    if completion.cut_short {
        if reply.is_empty() {
            tracing::warn!(
                model,
                "the model used up its output limit before it had answered, probably by thinking; raise `max_tokens`, or lower `reasoning_effort`"
            );
        }
        return Some(Flaw::CutShort);
    }
    has_unparsed_call(&without_reasoning(&completion.text)).then(|| {
        tracing::warn!(model, "the model wrote a tool call that its server passed on as text, so nothing ran; check the server's chat template and tool-call parser");
        Flaw::UnparsedCall
    })
}
