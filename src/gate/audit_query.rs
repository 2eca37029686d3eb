//! Reads the audit log back: picks rows out, and checks the chain.

use jiff::Timestamp;

use super::audit::{Event, Record};
use crate::chat::{Address, UserId};
use crate::policy::Glob;
use crate::store::{Order, Result, Store};

/// Each part that is set must hold.
pub struct Filter {
    /// As the requester, an approver, or whoever pressed or gave the command.
    pub person: Option<UserId>,
    pub tool: Option<Glob>,
    /// Any of them.
    pub outcomes: Vec<Event>,
    /// With its threads and topics.
    pub session: Option<Address>,
    pub call: Option<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl Filter {
    /// Whether `record` is one of the rows that are asked for.
    pub fn admits(&self, record: &Record) -> bool {
        let mut people = record.requester.iter().chain(&record.approvers).chain(&record.actor);
        let names_tool = |glob: &Glob| record.tool.as_ref().is_some_and(|it| glob.matches(it));
        self.person.is_none_or(|person| people.any(|it| it.id == Some(person)))
            && self.tool.as_ref().is_none_or(names_tool)
            && (self.outcomes.is_empty() || self.outcomes.contains(&record.outcome))
            && self.session.is_none_or(|session| session.covers(record.session))
            && (self.call.is_none() || self.call == record.call)
            && self.since.is_none_or(|since| record.at >= since)
            && self.until.is_none_or(|until| record.at < until)
    }
}

/// What is known of a log whose chain holds.
pub struct Chain {
    pub rows: i64,
    /// The last row's hash, which vouches for every row. Empty while there is none.
    pub head: String,
    /// The row that has the hash which was kept elsewhere.
    pub kept_at: Option<i64>,
}

/// Where and how the chain fails.
#[derive(Debug, thiserror::Error)]
pub enum Break {
    #[error("row {0} was altered: it does not match its hash")]
    Altered(i64),
    #[error("row {0} is missing")]
    Missing(i64),
    #[error("the log was truncated: row {first} is missing, and all after it up to row {last}")]
    Truncated { first: i64, last: i64 },
    #[error("no row has that head hash: the log was rewritten or cut back, or it is another log")]
    UnknownHead,
}

/// What checking the chain has found.
pub enum Verification {
    Intact(Chain),
    Broken(Break),
}

/// Checks the chain, and stops at the first break. `kept` is a head hash from some earlier time.
pub fn verify(store: &Store, kept: Option<&str>) -> Result<Verification> {
    // Counted first, so that rows which a gateway adds meanwhile do not look lost.
    let written = store.read(|db| db.audit().rows_written())?;
    let mut chain = Chain { rows: 0, head: String::new(), kept_at: None };
    for row in store.audit_rows(Order::OldestFirst) {
        let row = row?;
        let expected = chain.rows + 1;
        if row.id > expected {
            return Ok(Verification::Broken(Break::Missing(expected)));
        }
        if row.id < expected || row.hash != row.seal(&chain.head) {
            return Ok(Verification::Broken(Break::Altered(row.id)));
        }
        let kept_at = chain.kept_at.or((kept == Some(&row.hash)).then_some(row.id));
        chain = Chain { rows: row.id, head: row.hash, kept_at };
    }
    Ok(if chain.rows < written {
        Verification::Broken(Break::Truncated { first: chain.rows + 1, last: written })
    } else if kept.is_some() && chain.kept_at.is_none() {
        Verification::Broken(Break::UnknownHead)
    } else {
        Verification::Intact(chain)
    })
}
