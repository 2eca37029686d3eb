//! Finding past entries, and reading them, within one audience.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::entries::entry;
use super::json::{json, time};
use super::words::words;
use super::{Query, Result};
use crate::chat::{Address, Audience, Place};
use crate::context::{Entry, EntryId, Line};
use crate::domain::{Call, TranscriptId};
use crate::policy::Voice;

/// Only so many of the newest matches are ranked, so that a common word costs no more than a rare one.
const RANKED: u32 = 2000;

/// An entry, with where and when it was said.
pub struct Found {
    pub line: Line,
    pub transcript: TranscriptId,
    pub at: Timestamp,
    pub session: Address,
}

fn found(row: &Row<'_>) -> rusqlite::Result<Found> {
    let line = Line { id: row.get(0)?, entry: entry(row, 1) };
    Ok(Found { line, transcript: row.get(2)?, at: time(row, 3)?, session: row.get(4)? })
}

const FOUND: &str = "SELECT e.id, e.entry, e.transcript, e.at, t.session
                     FROM entries e CROSS JOIN transcripts t ON t.id = e.transcript";

/// The turn that is searching, which would otherwise find itself.
#[derive(Default)]
struct Asked {
    entries: Vec<EntryId>,
    questions: Vec<Vec<String>>,
}

impl Asked {
    fn is_repeated_by(&self, line: &Line) -> bool {
        self.entries.contains(&line.id)
            || line.entry.spoken().is_some_and(|text| self.questions.contains(&words(&text)))
    }
}

subject! {
    /// Past entries, within one audience.
    Search, search
}

impl Search<'_> {
    /// The best matches, and of equal ones the newest first. It writes, to bring the index up to date.
    pub fn find(
        &self,
        audience: Audience,
        query: &Query,
        most: usize,
        asking: Option<&Call>,
    ) -> Result<Vec<Found>> {
        self.db.search_index().catch_up()?;
        let scopes = self.db.search_index().scopes(&audience.to_string())?;
        if scopes.is_empty() {
            return Ok(Vec::new());
        }
        let asked = asking.map(|call| self.asked(call)).transpose()?.unwrap_or_default();
        let sql = "SELECT id FROM (
                       SELECT rowid AS id, bm25(search) AS score FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?)
                   ORDER BY score, id DESC";
        let mut hits = Vec::new();
        for id in self.db.all(sql, params![query.matching(&scopes), RANKED], |row| row.get(0))? {
            if hits.len() == most {
                break;
            }
            hits.extend(
                self.entry_in(audience, id, None)?.filter(|it| !asked.is_repeated_by(&it.line)),
            );
        }
        Ok(hits)
    }

    /// A turn that follows a card has the message's id and not its turn's.
    fn asked(&self, call: &Call) -> Result<Asked> {
        let sql = format!("{FOUND} WHERE (e.turn = ? OR e.message = ?) AND t.audience = ?");
        let own =
            self.db.all(&sql, params![call.turn, call.message, call.place.audience()], found)?;
        let said = own.iter().map(|it| &it.line.entry).filter(|it| matches!(it, Entry::Said(_)));
        Ok(Asked {
            entries: own.iter().map(|it| it.line.id).collect(),
            questions: said.filter_map(Entry::spoken).map(|text| words(&text)).collect(),
        })
    }

    /// An entry of a side transcript is found only from `within` it.
    pub fn entry_in(
        &self,
        audience: Audience,
        id: EntryId,
        within: Option<TranscriptId>,
    ) -> Result<Option<Found>> {
        let sql = format!(
            "{FOUND} WHERE e.id = ? AND t.audience = ? AND (t.standing != 'side' OR t.id IS ?)"
        );
        self.db.one(&sql, params![id, audience, within], found)
    }

    /// Up to `each_side` entries before `middle` and after it, oldest first.
    pub fn neighbours(&self, middle: &Found, each_side: u32) -> Result<[Vec<Found>; 2]> {
        let side = |condition: &str| {
            let sql = format!("{FOUND} WHERE e.transcript = ? AND {condition} LIMIT ?");
            self.db.all(&sql, params![middle.transcript, middle.line.id, each_side], found)
        };
        let mut before = side("e.id < ? ORDER BY e.id DESC")?;
        before.reverse();
        Ok([before, side("e.id > ? ORDER BY e.id")?])
    }

    /// For a person's message, theirs. For anything else, those of the prompt that led to it.
    pub fn voices_behind(&self, found: &Found) -> Result<Vec<Voice>> {
        let Entry::Said(said) = &found.line.entry else {
            let sql = "SELECT voice FROM voices WHERE transcript = ? AND first_entry <= ?";
            return self.db.all(sql, params![found.transcript, found.line.id], |row| json(row, 0));
        };
        // With all the roles that they have had there, since an edit is made with later ones.
        let sql = "SELECT voice FROM voices WHERE transcript = ? AND voice ->> '$.speaker[0]' = ?";
        let mut voices =
            self.db.all(sql, params![found.transcript, said.author.id], |row| json(row, 0))?;
        voices.extend((said.forwarded || voices.is_empty()).then(Voice::outside));
        Ok(voices)
    }

    /// Each that has had a session.
    pub fn audiences(&self) -> Result<Vec<Audience>> {
        let sql = "SELECT place FROM transcripts GROUP BY audience";
        self.db.all(sql, [], |row| Ok(json::<Place>(row, 0)?.audience()))
    }
}
