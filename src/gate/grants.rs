//! Lets a call through on an approval that still stands.

use std::time::Duration;

use super::audit::Event;
use super::ruling::{settles_alone, voices_in_the_way};
use super::{Gate, audit};
use crate::chat::Place;
use crate::config::Config;
use crate::domain::{Call, Grant};
use crate::policy::{GrantScope, Member, Need, Voice};
use crate::store::{Db, Result};
use crate::time::from_now;

const LENGTH: Duration = Duration::from_secs(3600);

/// How a grant bears on a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    /// The grantor has seen these very arguments.
    SameCall,
    /// Its arguments are the requester's to choose, and nobody else's.
    SameTool,
}

/// Grants `call` for an hour, on the word of `grantor`.
pub(super) fn give(
    db: &Db<'_>,
    call: &Call,
    scope: GrantScope,
    grantor: &Member,
    place: &Place,
) -> Result<()> {
    db.grants().add(&Grant {
        id: call.id.clone(),
        session: call.address(),
        requester: call.requester.sender.clone(),
        tool: call.tool.clone(),
        arguments: call.arguments.clone(),
        grantor: grantor.clone(),
        granted_in: place.clone(),
        expires_at: from_now(LENGTH),
        scope,
    })?;
    let reason =
        if scope == GrantScope::Tool { "for any arguments that its rule matches" } else { "" };
    audit::call(db, call, Event::Granted, Some(grantor), reason)
}

/// The grants that bear on `call`.
pub(super) fn covering(db: &Db<'_>, config: &Config, call: &Call) -> Result<Vec<(Grant, Cover)>> {
    let rules = config.at(call.address()).rules;
    let cover = |grant: &Grant| {
        if (grant.session, grant.requester.id, &grant.tool)
            != (call.address(), call.requester.id(), &call.tool)
        {
            None
        } else if grant.arguments == call.arguments {
            Some(Cover::SameCall)
        } else {
            let is_wide = grant.scope == GrantScope::Tool;
            (is_wide && rules.grant_covers(&call.requester.roles, &grant.arguments, call.judged()))
                .then_some(Cover::SameTool)
        }
    };
    Ok(db
        .grants()
        .current()?
        .into_iter()
        .filter_map(|grant| cover(&grant).map(|it| (grant, it)))
        .collect())
}

/// The voices behind `call` that a grant to its requester does not speak for.
pub(super) fn voices_without_the_grant<'a>(config: &Config, call: &'a Call) -> Vec<&'a Voice> {
    let mut voices = voices_in_the_way(config, call);
    voices.retain(|voice| voice.id() != Some(call.requester.id()));
    voices
}

impl Gate {
    /// Whoever has granted `call`, if they could still approve it alone.
    pub(super) async fn grantor(
        &self,
        config: &Config,
        call: &Call,
        needs: &[Need],
    ) -> Result<Option<Member>> {
        if call.caution.is_some() {
            return Ok(None);
        }
        for (grant, cover) in self.store.read(|db| covering(db, config, call))? {
            if cover == Cover::SameTool && !voices_without_the_grant(config, call).is_empty() {
                continue;
            }
            let grantor = self.approver_now(config, call, &grant.granted_in, &grant.grantor).await;
            let actors = [grantor.id()];
            if self.clearance(call, &actors).await.check_actors(config, call, &actors).is_err() {
                continue;
            }
            let stands =
                self.store.read(|db| db.grants().current())?.iter().any(|it| it.id == grant.id);
            if stands && settles_alone(config, &grantor, call, needs) {
                return Ok(Some(grantor));
            }
        }
        Ok(None)
    }
}
