//! How skills are used, and their earlier versions.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rusqlite::params;

use super::json::{now, time};
use super::{Db, Result, TranscriptId};
use crate::config::Skill;

pub struct SkillRecord {
    /// When it was first seen, or last changed or restored.
    pub since: Timestamp,
    pub uses: i64,
    pub last_used: Option<Timestamp>,
    /// How many versions are kept.
    pub versions: i64,
}

pub struct SkillVersion {
    pub number: i64,
    /// The one that it replaced.
    pub previous: Option<i64>,
    pub text: String,
}

impl Db<'_> {
    /// Starts the clock for a skill that is new.
    pub fn note_skill(&self, name: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO skills (name, since) VALUES (?, ?)";
        self.run(sql, params![name, now()]).map(drop)
    }

    /// Lets a skill count as new again.
    pub fn renew_skill(&self, name: &str) -> Result<()> {
        self.run("UPDATE skills SET since = ? WHERE name = ?", params![now(), name]).map(drop)
    }

    pub fn count_skill_use(&self, name: &str) -> Result<()> {
        let sql = "UPDATE skills SET uses = uses + 1, last_used = ? WHERE name = ?";
        self.run(sql, params![now(), name]).map(drop)
    }

    pub fn skill_records(&self) -> Result<BTreeMap<String, SkillRecord>> {
        let sql = "SELECT name, since, uses, last_used,
                   (SELECT count(*) FROM skill_versions WHERE name = s.name) FROM skills s";
        let records = self.all(sql, [], |row| {
            let last_used = row.get::<_, Option<i64>>(3)?.map(|_| time(row, 3)).transpose()?;
            let (since, uses, versions) = (time(row, 1)?, row.get(2)?, row.get(4)?);
            Ok((row.get(0)?, SkillRecord { since, uses, last_used, versions }))
        });
        records.map(BTreeMap::from_iter)
    }

    /// Records that the transcript's next entry holds the skill.
    pub fn note_skill_load(&self, transcript: TranscriptId, skill: &Skill) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO skill_loads
                   SELECT ?1, ?2, ?3, coalesce(max(id), 0) FROM entries WHERE transcript = ?1";
        self.run(sql, params![transcript, skill.name, skill.digest()]).map(drop)
    }

    /// Whether the model has answered since it loaded the skill as that is now, and compaction has
    /// not taken it out of the prompt.
    pub fn has_read_skill(&self, transcript: TranscriptId, skill: &Skill) -> Result<bool> {
        let summarised = self.summary(transcript)?.map(|it| it.through).unwrap_or_default();
        let gone = self.transcript(transcript)?.pruned_through.max(summarised);
        let sql = "SELECT EXISTS (SELECT 1 FROM skill_loads l JOIN entries e USING (transcript)
                   WHERE transcript = ? AND l.name = ? AND l.digest = ? AND l.after_entry >= ?
                   AND e.id > l.after_entry AND e.entry -> '$.reply' IS NOT NULL)";
        Ok(self.count(sql, params![transcript, skill.name, skill.digest(), gone])? > 0)
    }

    pub fn skill_version(&self, name: &str, number: i64) -> Result<Option<SkillVersion>> {
        let sql = "SELECT previous, text FROM skill_versions WHERE name = ? AND number = ?";
        self.one(sql, params![name, number], |row| {
            Ok(SkillVersion { number, previous: row.get(0)?, text: row.get(1)? })
        })
    }

    /// Makes `text` the version in use: a new one, unless it is that already.
    pub fn keep_skill_version(&self, name: &str, text: &str) -> Result<SkillVersion> {
        self.note_skill(name)?;
        let sql = "SELECT version FROM skills WHERE name = ? AND version IS NOT NULL";
        let previous = self.one(sql, [name], |row| row.get(0))?;
        if let Some(number) = previous
            && let Some(same) = self.skill_version(name, number)?.filter(|it| it.text == text)
        {
            return Ok(same);
        }
        let number =
            1 + self.count("SELECT count(*) FROM skill_versions WHERE name = ?", [name])?;
        let values = params![name, number, previous, text];
        self.run("INSERT INTO skill_versions VALUES (?, ?, ?, ?)", values)?;
        self.use_skill_version(name, number)?;
        Ok(SkillVersion { number, previous, text: text.to_owned() })
    }

    pub fn use_skill_version(&self, name: &str, number: i64) -> Result<()> {
        self.run("UPDATE skills SET version = ? WHERE name = ?", params![number, name]).map(drop)
    }
}
