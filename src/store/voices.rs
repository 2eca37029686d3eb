//! The voices of each transcript.

use std::collections::BTreeSet;

use rusqlite::params;

use super::Result;
use super::entries::entry;
use super::json::{Json, json, optional_json};
use crate::chat::{Name, UserId};
use crate::context::{Entry, EntryId};
use crate::domain::TranscriptId;
use crate::policy::{Roles, Voice};

/// The newest entry of the transcript `?1` that carries every voice before it: a model's words, a
/// quote of those, or the end of a summary.
const LAST_CARRIER: &str = "SELECT max(
    coalesce((SELECT max(through) FROM summaries WHERE transcript = ?1), 0),
    coalesce((
        SELECT id FROM entries WHERE transcript = ?1
            AND (voices IS NULL OR iif(json_valid(entry), json_type(entry, '$.said.quote.author'), '') = 'null')
        ORDER BY id DESC LIMIT 1), 0))";

/// An expression for the JSON array of voices `list`, without the name of the person `?1`.
pub(super) fn without_name(list: &str) -> String {
    format!(
        "json((SELECT json_group_array(json(iif(
            value ->> '$.speaker[0]' = ?1, json_set(value, '$.speaker[1]', '?'), value)))
        FROM json_each({list})))"
    )
}

subject! {
    /// Whose words are in each transcript.
    Voices, voices
}

impl Voices<'_> {
    /// Makes `voice` one of the transcript's, from the entry `with` on at the latest.
    pub(super) fn add(&self, transcript: TranscriptId, with: EntryId, voice: &Voice) -> Result<()> {
        let sql = "INSERT INTO voices VALUES (?1, ?2, ?3, 1)
                   ON CONFLICT DO UPDATE SET present = 1, first_entry = min(first_entry, ?3)
                   WHERE NOT present OR first_entry > ?3";
        self.db.run(sql, params![transcript, Json(voice), with]).map(drop)
    }

    /// Records that the entry `id` holds words of `voices` too, as it does after an edit.
    pub fn add_to_entry(
        &self,
        transcript: TranscriptId,
        id: EntryId,
        voices: &[Voice],
    ) -> Result<()> {
        let own = self.db.one("SELECT voices FROM entries WHERE id = ?", [id], |row| {
            optional_json::<BTreeSet<Voice>>(row, 0)
        })?;
        if let Some(mut own) = own.flatten() {
            own.extend(Voice::all_nameless(voices));
            self.db.run("UPDATE entries SET voices = ? WHERE id = ?", params![Json(own), id])?;
        }
        voices.iter().try_for_each(|voice| self.add(transcript, id, voice))
    }

    /// Everyone behind the transcript's prompt, in the order that they joined it.
    pub fn of(&self, transcript: TranscriptId) -> Result<Vec<Voice>> {
        Ok(self.with_first_entries(transcript)?.into_iter().map(|(voice, _)| voice).collect())
    }

    /// As `of`, each with the entry that it joined at.
    pub fn with_first_entries(&self, transcript: TranscriptId) -> Result<Vec<(Voice, EntryId)>> {
        let sql = "SELECT voice, first_entry FROM voices WHERE transcript = ? AND present ORDER BY first_entry";
        self.db.all(sql, [transcript], |row| Ok((json(row, 0)?, row.get(1)?)))
    }

    /// As `of`, with those that have left. An answer that is still in the chat may carry any of them.
    pub fn ever_in(&self, transcript: TranscriptId) -> Result<Vec<Voice>> {
        let sql = "SELECT voice FROM voices WHERE transcript = ? ORDER BY first_entry";
        self.db.all(sql, [transcript], |row| json(row, 0))
    }

    /// The `most` voices that joined last.
    pub fn newest(&self, transcript: TranscriptId, most: u32) -> Result<Vec<Voice>> {
        let sql = "SELECT voice FROM voices WHERE transcript = ? ORDER BY first_entry DESC LIMIT ?";
        self.db.all(sql, params![transcript, most], |row| json(row, 0))
    }

    /// How many voices have ever joined, and with which entry the last did. It changes when one joins.
    pub fn extent(&self, transcript: TranscriptId) -> Result<(i64, i64)> {
        let sql = "SELECT count(*), coalesce(max(first_entry), 0) FROM voices WHERE transcript = ?";
        Ok(self.db.one(sql, [transcript], |row| row.try_into())?.unwrap_or_default())
    }

    /// The name under which `person` last spoke anywhere, if they have.
    pub fn last_name_of(&self, person: UserId) -> Result<Option<Name>> {
        let sql = "SELECT entry FROM entries WHERE requester = ? AND message IS NOT NULL ORDER BY id DESC LIMIT 1";
        Ok(match self.db.one(sql, [person], |row| Ok(entry(row, 0)))? {
            Some(Entry::Said(said)) if said.author.id == person => Some(said.author.name),
            _ => None,
        })
    }

    /// Lets each voice leave whose words have gone before a model wrote anything after them. No
    /// model may be at work on the transcript meanwhile.
    pub fn let_the_silent_leave(&self, transcript: TranscriptId) -> Result<()> {
        let carried_through = self.db.count(LAST_CARRIER, [transcript])?;
        let after = params![transcript, carried_through];
        let sql = "SELECT voice FROM voices WHERE transcript = ? AND first_entry > ? AND present";
        let newer: Vec<Voice> = self.db.all(sql, after, |row| json(row, 0))?;
        if newer.is_empty() {
            return Ok(());
        }
        let sql = "SELECT DISTINCT voices FROM entries WHERE transcript = ?1 AND id > ?2
                   UNION SELECT v.voices FROM held_memories h
                   CROSS JOIN memory_versions v ON v.id = h.version WHERE h.transcript = ?1";
        let heard = Voice::all_nameless(
            &self.db.all(sql, after, |row| json::<Vec<Voice>>(row, 0))?.concat(),
        );
        for voice in newer.into_iter().filter(|it| !heard.contains(&it.clone().nameless())) {
            let sql = "UPDATE voices SET present = 0 WHERE transcript = ? AND voice = ?";
            self.db.run(sql, params![transcript, Json(voice)])?;
        }
        Ok(())
    }

    /// Has every voice that left join again, since one of the transcript's answers is quoted.
    pub(super) fn bring_back(&self, transcript: TranscriptId) -> Result<()> {
        self.db
            .run("UPDATE voices SET present = 1 WHERE transcript = ? AND NOT present", [transcript])
            .map(drop)
    }

    /// Gives `roles` to a voice whose own could not be looked up when it spoke.
    pub fn correct(
        &self,
        transcript: TranscriptId,
        unverified: &Voice,
        roles: Roles,
    ) -> Result<()> {
        let sql = "DELETE FROM voices WHERE transcript = ? AND voice = ? RETURNING first_entry";
        let Some(first) =
            self.db.one(sql, params![transcript, Json(unverified)], |row| row.get(0))?
        else {
            return Ok(());
        };
        let verified = Voice { roles, ..unverified.clone() };
        self.add(transcript, first, &verified)?;
        let sql = "UPDATE entries SET voices = replace(voices, ?2, ?3)
                   WHERE transcript = ?1 AND id >= ?4 AND instr(voices, ?2)";
        let [old, new] = [unverified.clone(), verified].map(|it| Json(it.nameless()));
        self.db.run(sql, params![transcript, old, new, first]).map(drop)
    }
}
