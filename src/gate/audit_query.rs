//! Reads the audit log back: picks rows out, and checks the chain.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::audit::{Event, Record};
use crate::chat::{Address, UserId};
use crate::config::parse_duration;
use crate::policy::Glob;
use crate::store::{AuditKey, AuditRow, Db, Order, Result, Store};

/// How many rows are taken from the index at a time.
const BATCH: u32 = 64;

/// A row of the log, and what it records unless it is damaged.
pub struct Logged {
    pub row: AuditRow,
    pub record: Option<Record>,
}

impl From<AuditRow> for Logged {
    fn from(row: AuditRow) -> Self {
        Self { record: serde_json::from_str(&row.record).ok(), row }
    }
}

/// Each part that is set must hold. Of a list, any one item must.
#[derive(Default)]
pub struct Filter {
    /// As the requester, an approver, or whoever pressed or gave the command.
    pub people: Vec<UserId>,
    pub tool: Option<Glob>,
    pub outcomes: Vec<Event>,
    /// With their threads and topics.
    pub sessions: Vec<Address>,
    pub call: Option<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl Filter {
    /// Whether `record` is one of the rows that are asked for.
    pub fn admits(&self, record: &Record) -> bool {
        let mut people = record.requester.iter().chain(&record.approvers).chain(&record.actor);
        let names_tool = |glob: &Glob| record.tool.as_ref().is_some_and(|it| glob.matches(it));
        (self.people.is_empty()
            || people.any(|it| it.id.is_some_and(|id| self.people.contains(&id))))
            && self.tool.as_ref().is_none_or(names_tool)
            && (self.outcomes.is_empty() || self.outcomes.contains(&record.outcome))
            && (self.sessions.is_empty()
                || self.sessions.iter().any(|it| it.covers(record.session)))
            && (self.call.is_none() || self.call == record.call)
            && self.since.is_none_or(|since| record.at >= since)
            && self.until.is_none_or(|until| record.at < until)
    }

    /// The first `most` rows `within` those numbers that it admits, found through the index. A
    /// damaged row is among them if the index proposes it, so that it does not go unnoticed.
    pub fn find(
        &self,
        db: &Db<'_>,
        within: RangeInclusive<i64>,
        order: Order,
        most: usize,
    ) -> Result<Vec<Logged>> {
        let index = db.audit_index();
        let Some(span) = index.span(self.since, self.until)? else { return Ok(Vec::new()) };
        let mut first = *within.start().max(span.start());
        let mut last = *within.end().min(span.end());

        let tools = if self.tool.is_some() { index.tools()? } else { Vec::new() };
        let outcomes: Vec<_> = self.outcomes.iter().map(|it| it.name()).collect();
        let mut keys: Vec<Vec<_>> = vec![
            self.people.iter().copied().map(AuditKey::Person).collect(),
            self.sessions.iter().copied().map(AuditKey::Session).collect(),
            outcomes.iter().map(|it| AuditKey::Outcome(it)).collect(),
            self.call.iter().map(|it| AuditKey::Call(it)).collect(),
        ];
        keys.retain(|group| !group.is_empty());
        keys.extend(self.tool.as_ref().map(|glob| {
            tools.iter().filter(|it| glob.matches(it)).map(|it| AuditKey::Tool(it)).collect()
        }));

        let mut found = Vec::new();
        while found.len() < most {
            let rows = index.find(&keys, first..=last, order, BATCH)?;
            let reached = rows.get(BATCH as usize - 1).map(|row| row.id);
            let admitted = |it: &Logged| it.record.as_ref().is_none_or(|it| self.admits(it));
            found.extend(rows.into_iter().map(Logged::from).filter(admitted));
            match (reached, order) {
                (Some(id), Order::OldestFirst) => first = id.saturating_add(1),
                (Some(id), Order::NewestFirst) => last = id.saturating_sub(1),
                (None, _) => break,
            }
        }
        found.truncate(most);
        Ok(found)
    }
}

impl Event {
    /// The word that the log has for it.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// A text that is neither a time nor an age.
#[derive(Debug, thiserror::Error)]
#[error("write a time such as 2026-03-01 or 2026-03-01T14:30+08:00, or an age such as 7d")]
pub struct BadTime;

/// Reads a filter's time, which is in UTC unless it says otherwise, or an age.
pub fn parse_time(text: &str) -> Result<Timestamp, BadTime> {
    let text = text.trim();
    // The console writes its times with `UTC`, and they may be copied from there.
    let civil = text.trim_end_matches("UTC").trim_end();
    let in_utc = || Offset::UTC.to_timestamp(civil.parse::<DateTime>().ok()?).ok();
    let ago = || Timestamp::now().checked_sub(parse_duration(text).ok()?).ok();
    (text.parse().ok().or_else(in_utc).or_else(ago)).ok_or(BadTime)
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
