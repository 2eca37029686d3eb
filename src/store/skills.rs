//! How skills are used, and their earlier versions.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::{now, time};
use crate::domain::TranscriptId;
use crate::skills::Skill;

/// What is kept of a skill besides its file.
pub struct SkillRecord {
    /// When it was first seen, or last changed or restored.
    pub since: Timestamp,
    pub uses: i64,
    pub last_used: Option<Timestamp>,
    /// How many versions are kept.
    pub versions: i64,
}

/// One text that a skill has had.
pub struct SkillVersion {
    pub number: i64,
    /// The one that it replaced.
    pub previous: Option<i64>,
    pub text: String,
}

subject! {
    /// The uses and versions of skills.
    SkillRecords, skills
}

impl SkillRecords<'_> {
    /// Starts the clock for a skill that is new.
    pub fn note(&self, name: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO skills (name, since) VALUES (?, ?)";
        self.db.run(sql, params![name, now()]).map(drop)
    }

    /// Lets a skill count as new again.
    pub fn renew(&self, name: &str) -> Result<()> {
        self.db.run("UPDATE skills SET since = ? WHERE name = ?", params![now(), name]).map(drop)
    }

    /// Counts one more use of the skill `name`.
    pub fn count_use(&self, name: &str) -> Result<()> {
        let sql = "UPDATE skills SET uses = uses + 1, last_used = ? WHERE name = ?";
        self.db.run(sql, params![now(), name]).map(drop)
    }

    /// What is kept of each skill, by its name.
    pub fn all(&self) -> Result<BTreeMap<String, SkillRecord>> {
        let sql = "SELECT name, since, uses, last_used,
                   (SELECT count(*) FROM skill_versions WHERE name = s.name) FROM skills s";
        let records = self.db.all(sql, [], |row| {
            let last_used = row.get::<_, Option<i64>>(3)?.map(|_| time(row, 3)).transpose()?;
            let since = time(row, 1)?;
            let uses = row.get(2)?;
            let versions = row.get(4)?;
            Ok((row.get(0)?, SkillRecord { since, uses, last_used, versions }))
        });
        records.map(BTreeMap::from_iter)
    }

    /// Records that the transcript's next entry holds the skill.
    pub fn note_load(&self, transcript: TranscriptId, skill: &Skill) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO skill_loads
                   SELECT ?1, ?2, ?3, coalesce(max(id), 0) FROM entries WHERE transcript = ?1";
        self.db.run(sql, params![transcript, skill.name, skill.digest()]).map(drop)
    }

    /// Whether the model has answered since it loaded the skill as that is now, and compaction has
    /// not taken it out of the prompt.
    pub fn has_read(&self, transcript: TranscriptId, skill: &Skill) -> Result<bool> {
        let summarised =
            self.db.summaries().newest(transcript)?.map(|it| it.through).unwrap_or_default();
        let gone = self.db.transcripts().get(transcript)?.pruned_through.max(summarised);
        let sql = "SELECT EXISTS (SELECT 1 FROM skill_loads l JOIN entries e USING (transcript)
                   WHERE transcript = ? AND l.name = ? AND l.digest = ? AND l.after_entry >= ?
                   AND e.id > l.after_entry AND e.entry -> '$.reply' IS NOT NULL)";
        Ok(self.db.count(sql, params![transcript, skill.name, skill.digest(), gone])? > 0)
    }

    /// The version `number` of the skill `name`.
    pub fn version(&self, name: &str, number: i64) -> Result<Option<SkillVersion>> {
        let sql = "SELECT previous, text FROM skill_versions WHERE name = ? AND number = ?";
        self.db.one(sql, params![name, number], |row| {
            Ok(SkillVersion { number, previous: row.get(0)?, text: row.get(1)? })
        })
    }

    /// Makes `text` the version in use: a new one, unless it is that already.
    pub fn keep_version(&self, name: &str, text: &str) -> Result<SkillVersion> {
        self.note(name)?;
        let sql = "SELECT version FROM skills WHERE name = ? AND version IS NOT NULL";
        let previous = self.db.one(sql, [name], |row| row.get(0))?;
        if let Some(number) = previous
            && let Some(same) = self.version(name, number)?.filter(|it| it.text == text)
        {
            return Ok(same);
        }
        let number =
            1 + self.db.count("SELECT count(*) FROM skill_versions WHERE name = ?", [name])?;
        let values = params![name, number, previous, text];
        self.db.run("INSERT INTO skill_versions VALUES (?, ?, ?, ?)", values)?;
        self.use_version(name, number)?;
        Ok(SkillVersion { number, previous, text: text.to_owned() })
    }

    /// Records that the skill's file now holds the version `number`.
    pub fn use_version(&self, name: &str, number: i64) -> Result<()> {
        self.db.run("UPDATE skills SET version = ? WHERE name = ?", params![number, name]).map(drop)
    }
}
