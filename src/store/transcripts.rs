//! Transcripts, and the sessions that they belong to.

use std::fmt;

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::Serialize;

use super::Result;
use super::json::{Json, json, now, time};
use super::titles::Vouched;
use crate::chat::{Address, Captions, ChatId, Name, Network, Place};
use crate::context::{Author, EntryId};
use crate::domain::TranscriptId;
use crate::identity::Persona;
use crate::policy::Voice;

/// Whether a transcript is the one that its session goes on in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The one that a session's messages go to.
    Current,
    Closed,
    /// One request's own, as for `/solo`.
    Side,
}

/// What is known of a transcript besides its entries.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub id: TranscriptId,
    pub standing: Standing,
    /// The fingerprint of the persona that it was begun under.
    pub persona: String,
    /// As it was at the start, so that a new title does not break the prefix cache.
    pub place: Place,
    /// The title that its prompt shows. It is `None` unless someone vouches for it.
    pub title: Option<Name>,
    pub opener: Author,
    /// The entries up to this one are neither in the prompt nor summarised.
    pub skipped_through: EntryId,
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
    /// The title of its thread or topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread: Option<Name>,
    pub entries: i64,
    pub last_active: Timestamp,
    #[serde(skip)]
    pub transcript: TranscriptId,
}

/// An expression for the title of the thread of the transcript `t`. A thread that the bot has opened
/// is named after its first request, which is read from the entry so that it is erased with it.
pub(super) const THREAD_TITLE: &str = "iif(instr(t.session, '/'), coalesce(
    (SELECT place ->> '$.captions.thread' FROM transcripts
     WHERE session = t.session AND place ->> '$.captions.thread' NOT NULL ORDER BY id DESC LIMIT 1),
    (SELECT substr(e.entry ->> '$.said.text', 1, 200)
     FROM transcripts o CROSS JOIN entries e ON e.transcript = o.id
     WHERE o.session = t.session AND o.standing != 'side'
       AND iif(json_valid(e.entry), e.entry ->> '$.said.attention', '') = 'addressed'
     ORDER BY o.id, e.id LIMIT 1)
), NULL)";

/// What people call a session. It is for the operator, since members may have chosen it.
pub struct Title {
    /// The chat's, or in a DM `DM with` and the person's name.
    pub chat: String,
    pub thread: Option<Name>,
}

impl Title {
    /// Reads a place, an opener and `THREAD_TITLE`, from the column `first` on.
    pub(super) fn read(row: &Row<'_>, first: usize) -> rusqlite::Result<Self> {
        let place: Place = json(row, first)?;
        let chat = if place.is_dm() {
            format!("DM with {}", json::<Author>(row, first + 1)?.name.as_str())
        } else {
            place.title.as_str().to_owned()
        };
        Ok(Self { chat, thread: thread_title(row, first + 2) })
    }
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.chat)?;
        self.thread.as_ref().map_or(Ok(()), |thread| write!(f, " › {}", thread.as_str()))
    }
}

fn thread_title(row: &Row<'_>, column: usize) -> Option<Name> {
    row.get::<_, String>(column).ok().map(Name::from).filter(|it| !it.as_str().is_empty())
}

/// Reads the standing in `column`.
pub(super) fn standing(row: &Row<'_>, column: usize) -> rusqlite::Result<Standing> {
    Ok(match row.get_ref(column)?.as_str()? {
        "current" => Standing::Current,
        "side" => Standing::Side,
        _ => Standing::Closed,
    })
}

fn transcript(row: &Row<'_>) -> rusqlite::Result<Transcript> {
    Ok(Transcript {
        id: row.get(0)?,
        standing: standing(row, 1)?,
        persona: row.get(2)?,
        place: json(row, 3)?,
        opener: json(row, 4)?,
        pruned_through: row.get(5)?,
        memory_through: row.get(6)?,
        revision: row.get(7)?,
        title: Some(Name::new(row.get_ref(8)?.as_str()?)).filter(|it| !it.as_str().is_empty()),
        skipped_through: row.get(9)?,
    })
}

subject! {
    /// The transcripts.
    Transcripts, transcripts
}

impl Transcripts<'_> {
    /// The transcript `id`, which must exist.
    pub fn get(&self, id: TranscriptId) -> Result<Transcript> {
        let sql = "SELECT id, standing, persona, place, opener, pruned_through, memory_through, revision, title, skipped_through FROM transcripts WHERE id = ?";
        Ok(self.db.one(sql, [id], transcript)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// The most recently active first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        let sql = format!("SELECT id, standing, persona, place, opener, pruned_through, memory_through, revision, title, skipped_through,
                     (SELECT count(*) FROM entries WHERE transcript = t.id),
                     coalesce((SELECT at FROM entries WHERE transcript = t.id ORDER BY id DESC), started_at),
                     {THREAD_TITLE}
                   FROM transcripts t WHERE standing = 'current' ORDER BY 12 DESC");
        self.db.all(&sql, [], |row| {
            let Transcript { id, place, opener, .. } = transcript(row)?;
            Ok(Session {
                session: place.address,
                title: if place.is_dm() { opener.name } else { place.title },
                thread: thread_title(row, 12),
                entries: row.get(10)?,
                last_active: time(row, 11)?,
                transcript: id,
            })
        })
    }

    /// The `most` DMs on `network` that were last in use.
    pub fn recent_dms(&self, network: Network, most: u32) -> Result<Vec<ChatId>> {
        let sql = "SELECT session FROM transcripts t
                   WHERE standing = 'current' AND session GLOB ? || ':*' AND place ->> '$.kind' = 'dm'
                   ORDER BY (SELECT max(id) FROM entries WHERE transcript = t.id) DESC LIMIT ?";
        self.db.all(sql, params![network.as_str(), most], |row| Ok(row.get::<_, Address>(0)?.chat))
    }

    /// The place at `address`, if the bot has ever had a session there.
    pub fn place_of(&self, address: Address) -> Result<Option<Place>> {
        let sql = "SELECT place FROM transcripts WHERE session = ? ORDER BY id DESC LIMIT 1";
        self.db.one(sql, [address], |row| json(row, 0))
    }

    /// What people call the session at `address`: its chat's title with its thread's, or in a DM
    /// the person's name. It is for the operator, since members may have chosen it.
    pub fn title_of(&self, address: Address) -> Result<Option<String>> {
        let sql = format!(
            "SELECT place, opener, {THREAD_TITLE} FROM (
               SELECT session, place, opener FROM transcripts WHERE session = ?
               ORDER BY standing = 'side', id DESC LIMIT 1) t"
        );
        self.db.one(&sql, [address], |row| Ok(Title::read(row, 0)?.to_string()))
    }

    /// The transcript that the session's messages go to, if it has one.
    pub fn current(&self, session: Address) -> Result<Option<TranscriptId>> {
        let sql = "SELECT id FROM transcripts WHERE session = ? AND standing = 'current'";
        self.db.one(sql, [session], |row| row.get(0))
    }

    /// The session's current transcript, begun now if it has none.
    pub fn ensure(
        &self,
        place: &Place,
        opener: &Author,
        persona: &Persona,
    ) -> Result<TranscriptId> {
        match self.current(place.address)? {
            Some(id) => Ok(id),
            None => self.begin("current", place, opener, persona),
        }
    }

    /// Begins a transcript for one request alone. It shows no captions, which would be another voice.
    pub fn begin_side(
        &self,
        place: &Place,
        opener: &Author,
        persona: &Persona,
    ) -> Result<TranscriptId> {
        self.begin(
            "side",
            &Place { captions: Captions::default(), ..place.clone() },
            opener,
            persona,
        )
    }

    fn begin(
        &self,
        standing: &str,
        place: &Place,
        opener: &Author,
        persona: &Persona,
    ) -> Result<TranscriptId> {
        let sql = "INSERT INTO transcripts (session, audience, standing, persona, place, opener, started_at, title)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let vouched = self.db.titles().check(place)?;
        let title = vouched.as_ref().map_or("", |_| place.title.as_str());
        let session = place.address;
        let audience = place.audience();
        let values = params![
            session,
            audience,
            standing,
            persona.fingerprint(),
            Json(place),
            Json(opener),
            now(),
            title
        ];
        let id = TranscriptId(self.db.insert(sql, values)?);
        if !place.captions.is_empty() {
            self.db.voices().add(id, EntryId(0), &Voice::outside())?;
        }
        if let Some(Vouched::By(admin)) = &vouched {
            self.db.voices().add(id, EntryId(0), admin)?;
        }
        Ok(id)
    }

    /// The session's next message begins a new one. This one is kept.
    pub fn close(&self, session: Address) -> Result<()> {
        let sql = "UPDATE transcripts SET standing = 'closed', closed_at = ? WHERE session = ? AND standing = 'current'";
        self.db.run(sql, params![now(), session]).map(drop)
    }

    /// When the session last started afresh, if it has.
    pub fn last_closed(&self, session: Address) -> Result<Option<Timestamp>> {
        let sql = "SELECT closed_at FROM transcripts WHERE session = ? AND closed_at NOT NULL ORDER BY id DESC LIMIT 1";
        self.db.one(sql, [session], |row| time(row, 0))
    }
}
