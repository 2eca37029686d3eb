//! Says when a clean replay could spare a call its card, and which voices may stay in that prompt.

use std::collections::BTreeSet;

use super::grants::Cover;
use super::proposal::{Proposal, Target, stored};
use super::ruling::{bar_call, voices_in_the_way};
use super::{Gate, grants, memory, reminder, skill};
use crate::config::Config;
use crate::domain::{Call, Capacity, Origin, Turn};
use crate::policy::{Decision, Voice};
use crate::store::{Db, Result};

impl Gate {
    /// The voices that could make the call of `proposal` unasked, without their names. `None` unless
    /// the other voices are all that stands between it and its permit.
    pub fn voices_for_replay(
        &self,
        config: &Config,
        turn: &Turn,
        proposal: &Proposal,
    ) -> Result<Option<BTreeSet<Voice>>> {
        let settings = config.at(turn.address());
        if !settings.approvals.replay || turn.request.capacity != Capacity::Chat {
            return Ok(None);
        }
        self.store.read(|db| {
            let call = stored(db, turn, Origin::Model, proposal.clone())?;
            let mut others = match voices_that_alone_bar(db, config, &call)? {
                Some(voices) if call.caution.is_none() => voices,
                _ => return Ok(None),
            };
            if let Some(Target::Note(id)) = proposal.target {
                others.extend(memory::voices_barred_from(db, config, &call, id)?);
            }
            if let Some(Target::Reminder(id)) = proposal.target {
                others.extend(reminder::voices_barred_from(db, config, &call, id)?);
            }
            if others.is_empty()
                || bar_call(db, config, &call)?.is_some()
                || skill::check_call(db, config, &call, turn.transcript)?.is_some()
            {
                return Ok(None);
            }
            let others: BTreeSet<_> = others.into_iter().cloned().map(Voice::nameless).collect();
            Ok(Some(&Voice::all_nameless(&call.voices) - &others))
        })
    }
}

/// The voices without which the rules or a grant would let `call` run. `None` if they would not.
fn voices_that_alone_bar<'a>(
    db: &Db<'_>,
    config: &Config,
    call: &'a Call,
) -> Result<Option<Vec<&'a Voice>>> {
    let covers: Vec<_> =
        grants::covering(db, config, call)?.into_iter().map(|(_, cover)| cover).collect();
    let alone = config.at(call.address()).rules.decide(&call.requester.roles, &[], call.judged());
    Ok(match alone.decision {
        Decision::Deny(_) => None,
        _ if covers.contains(&Cover::SameCall) => Some(Vec::new()),
        Decision::Allow => Some(voices_in_the_way(config, call)),
        Decision::Ask(_) => {
            (!covers.is_empty()).then(|| grants::voices_without_the_grant(config, call))
        }
    })
}
