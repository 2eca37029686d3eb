//! Ends cards and grants early: `/revoke`, `/new` and `/pause`.

use super::{Event, Gate, Record, Withdrawal, withdraw};
use crate::chat::Address;
use crate::config::Config;
use crate::domain::Grant;
use crate::policy::Member;
use crate::store::{Db, Result};

/// Ends a grant, and logs who did.
pub fn revoke(db: &Db<'_>, grant: &Grant, by: &Member) -> Result<()> {
    db.grants().remove(&grant.id)?;
    let record = Record {
        call: Some(grant.id.clone()),
        tool: Some(grant.tool.clone()),
        arguments: grant.arguments.clone().into(),
        ..Record::new(Event::Revoked, grant.session, Some(by))
    };
    record.write(db)
}

impl Gate {
    /// Cancels the cards and grants of the sessions that are `within` reach. An approved call that has
    /// not begun is cancelled too.
    pub fn clear(
        db: &Db<'_>,
        config: &Config,
        within: impl Fn(Address) -> bool,
        by: &Member,
    ) -> Result<()> {
        for call in db.calls().not_begun()?.iter().filter(|it| within(it.place.address)) {
            withdraw(db, config, call, &Withdrawal::Cancelled(by))?;
        }
        db.grants()
            .current()?
            .iter()
            .filter(|it| within(it.session))
            .try_for_each(|it| revoke(db, it, by))
    }

    /// Pauses or resumes the tools of `community`, or with `None` every tool. Pausing also cancels
    /// their cards and grants.
    pub fn set_paused(
        db: &Db<'_>,
        config: &Config,
        (community, paused): (Option<&str>, bool),
        by: &Member,
        from: Address,
    ) -> Result<()> {
        db.meta().set_paused(community, paused)?;
        let reason = community.map(|name| format!("in the community {name}")).unwrap_or_default();
        Record {
            reason,
            ..Record::new(if paused { Event::Paused } else { Event::Resumed }, from, Some(by))
        }
        .write(db)?;
        let within = |at| community.is_none() || config.at(at).community() == community;
        if paused { Self::clear(db, config, within, by) } else { Ok(()) }
    }
}
