//! The agent's notes, and every version of each.

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::Serialize;

use super::Result;
use super::json::{Json, json, now, optional_json, time};
use super::voices::without_name;
use crate::chat::{Address, Audience, Untrusted, UserId};
use crate::context::{Author, Entry, Memory, MemoryId, memory_limit};
use crate::policy::Voice;

pub(super) const CURRENT: &str =
    "SELECT id, version, about, author, text, audience FROM current_memories";

/// One wording of a note, with who wrote it and when.
#[derive(Serialize)]
pub struct MemoryVersion {
    pub version: i64,
    /// `None` for a removal.
    pub text: Option<Untrusted>,
    /// `None` for the operator.
    pub editor: Option<Author>,
    pub voices: Vec<Voice>,
    pub at: Timestamp,
}

/// The notes on one subject have no room for another text.
pub struct Full {
    pub others: Vec<Memory>,
    pub excess: usize,
}

/// Reads a row of `CURRENT`.
pub(super) fn memory(row: &Row<'_>) -> rusqlite::Result<Memory> {
    Ok(Memory {
        id: row.get(0)?,
        version: row.get(1)?,
        about: optional_json(row, 2)?,
        author: optional_json(row, 3)?,
        text: Untrusted::new(row.get::<_, String>(4)?),
    })
}

subject! {
    /// The agent's notes.
    Notes, notes
}

impl Notes<'_> {
    /// The note `id`, if it belongs to `audience`.
    pub fn get(&self, audience: Audience, id: MemoryId) -> Result<Option<Memory>> {
        self.db.one(
            &format!("{CURRENT} WHERE audience = ? AND id = ?"),
            params![audience, id],
            memory,
        )
    }

    /// Those on the chat come first.
    pub fn of(&self, audience: Audience) -> Result<Vec<Memory>> {
        let sql = format!("{CURRENT} WHERE audience = ? ORDER BY about ->> '$.id', id");
        self.db.all(&sql, [audience], memory)
    }

    /// The notes on one person, or with `None` on the whole chat.
    pub fn about(&self, audience: Audience, about: Option<UserId>) -> Result<Vec<Memory>> {
        let sql = format!("{CURRENT} WHERE audience = ? AND about ->> '$.id' IS ? ORDER BY id");
        self.db.all(&sql, params![audience, about], memory)
    }

    /// For the operator: every note, with its audience's id if it has one.
    pub fn all(&self) -> Result<Vec<(Option<Address>, Memory)>> {
        let sql = format!("{CURRENT} ORDER BY audience, id");
        self.db.all(&sql, [], |row| Ok((row.get(5)?, memory(row)?)))
    }

    /// A note's audience and subject, even if it has been removed.
    pub fn home(&self, id: MemoryId) -> Result<Option<(Option<Address>, Option<Author>)>> {
        let sql = "SELECT audience, about FROM memories WHERE id = ?";
        self.db.one(sql, [id], |row| Ok((row.get(0)?, optional_json(row, 1)?)))
    }

    /// By how much `text` overfills the notes on its subject, in place of the note `replacing` if there is one.
    pub fn overflow(
        &self,
        (audience, about): (Audience, Option<UserId>),
        replacing: Option<MemoryId>,
        text: &str,
    ) -> Result<Option<Full>> {
        let mut others = self.about(audience, about)?;
        others.retain(|it| Some(it.id) != replacing);
        let chars = others.iter().map(Memory::chars).sum::<usize>() + text.chars().count();
        let excess = chars.saturating_sub(memory_limit(about));
        Ok((excess > 0).then_some(Full { others, excess }))
    }

    /// Stores a new note, with the voices behind it.
    pub fn add(
        &self,
        (audience, about): (Audience, Option<&Author>),
        author: &Author,
        text: &str,
        voices: &[Voice],
    ) -> Result<MemoryId> {
        let sql = "INSERT INTO memories (audience, about, author) VALUES (?, ?, ?)";
        let id = MemoryId(self.db.insert(sql, params![audience, about.map(Json), Json(author)])?);
        self.revise(id, Some(author), Some(text), voices).map(|()| id)
    }

    /// It reaches no prompt until it is assigned, and is outside text, as nobody knows whose it is.
    pub fn add_unassigned(&self, text: &str) -> Result<MemoryId> {
        let id = MemoryId(self.db.insert("INSERT INTO memories DEFAULT VALUES", [])?);
        self.revise(id, None, Some(text), &[Voice::outside()]).map(|()| id)
    }

    /// Gives a note to `audience`, and takes it out of the prompts that hold it.
    pub fn assign(&self, id: MemoryId, audience: Audience) -> Result<()> {
        self.db.run("UPDATE memories SET audience = ? WHERE id = ?", params![audience, id])?;
        self.db.prompt_notes().release(id)
    }

    /// Without `text`, removes the note. Prompts that hold an older version keep it.
    pub fn revise(
        &self,
        id: MemoryId,
        editor: Option<&Author>,
        text: Option<&str>,
        voices: &[Voice],
    ) -> Result<()> {
        let sql =
            "INSERT INTO memory_versions (memory, text, editor, voices, at) VALUES (?, ?, ?, ?, ?)";
        self.db.run(sql, params![id, text, editor.map(Json), Json(voices), now()]).map(drop)
    }

    /// Oldest first.
    pub fn versions(&self, id: MemoryId) -> Result<Vec<MemoryVersion>> {
        let sql =
            "SELECT id, text, editor, voices, at FROM memory_versions WHERE memory = ? ORDER BY id";
        self.db.all(sql, [id], |row| {
            Ok(MemoryVersion {
                version: row.get(0)?,
                text: row.get::<_, Option<String>>(1)?.map(Untrusted::new),
                editor: optional_json(row, 2)?,
                voices: json(row, 3)?,
                at: time(row, 4)?,
            })
        })
    }

    /// `who` as they last spoke in `session`, if they have.
    pub fn speaker_in(&self, session: Address, who: UserId) -> Result<Option<Author>> {
        let sql = "SELECT e.entry FROM entries e CROSS JOIN transcripts t ON t.id = e.transcript
                   WHERE e.requester = ?1 AND t.session = ?2 AND iif(json_valid(e.entry), e.entry ->> '$.said.author.id', NULL) = ?1
                   ORDER BY e.id DESC LIMIT 1";
        Ok(match self.db.one(sql, params![who, session], |row| json(row, 0))? {
            Some(Entry::Said(said)) => Some(said.author),
            _ => None,
        })
    }

    /// Erases the notes by or about `person` and their wording of others, and counts the former.
    pub(super) fn forget(&self, person: UserId) -> Result<i64> {
        let theirs =
            "SELECT id FROM memories WHERE author ->> '$.id' = ?1 OR about ->> '$.id' = ?1";
        let count = self.db.count(&format!("SELECT count(*) FROM ({theirs})"), [person])?;
        let erase = format!("DELETE FROM memory_versions WHERE memory IN ({theirs})");
        let unword =
            "UPDATE memory_versions SET text = NULL, editor = NULL WHERE editor ->> '$.id' = ?";
        let nameless = format!(
            "UPDATE memory_versions SET voices = {} WHERE instr(voices, ?1)",
            without_name("voices")
        );
        for sql in [erase.as_str(), unword, &nameless] {
            self.db.run(sql, [person])?;
        }
        Ok(count)
    }
}
