//! Answers that staff have saved in a chat, which its audience can search like a document.

use rusqlite::params;

use super::Result;
use super::json::{Json, json};
use crate::chat::{Audience, Untrusted, UserId};
use crate::context::{Entry, EntryId};
use crate::policy::Voice;

const MARK: &str = "[saved answer ";

/// One saved answer.
#[derive(Clone, Debug)]
pub struct SavedAnswer {
    pub id: i64,
    pub text: Untrusted,
    /// Everyone whose words it holds or was shaped by, without their names.
    pub voices: Vec<Voice>,
}

impl SavedAnswer {
    /// The answer under the line by which a tool's result is known to hold a copy of it.
    pub fn shown(&self) -> String {
        format!("{MARK}{}]\n{}", self.id, self.text.raw())
    }
}

subject! {
    /// The answers that staff have saved.
    SavedAnswers, saved_answers
}

impl SavedAnswers<'_> {
    /// Saves `text`, and returns its number. It goes when `saver` or `author` asks to be forgotten.
    pub fn add(
        &self,
        audience: Audience,
        saver: UserId,
        author: Option<UserId>,
        text: &str,
        voices: &[Voice],
    ) -> Result<i64> {
        let sql = "INSERT INTO saved_answers (audience, saver, author, text, voices) VALUES (?, ?, ?, ?, ?)";
        self.db
            .insert(sql, params![audience, saver, author, text, Json(Voice::all_nameless(voices))])
    }

    /// Those of `audience`, oldest first.
    pub fn of(&self, audience: Audience) -> Result<Vec<SavedAnswer>> {
        let sql = "SELECT id, text, voices FROM saved_answers WHERE audience = ? ORDER BY id";
        self.db.all(sql, [audience], |row| {
            let text = Untrusted::new(row.get::<_, String>(1)?);
            Ok(SavedAnswer { id: row.get(0)?, text, voices: json(row, 2)? })
        })
    }

    /// Removes the answer `id`, and returns whether `audience` had it.
    pub fn remove(&self, audience: Audience, id: i64) -> Result<bool> {
        let sql = "DELETE FROM saved_answers WHERE audience = ? AND id = ?";
        Ok(self.db.run(sql, params![audience, id])? > 0)
    }

    /// Has the new entry `id` blanked when an answer that it shows is removed.
    pub(super) fn track(&self, id: EntryId, entry: &Entry) -> Result<()> {
        let (Entry::Result { text, .. } | Entry::Note { detail: Some(text), .. }) = entry else {
            return Ok(());
        };
        let number = |line: &str| {
            line.trim_start_matches(['>', ' '])
                .strip_prefix(MARK)?
                .strip_suffix(']')?
                .parse::<i64>()
                .ok()
        };
        let sql = "INSERT OR IGNORE INTO copies SELECT -id, ?2 FROM saved_answers WHERE id = ?1";
        text.raw()
            .lines()
            .filter_map(number)
            .try_for_each(|answer| self.db.run(sql, params![answer, id]).map(drop))
    }

    /// Erases those that `person` saved, wrote or asked for.
    pub(super) fn forget(&self, person: UserId) -> Result<()> {
        self.db.run("DELETE FROM saved_answers WHERE ? IN (saver, author)", [person]).map(drop)
    }
}
