//! Who wrote which message, for a platform that cannot be asked. No words and no names are kept.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::now;
use crate::chat::{Address, ChatId, MessageId, UserId};
use crate::time::ago;

/// For this long a bot can delete a message, less a margin.
const KEPT: Duration = Duration::from_mins(48 * 60 - 5);

/// A message that the bot has seen, itself or quoted in another.
pub struct Sighting {
    pub id: MessageId,
    pub session: Address,
    /// `None` for the bot itself.
    pub author: Option<UserId>,
    /// A quote does not say.
    pub sent_at: Option<Timestamp>,
}

subject! {
    /// The messages that the bot has seen lately.
    Sightings, sightings
}

impl Sightings<'_> {
    /// Records a message, or keeps one that is known for longer.
    pub fn add(&self, Sighting { id, session, author, sent_at }: &Sighting) -> Result<()> {
        let sql = "INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at";
        let sent_at = sent_at.map(Timestamp::as_millisecond);
        self.db
            .run(sql, params![Address::from(session.chat), id, session, author, sent_at, now()])
            .map(drop)
    }

    /// The message `id`, if it is in `within` or one of its topics.
    pub fn get(&self, within: Address, id: MessageId) -> Result<Option<Sighting>> {
        let sql = "SELECT session, author FROM sightings WHERE chat = ? AND message = ?";
        let found = self.db.one(sql, params![Address::from(within.chat), id], |row| {
            Ok(Sighting { id, session: row.get(0)?, author: row.get(1)?, sent_at: None })
        })?;
        Ok(found.filter(|it| within.covers(it.session)))
    }

    /// The newest `most` that `author` has sent in `within` or its topics since `since`, newest first.
    pub fn by(
        &self,
        author: UserId,
        within: Address,
        since: Timestamp,
        most: u32,
    ) -> Result<Vec<MessageId>> {
        let sql = "SELECT message FROM sightings INDEXED BY sightings_author
                   WHERE author = ?1 AND sent_at >= ?2 AND ?3 IN (chat, session) ORDER BY message DESC LIMIT ?4";
        let since = since.max(ago(KEPT)).as_millisecond();
        self.db.all(sql, params![author, since, within, most], |row| row.get(0))
    }

    /// Follows the deletion of a message.
    pub fn remove(&self, chat: ChatId, id: MessageId) -> Result<()> {
        let sql = "DELETE FROM sightings WHERE chat = ? AND message = ?";
        self.db.run(sql, params![Address::from(chat), id]).map(drop)
    }

    /// Drops those that are too old, or from before `retained`.
    pub fn expire(&self, retained: Timestamp) -> Result<()> {
        self.db
            .run("DELETE FROM sightings WHERE at < ?", [retained.max(ago(KEPT)).as_millisecond()])
            .map(drop)
    }
}
