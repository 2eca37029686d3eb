//! Finds rows of the audit log through its index, which a trigger keeps.
//!
//! The hash chain does not cover the index. So it only proposes rows, and the caller judges each by
//! what the row itself says.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::audit::{AuditRow, Order, audit_row};
use crate::chat::{Address, UserId};

/// Must be the expression of the index `audit_at`.
const SECOND: &str = "iif(json_valid(record), substr(record ->> '$.at', 1, 19), NULL)";

/// Something that a row is found by.
pub enum AuditKey<'a> {
    Person(UserId),
    Tool(&'a str),
    Outcome(&'a str),
    /// With its threads and topics.
    Session(Address),
    Call(&'a str),
}

impl AuditKey<'_> {
    /// The word that the view `audit_keys` makes of it.
    fn word(&self) -> String {
        let (kind, value) = match *self {
            Self::Person(id) => ("p", id.to_string()),
            Self::Tool(name) => ("t", name.to_owned()),
            Self::Outcome(name) => ("o", name.to_owned()),
            Self::Session(address) => ("s", address.shortest().to_string()),
            Self::Call(id) => ("c", id.to_owned()),
        };
        value.bytes().fold(kind.to_owned(), |word, byte| word + &format!("{byte:02x}"))
    }
}

subject! {
    /// The index of the audit log.
    AuditIndex, audit_index
}

impl AuditIndex<'_> {
    /// The first `most` rows `within` those numbers that have a key from each of `groups`.
    pub fn find(
        &self,
        groups: &[Vec<AuditKey<'_>>],
        within: RangeInclusive<i64>,
        order: Order,
        most: u32,
    ) -> Result<Vec<AuditRow>> {
        let (first, last) = within.into_inner();
        let direction = match order {
            Order::OldestFirst => "ASC",
            Order::NewestFirst => "DESC",
        };
        if groups.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }
        if groups.is_empty() {
            let sql = format!(
                "SELECT id, record, hash FROM audit WHERE id BETWEEN ? AND ? ORDER BY id {direction} LIMIT ?"
            );
            return self.db.all(&sql, params![first, last, most], audit_row);
        }
        let any_of = |group: &Vec<AuditKey<'_>>| {
            format!("({})", group.iter().map(AuditKey::word).collect::<Vec<_>>().join(" OR "))
        };
        let query = groups.iter().map(any_of).collect::<Vec<_>>().join(" AND ");
        let sql = format!(
            "SELECT a.id, a.record, a.hash FROM audit_index i CROSS JOIN audit a ON a.id = i.rowid
             WHERE audit_index MATCH ? AND i.rowid >= ? AND i.rowid <= ? ORDER BY i.rowid {direction} LIMIT ?"
        );
        self.db.all(&sql, params![query, first, last, most], audit_row)
    }

    /// The numbers between which all rows from `since` to `until` lie, if there are any. A clock can
    /// be set back, so rows of other times may lie there too.
    pub fn span(
        &self,
        since: Option<Timestamp>,
        until: Option<Timestamp>,
    ) -> Result<Option<RangeInclusive<i64>>> {
        let second = |at: Timestamp| at.strftime("%Y-%m-%dT%H:%M:%S").to_string();
        let just_before = |at: Timestamp| at.checked_sub(jiff::SignedDuration::from_nanos(1));
        let until = until.and_then(|at| just_before(at).ok());
        if since.is_none() && until.is_none() {
            return Ok(Some(i64::MIN..=i64::MAX));
        }
        let sql = format!(
            "SELECT min(+id), max(+id) FROM audit INDEXED BY audit_at WHERE {SECOND} BETWEEN ? AND ?"
        );
        let times = [since.map_or("0".into(), second), until.map_or(":".into(), second)];
        let ends = self.db.one(&sql, times, |row| Ok(Option::zip(row.get(0)?, row.get(1)?)))?;
        Ok(ends.flatten().map(|(first, last)| first..=last))
    }

    /// Each tool that a row names.
    pub fn tools(&self) -> Result<Vec<String>> {
        self.db.all("SELECT tool FROM audit_tools", [], |row| Ok(row.get(0).unwrap_or_default()))
    }

    /// Each requester, approver and actor, once for each name that the log has for them.
    pub fn people(&self) -> Result<Vec<(UserId, String)>> {
        let people = self.db.all("SELECT person, name FROM audit_names", [], |row| {
            Ok(row.get(0).ok().zip(row.get(1).ok()))
        })?;
        Ok(people.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;
    use crate::store::Db;
    use crate::store::opening::MIGRATIONS;

    const ROWS: [&str; 7] = [
        "not JSON",
        "",
        "7",
        r#"{"at": "now", "approvers": "nobody", "actor": 3, "tool": [1], "session": {}}"#,
        r#"{"approvers": ["x", {"id": 4, "name": {}}], "requester": "{"}"#,
        r#"{"at": "2026-03-01T10:00:00.5Z", "tool": "a b", "session": "discord:1/2",
            "approvers": [{"id": "discord:8", "name": "Odile"}, {"id": "discord:9", "name": "Pavel"}]}"#,
        r#"{"at": "2026-03-02T00:00:00Z", "tool": "a", "session": "discord:1"}"#,
    ];

    #[test]
    fn rows_from_before_the_index_and_after_it_are_found_among_damaged_ones() {
        let connection = Connection::open_in_memory().unwrap();
        let db = Db::new(&connection);
        let at = MIGRATIONS.iter().position(|sql| sql.contains("audit_index")).unwrap();
        for migrations in [&MIGRATIONS[..at], &MIGRATIONS[at..]] {
            connection.execute_batch(&migrations.concat()).unwrap();
            ROWS.iter().for_each(|row| db.audit().append((*row).into()).unwrap());
        }
        let index = db.audit_index();
        let found = |groups: &[Vec<AuditKey<'_>>]| {
            let rows = index.find(groups, 0..=99, Order::NewestFirst, 99).unwrap();
            rows.iter().map(|row| row.id).collect::<Vec<_>>()
        };
        let session = |text: &str| vec![AuditKey::Session(text.parse().unwrap())];
        assert_eq!(found(&[]).len(), 14);
        assert_eq!(found(&[vec![AuditKey::Person("discord:9".parse().unwrap())]]), [13, 6]);
        assert_eq!(found(&[session("discord:1")]), [14, 13, 7, 6]);
        assert_eq!(found(&[session("discord:2")]), [13, 6]);
        assert_eq!(found(&[session("discord:1"), vec![AuditKey::Tool("a")]]), [14, 7]);
        assert_eq!(index.people().unwrap().len(), 2);
        let day = |text: &str| Some(format!("2026-03-{text}T00:00:00Z").parse().unwrap());
        assert_eq!(index.span(day("01"), day("02")).unwrap(), Some(6..=13));
        assert_eq!(index.span(day("03"), None).unwrap(), None);
    }
}
