//! Finds words in the transcripts of all audiences at once, for the operator. No tool may use it.
//!
//! The search index keeps each audience's words apart. For a few audiences it is asked once for each,
//! and for thousands it is quicker to read through the words that it keeps.

use std::cmp::Reverse;

use rusqlite::{Row, params};

use super::Result;
use super::json::{Json, json};
use super::words::{Query, scoped, words};
use crate::context::{Entry, EntryId};
use crate::domain::TranscriptId;

/// The most audiences for which the index is asked.
const FEW_SCOPES: usize = 300;
/// The transcripts of the JSON array `?1`. The `+` keeps SQLite from starting with them.
const IS_WITHIN: &str = "+e.transcript IN (SELECT value FROM json_each(?1))";

/// An entry that has the words, and its transcript.
pub type Hit = (EntryId, TranscriptId);

fn hit(row: &Row<'_>) -> rusqlite::Result<Hit> {
    Ok((row.get(0)?, row.get(1)?))
}

/// Terms that must all occur in a message.
pub struct Wording {
    query: Query,
    /// Each term as the index would hold it in the scope 0, after a space and with its end open.
    patterns: Vec<String>,
}

impl Wording {
    /// `None` if there is no word in `text`.
    pub fn parse(text: &str) -> Option<Self> {
        let terms = text.split_whitespace().map(words).filter(|it| !it.is_empty());
        let patterns = terms.map(|it| format!(" {}", scoped(0, &it).trim_end())).collect();
        Some(Self { query: Query::parse(text)?, patterns })
    }

    /// Its longest word that begins a term. Looking for that alone rules most messages out.
    pub fn key_word(&self) -> &str {
        self.query.first_words().max_by_key(|word| word.len()).unwrap_or_default()
    }

    fn occurs_in(&self, text: &str) -> bool {
        if text.is_ascii() && !text.to_ascii_lowercase().contains(self.key_word()) {
            return false;
        }
        let held = format!(" {}", scoped(0, &words(text)));
        self.patterns.iter().all(|pattern| held.contains(pattern))
    }
}

subject! {
    /// Past entries of every audience, for the operator.
    WideSearch, wide_search
}

impl WideSearch<'_> {
    /// The newest `most` messages and answers `within` those transcripts that have `wording`.
    pub fn find(&self, wording: &Wording, within: &[TranscriptId], most: u32) -> Result<Vec<Hit>> {
        let within = Json(within);
        let mut hits = self.not_indexed(wording, &within)?;
        hits.extend(self.indexed(wording, &within, most)?);
        hits.sort_by_key(|&(entry, _)| Reverse(entry));
        hits.truncate(most as usize);
        Ok(hits)
    }

    fn indexed(
        &self,
        wording: &Wording,
        within: &Json<&[TranscriptId]>,
        most: u32,
    ) -> Result<Vec<Hit>> {
        let sql =
            "SELECT DISTINCT s.id FROM json_each(?) j CROSS JOIN transcripts t ON t.id = j.value
                   CROSS JOIN search_scopes s ON s.audience = t.audience LIMIT ?";
        let scopes = self.db.all(sql, params![within, FEW_SCOPES as i64 + 1], |row| row.get(0))?;
        if scopes.is_empty() {
            return Ok(Vec::new());
        }
        if scopes.len() <= FEW_SCOPES {
            let sql = format!(
                "SELECT e.id, e.transcript FROM search CROSS JOIN entries e ON e.id = search.rowid
                 WHERE search MATCH ?2 AND {IS_WITHIN} ORDER BY search.rowid DESC LIMIT ?3"
            );
            return self.db.all(&sql, params![within, wording.query.matching(&scopes), most], hit);
        }
        // A row's text begins with its scope, which the cast reads.
        let sql = format!(
            "SELECT e.id, e.transcript FROM search_content s CROSS JOIN entries e ON e.id = s.id
             WHERE s.c0 GLOB '*' || ?2 || '*' AND {IS_WITHIN} AND NOT EXISTS (
               SELECT 1 FROM json_each(?3)
               WHERE NOT instr(' ' || s.c0, replace(value, ' 0x', ' ' || CAST(s.c0 AS INTEGER) || 'x')))
             ORDER BY s.id DESC LIMIT ?4"
        );
        self.db.all(&sql, params![within, wording.key_word(), Json(&wording.patterns), most], hit)
    }

    /// Among the newest entries, which wait for the next batch, and those of side transcripts.
    fn not_indexed(&self, wording: &Wording, within: &Json<&[TranscriptId]>) -> Result<Vec<Hit>> {
        let sql = format!(
            r#"SELECT e.id, e.transcript, e.entry FROM entries e WHERE e.id IN (
                 SELECT id FROM entries WHERE id > (SELECT through FROM search_progress)
                 UNION ALL
                 SELECT id FROM entries WHERE transcript IN (SELECT id FROM transcripts WHERE standing = 'side'))
               AND {IS_WITHIN} AND e.entry NOT GLOB '{{"result"*'"#
        );
        let hits = self.db.all(&sql, [within], |row| {
            let text = json::<Entry>(row, 2).ok().and_then(|entry| entry.spoken());
            text.filter(|it| wording.occurs_in(it)).map(|_| hit(row)).transpose()
        })?;
        Ok(hits.into_iter().flatten().collect())
    }
}
