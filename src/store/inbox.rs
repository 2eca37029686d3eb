//! Turns that wait or run.

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use super::json::{Json, json, stored_as_inner};
use super::{Capacity, Db, NewPost, PostId, Result, TranscriptId, Wake};
use crate::chat::{Address, Attachment, Body, ChatId, MessageId, Place, Untrusted, UserId};
use crate::context::{Attention, Entry};
use crate::policy::{Member, Voice};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TurnId(i64);

impl TurnId {
    /// For an entry that no queued turn wrote.
    pub const NONE: Self = Self(0);
}

/// The turns of one lane run one at a time, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lane(String);
stored_as_inner!(TurnId, Lane);

impl Lane {
    pub fn of_session(session: Address) -> Self {
        Self(session.to_string())
    }

    /// For requests that wait only behind that person's own, so that nobody can take every slot.
    pub fn beside(session: Address, person: UserId) -> Self {
        Self(format!("{session}#{person}"))
    }
}

/// Who asks for what, and where the answer goes. It is fixed on arrival.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub requester: Member,
    pub place: Place,
    /// The message that it came in, which answers reply to.
    pub message: Option<MessageId>,
    /// Those that `work` brings into the transcript.
    pub voices: Vec<Voice>,
    pub work: Work,
    /// `None` for work that the gateway queued itself, which never goes stale.
    #[serde(default)]
    pub sent_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// It is to be answered in a thread that is not open yet.
    #[serde(default)]
    pub wants_thread: bool,
    #[serde(default)]
    pub capacity: Capacity,
}

impl Request {
    /// With the requester as its only voice.
    pub fn new(requester: Member, place: Place, message: Option<MessageId>, work: Work) -> Self {
        let (voices, attachments) = (vec![Voice::from(&requester)], Vec::new());
        Self {
            requester,
            place,
            message,
            voices,
            work,
            sent_at: None,
            attachments,
            wants_thread: false,
            capacity: Capacity::Chat,
        }
    }

    /// What the requester wrote, if a person's message is to be answered.
    pub fn words(&self) -> &str {
        match &self.work {
            Work::Answer(Entry::Said(said)) => said.text.raw(),
            _ => "",
        }
    }

    /// Nobody addressed the bot, so silence is an answer.
    pub fn is_optional(&self) -> bool {
        matches!(&self.work, Work::Answer(Entry::Said(said)) if said.attention == Attention::Optional)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Add this to the transcript, and have the model respond.
    Answer(Entry),
    /// Only add it.
    Record(Entry),
    /// Put a call to the gate, as a person typed it.
    Run(Untrusted),
    TestIdentity,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub id: TurnId,
    pub transcript: TranscriptId,
    /// An earlier attempt got as far as its first step.
    pub started: bool,
    pub request: Request,
}

impl Turn {
    /// Where its entries go.
    pub fn page(&self) -> (TranscriptId, TurnId) {
        (self.transcript, self.id)
    }

    /// Where its answers go.
    pub fn reply(&self) -> NewPost {
        let (to, reply_to) = (self.request.place.address, self.request.message);
        NewPost { to, reply_to, transcript: Some(self.transcript) }
    }
}

fn turn(row: &Row<'_>) -> rusqlite::Result<Turn> {
    Ok(Turn {
        id: row.get(0)?,
        transcript: row.get(1)?,
        started: row.get(2)?,

        request: json(row, 3)?,
    })
}

impl Db<'_> {
    pub fn enqueue(&self, lane: Lane, transcript: TranscriptId, request: &Request) -> Result<()> {
        let sql = "INSERT INTO inbox (lane, requester, counted, transcript, request) VALUES (?, ?, ?, ?, ?)";
        let counted = matches!(request.work, Work::Answer(Entry::Said(_)));
        self.run(sql, params![lane, request.requester.id(), counted, transcript, Json(request)])?;
        self.wake(Wake::Turns(lane));
        Ok(())
    }

    /// An id for work that is not queued, which no queued turn will ever get.
    pub fn new_turn_id(&self) -> Result<TurnId> {
        let sql = "INSERT INTO inbox (lane, requester, counted, transcript, request) VALUES ('', '', 0, 0, '')";
        let id = TurnId(self.insert(sql, [])?);
        self.end_turn(id).map(|()| id)
    }

    pub fn next_turn(&self, lane: &Lane) -> Result<Option<Turn>> {
        let sql =
            "SELECT id, transcript, started, request FROM inbox WHERE lane = ? ORDER BY id LIMIT 1";
        self.one(sql, [lane], turn)
    }

    pub fn turn(&self, id: TurnId) -> Result<Option<Turn>> {
        self.one("SELECT id, transcript, started, request FROM inbox WHERE id = ?", [id], turn)
    }

    pub fn busy_lanes(&self) -> Result<Vec<Lane>> {
        self.all("SELECT lane FROM inbox GROUP BY lane ORDER BY min(id)", [], |row| row.get(0))
    }

    /// How many messages wait behind the turn at the head of `lane`.
    pub fn waiting_turns(&self, lane: &Lane) -> Result<i64> {
        let sql = "SELECT count(*) FROM inbox WHERE lane = ?1 AND counted
                   AND id > (SELECT min(id) FROM inbox WHERE lane = ?1)";
        self.count(sql, [lane])
    }

    /// The newest waiting turn of whoever has the most, if that is at least two more than `rival`.
    pub fn greediest_turn(&self, lane: &Lane, rival: UserId) -> Result<Option<Turn>> {
        let sql = "WITH waiting AS (SELECT id, requester FROM inbox WHERE lane = ?1 AND counted AND NOT started)
                   SELECT max(id) FROM waiting GROUP BY requester
                   HAVING count(*) > 1 + (SELECT count(*) FROM waiting WHERE requester = ?2)
                   ORDER BY count(*) DESC LIMIT 1";
        self.one(sql, params![lane, rival], |row| row.get(0))?.map_or(Ok(None), |id| self.turn(id))
    }

    pub fn start_turn(&self, (transcript, id): (TranscriptId, TurnId)) -> Result<()> {
        self.run(
            "UPDATE inbox SET started = 1, transcript = ? WHERE id = ?",
            params![transcript, id],
        )
        .map(drop)
    }

    pub fn turns_of(&self, requester: UserId) -> Result<Vec<Turn>> {
        self.all(
            "SELECT id, transcript, started, request FROM inbox WHERE requester = ?",
            [requester],
            turn,
        )
    }

    pub fn turns_from(&self, chat: ChatId, message: MessageId) -> Result<Vec<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox
                   WHERE (lane = ?1 OR lane GLOB ?1 || '/*') AND request ->> '$.message' = ?2";
        self.all(sql, params![chat.to_string(), message], turn)
    }

    pub fn update_turn(&self, turn: &Turn) -> Result<()> {
        self.run("UPDATE inbox SET request = ? WHERE id = ?", params![Json(&turn.request), turn.id])
            .map(drop)
    }

    /// Sets what the turn's one open post looks like.
    pub fn revise_draft(&self, turn: &Turn, body: &Body) -> Result<()> {
        if let Some(draft) = self.draft(turn.id)? {
            return self.revise_post(draft, body);
        }
        let draft = self.open_post(turn.reply(), body)?;
        self.run("UPDATE inbox SET draft = ? WHERE id = ?", params![draft, turn.id]).map(drop)
    }

    /// Posts `body` for good, in place of the turn's open post if it has one.
    pub fn finish_draft(&self, turn: &Turn, body: &Body) -> Result<()> {
        match self.draft(turn.id)? {
            Some(draft) => {
                self.run("UPDATE inbox SET draft = NULL WHERE id = ?", [turn.id])?;
                self.finish_post(draft, body)
            }
            None if body.spans.is_empty() => Ok(()),
            None => self.post(turn.reply(), body),
        }
    }

    fn draft(&self, turn: TurnId) -> Result<Option<PostId>> {
        Ok(self.one("SELECT draft FROM inbox WHERE id = ?", [turn], |row| row.get(0))?.flatten())
    }

    /// Takes down an open post that the turn leaves behind.
    pub fn end_turn(&self, id: TurnId) -> Result<()> {
        let draft =
            self.one("DELETE FROM inbox WHERE id = ? RETURNING draft", [id], |row| row.get(0))?;
        draft.flatten().map_or(Ok(()), |draft| self.finish_post(draft, &Body::default()))
    }

    /// Whether nothing is left to do but wait for people.
    pub fn is_idle(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM inbox)
                   OR EXISTS (SELECT 1 FROM outbox WHERE shown_revision < revision)
                   OR EXISTS (SELECT 1 FROM calls WHERE state IN ('approved', 'running'))";
        Ok(self.count(sql, [])? == 0)
    }
}
