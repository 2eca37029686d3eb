//! What was said in a chat, for reading back: the messages in its transcripts, and those that are
//! kept apart because nobody addressed the bot with them.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::Result;
use super::entries::entry;
use super::json::{Json, json, now, optional_json, time};
use crate::chat::{Address, Audience, ChatId, MessageId, PastMessage, Sender, Untrusted, UserId};
use crate::context::{Attention, Author, Entry};
use crate::policy::Voice;

/// The most that one session keeps, however long `keep` is.
const MOST_KEPT: u32 = 10_000;
/// One message in this many has that limit enforced, since counting is not free.
const COUNT_EVERY: i64 = 100;
const BLANK_EXCERPTS: &str = "UPDATE entries SET entry = json_replace(entry, '$.result.text', ?3, '$.note.detail', ?3)
    WHERE json_valid(entry)
        AND EXISTS (SELECT 1 FROM transcripts t WHERE t.id = transcript AND t.session GLOB ?2) AND id IN";
const BLANK: &str = "[Left out, since a message in it has been edited or erased.]";

/// How long a message that was not addressed to the bot is kept.
#[derive(Clone, Copy)]
pub struct Keeping {
    /// Every message from this time on stays.
    pub all_since: Timestamp,
    /// Of older ones, so many of the newest stay.
    pub newest: u32,
    /// This message goes then, at the latest.
    pub expires_at: Timestamp,
}

/// A message with its session, and the voices that it was stored with, if any.
pub struct Stored {
    pub session: Address,
    pub message: PastMessage,
    pub voices: Vec<Voice>,
}

subject! {
    /// What was said in chats.
    RoomMessages, room
}

impl RoomMessages<'_> {
    /// Keeps `message`, and lets go of those in `session` that are no longer needed.
    pub fn add(&self, session: Address, message: &PastMessage, keeping: Keeping) -> Result<()> {
        let times = [message.sent_at, keeping.expires_at].map(|it| it.as_millisecond());
        let values =
            params![session, message.id, message.sender.id, times[0], times[1], Json(message)];
        self.db.run("INSERT OR IGNORE INTO room_messages VALUES (?, ?, ?, ?, ?, ?)", values)?;
        let trim = "DELETE FROM room_messages INDEXED BY room_messages_at WHERE session = ?1 AND at < ?2 AND message <= (
                        SELECT message FROM room_messages WHERE session = ?1 ORDER BY message DESC LIMIT 1 OFFSET ?3)";
        self.db.run(trim, params![session, keeping.all_since.as_millisecond(), keeping.newest])?;
        if message.id.0.number() % COUNT_EVERY == 0 {
            self.db.run(trim, params![session, i64::MAX, MOST_KEPT])?;
        }
        Ok(())
    }

    /// The newest `most` that are kept in `session` from before the message `before`, oldest first.
    pub fn before(
        &self,
        session: Address,
        before: MessageId,
        most: u32,
    ) -> Result<Vec<PastMessage>> {
        let sql =
            "SELECT content FROM room_messages WHERE session = ? AND message < ? AND expires_at > ?
                   ORDER BY message DESC LIMIT ?";
        let mut messages =
            self.db.all(sql, params![session, before, now(), most], |row| json(row, 0))?;
        messages.reverse();
        Ok(messages)
    }

    /// People's messages to `audience` that were sent since `since`: the newest `most` in its
    /// transcripts, and as many of those kept apart.
    pub fn since(&self, audience: Audience, since: Timestamp, most: u32) -> Result<Vec<Stored>> {
        let sql = "SELECT t.session, e.entry, e.message, e.at, e.voices
                   FROM entries e CROSS JOIN transcripts t ON t.id = e.transcript
                   WHERE e.id > coalesce((SELECT id FROM entries WHERE at < ?2 ORDER BY id DESC LIMIT 1), 0)
                       AND +e.message IS NOT NULL AND t.audience = ?1 AND t.standing != 'side'
                   ORDER BY e.id DESC LIMIT ?3";
        let in_transcripts =
            self.db.all(sql, params![audience, since.as_millisecond(), most], said)?;
        let sql = "SELECT session, content FROM room_messages
                   WHERE (session = ?1 OR session BETWEEN ?1 || '/' AND ?1 || '0') AND at >= ?2 AND expires_at > ?4
                   ORDER BY at DESC, message DESC LIMIT ?3";
        let kept =
            self.db.all(sql, params![audience, since.as_millisecond(), most, now()], |row| {
                Ok(Stored { session: row.get(0)?, message: json(row, 1)?, voices: Vec::new() })
            })?;
        Ok(in_transcripts
            .into_iter()
            .flatten()
            .chain(kept)
            .filter(|it| it.message.sent_at >= since)
            .collect())
    }

    /// The words of the message `id`, if they are kept anywhere.
    pub fn words_of(&self, chat: ChatId, id: MessageId) -> Result<Option<Untrusted>> {
        let sql = "SELECT content ->> '$.text' FROM room_messages WHERE message = ?1 AND (session = ?2 OR session GLOB ?2 || '/*')";
        let kept =
            self.db.one(sql, params![id, Address::from(chat)], |row| row.get::<_, String>(0))?;
        let in_transcripts = self.db.erasure().traces_of(chat, id)?.into_iter().find_map(|trace| {
            match trace.entry {
                Entry::Said(said) if trace.is_quote => said.quote.map(|quote| quote.text),
                Entry::Said(said) => Some(said.text),
                _ => None,
            }
        });
        Ok(kept.map(Untrusted::new).or(in_transcripts))
    }

    /// Whether `message` is from before its sender asked to be forgotten.
    pub fn is_forgotten(&self, message: &PastMessage) -> Result<bool> {
        let sql = "SELECT count(*) FROM forgotten WHERE person = ? AND at >= ?";
        Ok(self.db.count(sql, params![message.sender.id, message.sent_at.as_millisecond()])? > 0)
    }

    /// Follows an edit of `message`, or without `text` its deletion.
    pub fn amend(&self, chat: ChatId, message: MessageId, text: Option<&Untrusted>) -> Result<()> {
        let this = "message = ?1 AND (session = ?2 OR session GLOB ?2 || '/*')";
        let chat = Address::from(chat);
        match text {
            Some(text) => {
                let sql = format!(
                    "UPDATE room_messages SET content = json_set(content, '$.text', ?3) WHERE {this}"
                );
                self.db.run(&sql, params![message, chat, text.raw()])?
            }
            None => self
                .db
                .run(&format!("DELETE FROM room_messages WHERE {this}"), params![message, chat])?,
        };
        let sql = format!("{BLANK_EXCERPTS} (SELECT entry FROM excerpts WHERE message = ?1)");
        self.db.run(&sql, params![message, format!("{chat}*"), BLANK]).map(drop)
    }

    /// Erases what `person` has said, and keeps it from being read back from a platform.
    pub(super) fn forget(&self, person: UserId) -> Result<()> {
        self.db.run("INSERT OR REPLACE INTO forgotten VALUES (?, ?)", params![person, now()])?;
        self.db.run("DELETE FROM room_messages WHERE author = ?", [person])?;
        let sql = format!("{BLANK_EXCERPTS} (SELECT entry FROM excerpts WHERE author = ?1)");
        self.db
            .run(&sql, params![person.id.number(), format!("{}:*", person.network.as_str()), BLANK])
            .map(drop)
    }

    /// Erases the messages whose time is up, and those from before `retained`.
    pub fn expire(&self, retained: Timestamp) -> Result<()> {
        let sql = "DELETE FROM room_messages WHERE expires_at <= ? OR at < ?";
        self.db.run(sql, [now(), retained.as_millisecond()])?;
        self.db.job_posts().expire(retained)
    }
}

/// Reads an entry, if it is a person's message.
fn said(row: &Row<'_>) -> rusqlite::Result<Option<Stored>> {
    let entry = entry(row, 1);
    let text = Untrusted::new(entry.spoken().unwrap_or_default());
    let Entry::Said(said) = entry else { return Ok(None) };
    let Author { id, name, kind } = said.author;
    let own = |voice: Voice| {
        (voice.id() == Some(id)).then(|| Voice { speaker: Some((id, name.clone())), ..voice })
    };
    let voices =
        optional_json::<Vec<Voice>>(row, 4)?.into_iter().flatten().filter_map(own).collect();
    let message = PastMessage {
        id: row.get(2)?,
        sender: Sender { id, name, kind, badges: None },
        text,
        sent_at: said.stamp.map_or(time(row, 3)?, |it| it.at),
        forwarded: said.forwarded,
        addressed: said.attention == Attention::Addressed,
    };
    Ok(Some(Stored { session: row.get(0)?, message, voices }))
}
