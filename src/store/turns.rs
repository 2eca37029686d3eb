//! The queue of turns that wait or run.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::json::{Json, json, now, time};
use super::{Result, Wake};
use crate::chat::{Body, ChatId, MessageId, UserId};
use crate::context::Entry;
use crate::domain::{Fate, Lane, PostId, Request, TranscriptId, Turn, TurnId, Work};

/// An urgent turn passes others only if at least this many messages are before it, so that a quiet
/// chat keeps its order.
const CROWD: i64 = 5;

fn turn(row: &Row<'_>) -> rusqlite::Result<Turn> {
    Ok(Turn {
        id: row.get(0)?,
        transcript: row.get(1)?,
        started: row.get(2)?,
        request: json(row, 3)?,
    })
}

subject! {
    /// The queue of turns.
    Turns, turns
}

impl Turns<'_> {
    /// Adds a turn at the end of `lane`.
    pub fn enqueue(&self, lane: Lane, transcript: TranscriptId, request: &Request) -> Result<()> {
        self.enqueue_for(Timestamp::UNIX_EPOCH, lane, transcript, request)
    }

    /// As `enqueue`, for a turn that waits until `due`.
    pub fn enqueue_for(
        &self,
        due: Timestamp,
        lane: Lane,
        transcript: TranscriptId,
        request: &Request,
    ) -> Result<()> {
        let sql =
            "INSERT INTO inbox (lane, requester, counted, transcript, urgent, not_before, request)
                   VALUES (?, ?, ?, ?, ?, ?, ?)";
        let counted = matches!(request.work, Work::Answer(Entry::Said(_)));
        let requester = request.requester.id();
        self.db.run(
            sql,
            params![
                lane,
                requester,
                counted,
                transcript,
                request.urgent,
                due.as_millisecond(),
                Json(request)
            ],
        )?;
        self.db.wake(Wake::Turns(lane));
        Ok(())
    }

    /// An id for work that is not queued, which no queued turn will ever get.
    pub fn new_id(&self) -> Result<TurnId> {
        let sql = "INSERT INTO inbox (lane, requester, counted, transcript, request) VALUES ('', '', 0, 0, '')";
        let id = TurnId(self.db.insert(sql, [])?);
        self.end(id).map(|()| id)
    }

    /// The turn of `lane` that is to run next: the one that has begun, or else the oldest that is
    /// due. In a crowd an urgent one goes first.
    pub fn next(&self, lane: &Lane) -> Result<Option<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox
                   WHERE lane = ? AND not_before <= ? ORDER BY started DESC, id LIMIT 1";
        let oldest = self.db.one(sql, params![lane, now()], turn)?;
        if oldest.as_ref().is_none_or(|it| it.started || it.request.urgent)
            || self.urgency(lane)? != Some(true)
        {
            return Ok(oldest);
        }
        let sql = "SELECT id, transcript, started, request FROM (
                       SELECT * FROM inbox INDEXED BY inbox_urgent
                       WHERE lane = ?1 AND urgent AND not_before <= ?2 ORDER BY id LIMIT 1) u
                   WHERE ?3 = (SELECT count(*) FROM (
                       SELECT 1 FROM inbox WHERE lane = ?1 AND counted AND id < u.id LIMIT ?3))";
        Ok(self.db.one(sql, params![lane, now(), CROWD], turn)?.or(oldest))
    }

    /// Whether an urgent turn waits in `lane`, or `None` if no turn at all does.
    pub fn urgency(&self, lane: &Lane) -> Result<Option<bool>> {
        let sql =
            "SELECT EXISTS (SELECT 1 FROM inbox INDEXED BY inbox_urgent WHERE lane = ?1 AND urgent)
            FROM inbox WHERE lane = ?1 LIMIT 1";
        self.db.one(sql, [lane], |row| row.get(0))
    }

    /// Puts `turn` back as one that has not begun, to be taken again at `due`.
    pub fn put_off(&self, turn: &Turn, due: Timestamp) -> Result<()> {
        let sql = "UPDATE inbox SET started = 0, not_before = ?, request = ? WHERE id = ?";
        self.db.run(sql, params![due.as_millisecond(), Json(&turn.request), turn.id]).map(drop)
    }

    /// Ends the pause of each turn of `lane` that was put off.
    pub fn make_due(&self, lane: Lane) -> Result<()> {
        self.db
            .run("UPDATE inbox SET not_before = 0 WHERE lane = ? AND not_before > 0", [&lane])?;
        self.db.wake(Wake::Turns(lane));
        Ok(())
    }

    /// Has the turn `id` wait until `due`.
    pub fn hold(&self, id: TurnId, due: Timestamp) -> Result<()> {
        self.db
            .run("UPDATE inbox SET not_before = ? WHERE id = ?", params![due.as_millisecond(), id])
            .map(drop)
    }

    /// The turns of `requester` in `lane` that wait for more from them, oldest first.
    pub fn settling(&self, lane: &Lane, requester: UserId) -> Result<Vec<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox
                   WHERE lane = ? AND started = 0 AND requester = ? AND not_before > ? AND request ->> '$.failures' = 0 ORDER BY id";
        self.db.all(sql, params![lane, requester, now()], turn)
    }

    /// The queued messages that only add to that of `first`, oldest first.
    pub fn additions_to(&self, first: &Turn) -> Result<Vec<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox
                   WHERE lane = ? AND started = 0 AND NOT counted AND request ->> '$.continues' = ? ORDER BY id";
        self.db.all(sql, params![Lane::of_session(first.address()), first.request.message], turn)
    }

    /// When the next turn of `lane` that was put off is due.
    pub fn next_due(&self, lane: &Lane) -> Result<Option<Timestamp>> {
        let sql = "SELECT not_before FROM inbox WHERE lane = ? ORDER BY not_before LIMIT 1";
        self.db.one(sql, [lane], |row| time(row, 0))
    }

    /// The turn `id`, unless it has ended.
    pub fn get(&self, id: TurnId) -> Result<Option<Turn>> {
        self.db.one("SELECT id, transcript, started, request FROM inbox WHERE id = ?", [id], turn)
    }

    /// The lanes that have a turn, longest waiting first.
    pub fn busy_lanes(&self) -> Result<Vec<Lane>> {
        self.db.all("SELECT lane FROM inbox GROUP BY lane ORDER BY min(id)", [], |row| row.get(0))
    }

    /// How many messages wait behind the turn at the head of `lane`.
    pub fn waiting(&self, lane: &Lane) -> Result<i64> {
        let sql = "SELECT count(*) FROM inbox WHERE lane = ?1 AND counted
                   AND id > (SELECT min(id) FROM inbox WHERE lane = ?1)";
        self.db.count(sql, [lane])
    }

    /// The newest waiting turn of whoever has the most, if that is at least two more than `rival`.
    pub fn greediest(&self, lane: &Lane, rival: UserId) -> Result<Option<Turn>> {
        let sql = "WITH waiting AS (SELECT id, requester, urgent FROM inbox WHERE lane = ?1 AND counted AND NOT started)
                   SELECT max(id) FROM waiting WHERE NOT urgent GROUP BY requester
                   HAVING count(*) > 1 + (SELECT count(*) FROM waiting WHERE requester = ?2)
                   ORDER BY count(*) DESC LIMIT 1";
        self.db
            .one(sql, params![lane, rival], |row| row.get(0))?
            .map_or(Ok(None), |id| self.get(id))
    }

    /// The newest waiting message of `lane` that is not urgent.
    pub fn newest_ordinary(&self, lane: &Lane) -> Result<Option<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox
                   WHERE lane = ? AND started = 0 AND counted AND NOT urgent ORDER BY id DESC LIMIT 1";
        self.db.one(sql, [lane], turn)
    }

    /// Records that a turn has begun, and in which transcript.
    pub fn start(&self, (transcript, id): (TranscriptId, TurnId)) -> Result<()> {
        self.db
            .run(
                "UPDATE inbox SET started = 1, transcript = ? WHERE id = ?",
                params![transcript, id],
            )
            .map(drop)
    }

    /// The turns that `requester` asked for.
    pub fn of(&self, requester: UserId) -> Result<Vec<Turn>> {
        self.db.all(
            "SELECT id, transcript, started, request FROM inbox WHERE requester = ?",
            [requester],
            turn,
        )
    }

    /// The turns that `message` asked for.
    pub fn asked_in(&self, chat: ChatId, message: MessageId) -> Result<Vec<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox INDEXED BY inbox_message
                   WHERE json_valid(request) AND request ->> '$.message' = ?2
                   AND (lane = ?1 OR lane GLOB ?1 || '/*')";
        self.db.all(sql, params![chat.to_string(), message], turn)
    }

    /// The turns whose message quotes `message`.
    pub fn quoting(&self, chat: ChatId, message: MessageId) -> Result<Vec<Turn>> {
        let sql = "SELECT id, transcript, started, request FROM inbox INDEXED BY inbox_quoted_message
                   WHERE json_valid(request) AND (lane = ?1 OR lane GLOB ?1 || '/*') AND ?2 =
                   coalesce(request ->> '$.work.answer.said.quote.id', request ->> '$.work.record.said.quote.id')";
        self.db.all(sql, params![chat.to_string(), message], turn)
    }

    /// Stores a changed request.
    pub fn update(&self, turn: &Turn) -> Result<()> {
        self.db
            .run("UPDATE inbox SET request = ? WHERE id = ?", params![Json(&turn.request), turn.id])
            .map(drop)
    }

    /// Sets what the turn's one open post looks like.
    pub fn revise_live_post(&self, turn: &Turn, body: &Body) -> Result<()> {
        if let Some(post) = self.live_post(turn.id)? {
            return self.db.outbox().revise(post, body);
        }
        let post = self.db.outbox().open(turn.reply(), body)?;
        self.db.run("UPDATE inbox SET draft = ? WHERE id = ?", params![post, turn.id]).map(drop)
    }

    /// Posts `body` for good, in place of the turn's open post if it has one.
    pub fn finish_live_post(&self, turn: &Turn, body: &Body) -> Result<()> {
        match self.live_post(turn.id)? {
            Some(post) => {
                self.db.run("UPDATE inbox SET draft = NULL WHERE id = ?", [turn.id])?;
                self.db.outbox().finish(post, body)
            }
            None if body.spans.is_empty() => Ok(()),
            None => self.db.outbox().post(turn.reply(), body),
        }
    }

    fn live_post(&self, turn: TurnId) -> Result<Option<PostId>> {
        Ok(self.db.one("SELECT draft FROM inbox WHERE id = ?", [turn], |row| row.get(0))?.flatten())
    }

    /// Takes a turn off its queue, and takes down an open post that it leaves behind.
    pub fn end(&self, id: TurnId) -> Result<()> {
        let post = self.live_post(id)?;
        self.db.run("DELETE FROM inbox WHERE id = ?", [id])?;
        post.map_or(Ok(()), |post| self.db.outbox().finish(post, &Body::default()))
    }

    /// As `end`, and notes the fate of the message that it was to answer.
    pub fn end_as(&self, turn: &Turn, fate: Fate) -> Result<()> {
        self.db.fates().note_for(&turn.request, fate, None);
        self.end(turn.id)
    }

    /// Whether nothing is left to do but wait for people, or for a model that is down.
    pub fn is_idle(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM inbox WHERE started OR not_before = 0 OR request ->> '$.failures' = 0)
                   OR EXISTS (SELECT 1 FROM erasures)
                   OR EXISTS (SELECT 1 FROM outbox WHERE shown_revision < revision)
                   OR EXISTS (SELECT 1 FROM calls WHERE state IN ('approved', 'running'))";
        Ok(self.db.count(sql, [])? == 0)
    }
}
