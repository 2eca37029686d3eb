//! Skills that the agent has proposed. A draft's text never changes, so its id stands for it.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::Result;
use super::json::{Json, json};
use crate::chat::{Address, Name, UserId};
use crate::policy::Voice;

/// A skill that the agent has proposed, which waits for the operator.
#[derive(Serialize, Deserialize)]
pub struct SkillDraft {
    pub id: String,
    pub name: String,
    /// The whole `SKILL.md`.
    pub text: String,
    /// The digest of the skill that it changes; `None` for a new one.
    pub base: Option<String>,
    pub author: Voice,
    pub voices: Vec<Voice>,
    pub chat: Address,
    pub at: Timestamp,
}

subject! {
    /// The skills that the agent has proposed.
    SkillDrafts, skill_drafts
}

impl SkillDrafts<'_> {
    /// Stores a new draft.
    pub fn add(&self, draft: &SkillDraft) -> Result<()> {
        let sql = "INSERT INTO skill_drafts VALUES (?, 'waiting', ?)";
        self.db.run(sql, params![draft.id, Json(draft)]).map(drop)
    }

    /// Those that wait, oldest first.
    pub fn waiting(&self) -> Result<Vec<SkillDraft>> {
        let sql = "SELECT draft FROM skill_drafts WHERE state = 'waiting' ORDER BY rowid";
        self.db.all(sql, [], |row| json(row, 0))
    }

    /// Marks a draft as taken.
    pub fn accept(&self, id: &str) -> Result<()> {
        self.db.run("UPDATE skill_drafts SET state = 'accepted' WHERE id = ?", [id]).map(drop)
    }

    /// Marks a draft as turned down.
    pub fn reject(&self, id: &str) -> Result<()> {
        self.db.run("UPDATE skill_drafts SET state = 'rejected' WHERE id = ?", [id]).map(drop)
    }

    /// As in a transcript, a forgotten person's voice stays without its name.
    pub(super) fn unname(&self, person: UserId) -> Result<()> {
        let sql = "SELECT draft FROM skill_drafts WHERE instr(draft, ?)";
        for mut draft in self.db.all(sql, [person], |row| json::<SkillDraft>(row, 0))? {
            let voices = draft.voices.iter_mut().chain([&mut draft.author]);
            let speakers = voices.filter_map(|voice| voice.speaker.as_mut());
            speakers.filter(|(id, _)| *id == person).for_each(|(_, name)| *name = Name::new("?"));
            let values = params![Json(&draft), draft.id];
            self.db.run("UPDATE skill_drafts SET draft = ? WHERE id = ?", values)?;
        }
        Ok(())
    }
}
