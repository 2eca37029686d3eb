//! Transcripts, their entries, and the voices in them.

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::json::{Json, json, now, stored_as_inner, time};
use super::{Db, Result, TurnId};
use crate::chat::{Address, ChatId, MessageId, Name, Network, Place};
use crate::context::{Author, Entry, EntryId};
use crate::identity::Persona;
use crate::policy::Voice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TranscriptId(i64);
stored_as_inner!(TranscriptId, EntryId);

impl From<TranscriptId> for i64 {
    fn from(id: TranscriptId) -> Self {
        id.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The one that a session's messages go to.
    Current,
    Closed,
    /// One request's own, as for `/solo`.
    Side,
}

#[derive(Clone, Debug)]
pub struct Transcript {
    pub id: TranscriptId,
    pub standing: Standing,
    /// The fingerprint of the persona that it was begun under.
    pub persona: String,
    /// As it was at the start, so that a new title does not break the prefix cache.
    pub place: Place,
    pub opener: Author,
    pub pruned_through: EntryId,
    /// The newest version of any note when it last read memory, if it has.
    pub memory_through: Option<i64>,
    /// Rises whenever an entry changes or goes.
    pub revision: i64,
}

/// A session's current transcript, as a list shows it.
#[derive(Serialize)]
pub struct Session {
    pub session: Address,
    /// The chat's, or in a DM the person's name.
    pub title: Name,
    pub entries: i64,
    pub last_active: Timestamp,
    #[serde(skip)]
    pub transcript: TranscriptId,
}

fn transcript(row: &Row<'_>) -> rusqlite::Result<Transcript> {
    let standing = match row.get_ref(1)?.as_str()? {
        "current" => Standing::Current,
        "side" => Standing::Side,
        _ => Standing::Closed,
    };
    Ok(Transcript {
        id: row.get(0)?,
        standing,
        persona: row.get(2)?,
        place: json(row, 3)?,
        opener: json(row, 4)?,
        pruned_through: row.get(5)?,
        memory_through: row.get(6)?,
        revision: row.get(7)?,
    })
}

impl Db<'_> {
    pub fn transcript(&self, id: TranscriptId) -> Result<Transcript> {
        let sql = "SELECT id, standing, persona, place, opener, pruned_through, memory_through, revision FROM transcripts WHERE id = ?";
        Ok(self.one(sql, [id], transcript)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// The most recently active first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        let sql = "SELECT id, standing, persona, place, opener, pruned_through, memory_through, revision,
                     (SELECT count(*) FROM entries WHERE transcript = t.id),
                     coalesce((SELECT at FROM entries WHERE transcript = t.id ORDER BY id DESC), started_at)
                   FROM transcripts t WHERE standing = 'current' ORDER BY 10 DESC";
        self.all(sql, [], |row| {
            let Transcript { id, place, opener, .. } = transcript(row)?;
            Ok(Session {
                session: place.address,
                title: if place.is_dm() { opener.name } else { place.title },
                entries: row.get(8)?,
                last_active: time(row, 9)?,
                transcript: id,
            })
        })
    }

    pub fn recent_dms(&self, network: Network, most: u32) -> Result<Vec<ChatId>> {
        let sql = "SELECT session FROM transcripts t
                   WHERE standing = 'current' AND session GLOB ? || ':*' AND place ->> '$.kind' = 'dm'
                   ORDER BY (SELECT max(id) FROM entries WHERE transcript = t.id) DESC LIMIT ?";
        self.all(sql, params![network.as_str(), most], |row| Ok(row.get::<_, Address>(0)?.chat))
    }

    /// The place at `address`, if the bot has ever had a session there.
    pub fn place_of(&self, address: Address) -> Result<Option<Place>> {
        let sql = "SELECT place FROM transcripts WHERE session = ? ORDER BY id DESC LIMIT 1";
        self.one(sql, [address], |row| json(row, 0))
    }

    pub fn current_transcript(&self, session: Address) -> Result<Option<TranscriptId>> {
        let sql = "SELECT id FROM transcripts WHERE session = ? AND standing = 'current'";
        self.one(sql, [session], |row| row.get(0))
    }

    /// The session's current transcript, begun now if it has none.
    pub fn ensure_transcript(
        &self,
        place: &Place,
        opener: &Author,
        persona: &Persona,
    ) -> Result<TranscriptId> {
        match self.current_transcript(place.address)? {
            Some(id) => Ok(id),
            None => self.begin_transcript("current", place, opener, persona),
        }
    }

    pub fn side_transcript(
        &self,
        place: &Place,
        opener: &Author,
        persona: &Persona,
    ) -> Result<TranscriptId> {
        self.begin_transcript("side", place, opener, persona)
    }

    fn begin_transcript(
        &self,
        standing: &str,
        place: &Place,
        opener: &Author,
        persona: &Persona,
    ) -> Result<TranscriptId> {
        let sql = "INSERT INTO transcripts (session, audience, standing, persona, place, opener, started_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?)";
        let (session, audience) = (place.address, place.audience());
        let values = params![
            session,
            audience,
            standing,
            persona.fingerprint(),
            Json(place),
            Json(opener),
            now()
        ];
        self.insert(sql, values).map(TranscriptId)
    }

    /// The session's next message begins a new one. This one is kept.
    pub fn close_transcript(&self, session: Address) -> Result<()> {
        let sql =
            "UPDATE transcripts SET standing = 'closed' WHERE session = ? AND standing = 'current'";
        self.run(sql, [session]).map(drop)
    }

    /// Adds an entry, and the voices that come in with it.
    pub fn append(
        &self,
        (transcript, turn): (TranscriptId, TurnId),
        message: Option<MessageId>,
        entry: &Entry,
        voices: &[Voice],
    ) -> Result<EntryId> {
        let sql = "INSERT INTO entries (transcript, turn, message, at, entry, quoted_message, quoted_author, requester)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, coalesce(?8, (SELECT requester FROM inbox WHERE id = ?2)))";
        let said = if let Entry::Said(said) = entry { Some(said) } else { None };
        let (author, quote) = (said.map(|it| it.author.id), said.and_then(|it| it.quote.as_ref()));
        let (quoted, by) =
            (quote.and_then(|it| it.id), quote.and_then(|it| Some(it.author.as_ref()?.id)));
        let values = params![transcript, turn, message, now(), Json(entry), quoted, by, author];
        let id = EntryId(self.insert(sql, values)?);
        self.track(id, entry)?;
        voices.iter().try_for_each(|voice| self.add_voice(transcript, id, voice)).map(|()| id)
    }

    pub fn add_voice(&self, transcript: TranscriptId, with: EntryId, voice: &Voice) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO voices VALUES (?, ?, ?)";
        self.run(sql, params![transcript, Json(voice), with]).map(drop)
    }

    /// What an unfinished turn has added so far.
    pub fn entries_of_turn(&self, transcript: TranscriptId, turn: TurnId) -> Result<Vec<Entry>> {
        let sql = "SELECT entry FROM entries WHERE +transcript = ? AND turn = ? ORDER BY id";
        self.all(sql, params![transcript, turn], |row| json(row, 0))
    }

    pub fn newest_voices(&self, transcript: TranscriptId, most: u32) -> Result<Vec<Voice>> {
        let sql = "SELECT voice FROM voices WHERE transcript = ? ORDER BY first_entry DESC LIMIT ?";
        self.all(sql, params![transcript, most], |row| json(row, 0))
    }

    /// Everyone behind the transcript's prompt, in the order that they joined it.
    pub fn voices(&self, transcript: TranscriptId) -> Result<Vec<Voice>> {
        let sql = "SELECT voice FROM voices WHERE transcript = ? ORDER BY first_entry";
        self.all(sql, [transcript], |row| json(row, 0))
    }
}
