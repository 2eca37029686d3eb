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
    /// Cancels the cards and grants of one session, or with `None` of all. An approved call that has
    /// not begun is cancelled too.
    pub fn clear(
        db: &Db<'_>,
        config: &Config,
        session: Option<Address>,
        by: &Member,
    ) -> Result<()> {
        let within = |address| session.is_none_or(|session| session == address);
        for call in db.calls().not_begun()?.iter().filter(|it| within(it.place.address)) {
            withdraw(db, config, call, &Withdrawal::Cancelled(by))?;
        }
        db.grants()
            .current()?
            .iter()
            .filter(|it| within(it.session))
            .try_for_each(|it| revoke(db, it, by))
    }

    /// Pauses or resumes every tool. Pausing also cancels all cards and grants.
    pub fn set_paused(
        db: &Db<'_>,
        config: &Config,
        paused: bool,
        by: &Member,
        from: Address,
    ) -> Result<()> {
        db.meta().set_paused(paused)?;
        Record::new(if paused { Event::Paused } else { Event::Resumed }, from, Some(by))
            .write(db)?;
        if paused { Self::clear(db, config, None, by) } else { Ok(()) }
    }
}
