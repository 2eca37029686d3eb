//! Small facts: what has been seen, what has been spent, and whether tools are paused.

use std::ops::RangeFrom;

use jiff::Timestamp;
use rusqlite::params;

use super::json::{now, time};
use super::{Db, Result, TranscriptId, Wake};
use crate::chat::{Address, ChatId, MessageId, Network, UserId};

pub(super) const DAY: i64 = 24 * 3600 * 1000;

/// What a message's id is unique within.
fn channel(at: Address) -> Address {
    match at.chat.network {
        Network::Discord => ChatId { id: at.channel(), ..at.chat }.into(),
        Network::Telegram | Network::Local => at.chat.into(),
    }
}

impl Db<'_> {
    /// Returns whether the message is new. `from` is the transcript behind one of our own.
    pub fn see(&self, at: Address, message: MessageId, from: Option<TranscriptId>) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?)";
        Ok(self.run(sql, params![channel(at), message, from, now()])? > 0)
    }

    pub fn has_seen(&self, at: Address, message: MessageId) -> Result<bool> {
        let sql = "SELECT count(*) FROM seen WHERE channel = ? AND message = ?";
        Ok(self.count(sql, params![channel(at), message])? > 0)
    }

    pub fn transcript_behind(&self, at: Address, ours: MessageId) -> Result<Option<TranscriptId>> {
        let sql = "SELECT transcript FROM seen WHERE channel = ? AND message = ?";
        Ok(self.one(sql, params![channel(at), ours], |row| row.get(0))?.flatten())
    }

    /// Records the bot's account on its network, and returns the id that was recorded before.
    pub fn replace_account(&self, account: UserId) -> Result<Option<i64>> {
        let key = format!("account {}", account.network.as_str());
        let sql = "SELECT CAST(value AS INTEGER) FROM meta WHERE key = ?";
        let former = self.one(sql, [&key], |row| row.get(0))?;
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, account.id.to_string()])?;
        Ok(former)
    }

    /// Drops every id of a message in `chats`, so that no new message is taken for an old one.
    pub fn forget_message_ids(&self, network: Network, chats: &RangeFrom<i64>) -> Result<()> {
        // The cast reads the chat's id, and stops at a thread or a lane's suffix.
        let within = |address: &str| {
            format!(
                "{address} GLOB ?1 || ':*' AND CAST(substr({address}, length(?1) + 2) AS INTEGER) >= ?2"
            )
        };
        let statements = [
            format!("DELETE FROM seen WHERE {}", within("channel")),
            format!("UPDATE outbox SET reply_to = NULL WHERE {}", within("address")),
            format!(
                "UPDATE entries SET message = NULL, quoted_message = NULL
                 WHERE transcript IN (SELECT id FROM transcripts WHERE {})",
                within("session")
            ),
            format!(
                "UPDATE inbox SET request = json_set(request, '$.message', NULL) WHERE {}",
                within("lane")
            ),
            format!(
                "UPDATE calls SET call = json_set(call, '$.message', NULL) WHERE {}",
                within("(call ->> '$.place.address')")
            ),
        ];
        let values = params![network.as_str(), chats.start];
        statements.iter().try_for_each(|sql| self.run(sql, values).map(drop))
    }

    /// Has every unfinished post on `network` sent again. One account cannot edit another's
    /// messages, and does not hear of presses on its cards.
    pub fn show_posts_anew(&self, network: Network) -> Result<()> {
        let sql = "UPDATE outbox SET shown = '[]', revision = revision + 1
                   WHERE address GLOB ? || ':*' RETURNING address";
        let addresses = self.all(sql, [network.as_str()], |row| row.get(0))?;
        addresses.into_iter().for_each(|address| self.wake(Wake::Posts(address)));
        Ok(())
    }

    /// Tokens since midnight UTC.
    pub fn spent_today(&self, person: UserId) -> Result<i64> {
        let sql = "SELECT tokens FROM spending WHERE day = ? AND person = ?";
        self.count(sql, params![now() / DAY, person])
    }

    pub fn spend(&self, person: UserId, tokens: u64) -> Result<()> {
        let sql = "INSERT INTO spending VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET tokens = tokens + ?3";
        let tokens = u32::try_from(tokens).unwrap_or(u32::MAX);
        self.run(sql, params![now() / DAY, person, tokens]).map(drop)
    }

    pub fn is_paused(&self) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM meta WHERE key = 'paused' AND value = '1'", [])? > 0)
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        let value = if paused { "1" } else { "0" };
        self.run("INSERT OR REPLACE INTO meta VALUES ('paused', ?)", [value]).map(drop)
    }

    pub fn checkpoint(&self, network: Network) -> Result<Option<Timestamp>> {
        let sql = "SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'checkpoint ' || ?";
        self.one(sql, [network.as_str()], |row| time(row, 0))
    }

    pub fn set_checkpoint(&self, network: Network, at: Timestamp) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO meta VALUES ('checkpoint ' || ?, ?)";
        self.run(sql, params![network.as_str(), at.as_millisecond()]).map(drop)
    }

    /// True only once for each `key`, across restarts.
    pub fn is_first_time(&self, key: &str) -> Result<bool> {
        Ok(self.run("INSERT OR IGNORE INTO meta VALUES (?, '')", [key])? > 0)
    }

    /// Changes one row, since only a real write shows that the disk takes one.
    pub fn touch(&self) -> Result<()> {
        self.run("INSERT OR REPLACE INTO meta VALUES ('touched', ?)", [now().to_string()]).map(drop)
    }
}
