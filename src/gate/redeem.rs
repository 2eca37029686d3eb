//! The permit that may follow an approval.

use super::permit::Permit;
use super::proposal::Proposal;
use super::refusal::Refusal;
use super::ruling::{bar_call, rule};
use super::standing::CurrentConfig;
use super::withdraw::{Withdrawal, withdraw};
use super::{Gate, validator};
use crate::config::Config;
use crate::domain::{Call, CallState};
use crate::policy::{Decision, Denial, Member, Need};
use crate::store::Result;

impl Gate {
    /// Judges an approved call once more, and claims it. `proposal` is what its tool makes of the
    /// stored arguments today. There is no permit if the call was claimed before, or may no longer run.
    pub async fn redeem(
        &self,
        current: &dyn CurrentConfig,
        mut call: Call,
        proposal: Option<&Proposal>,
    ) -> Result<Option<Permit>> {
        let blocked = validator::check_call(&current.config(), &call).await;
        let approvers: Vec<_> = call.approvers.iter().map(Member::id).collect();
        let clearance = self.clearance(&call, &approvers).await;
        let config = &self.look_up_people(current, &mut call).await;
        let blocked = blocked.or(clearance.check_actors(config, &call, &approvers).err());
        let is_unchanged = proposal.is_some_and(|it| {
            (&it.tool, &it.arguments, &it.tool_digest())
                == (&call.tool, &call.arguments, &call.tool_digest)
        });
        let claimed = self.store.write_synced(|db| {
            let refusal = match rule(config, &call).decision {
                Decision::Deny(denial) => Some(Refusal::Policy(denial)),
                _ if !is_unchanged => Some(Refusal::ToolChanged),
                Decision::Allow => bar_call(db, config, &call)?.or(blocked),
                Decision::Ask(needs) => {
                    bar_call(db, config, &call)?.or(blocked).or(lapse(config, &call, &needs))
                }
            };
            match refusal {
                Some(refusal) => {
                    withdraw(db, config, &call, &Withdrawal::Refused(refusal)).map(|()| false)
                }
                None => db.calls().advance(&call, CallState::Approved, CallState::Running),
            }
        })?;
        Ok(claimed.then(|| Permit::new(call)))
    }
}

/// Why the approvals of `call` no longer meet `needs`, if they do not.
fn lapse(config: &Config, call: &Call, needs: &[Need]) -> Option<Refusal> {
    if call.approvers.iter().any(|it| it.roles.is_unverified()) {
        return Some(Refusal::Policy(Denial::Unverified));
    }
    let mut approvers = call.approvers.clone();
    approvers.retain(|it| !config.at(call.address()).blocks(it));
    let are_met = needs.iter().all(|need| need.is_met(&approvers, call.requester.id()));
    (!are_met).then_some(Refusal::ApprovalLapsed)
}
