//! The messages that have been dealt with, the bot's own among them.

use std::ops::RangeFrom;

use rusqlite::params;

use super::Result;
use super::json::now;
use crate::chat::{Address, MessageId, NativeId, Network, UserId};
use crate::domain::{NewPost, Post, TranscriptId, Wording};

/// What a message's id is unique within.
fn channel(at: Address) -> Address {
    at.shortest().chat.into()
}

subject! {
    /// The messages that have been dealt with.
    Seen, seen
}

impl Seen<'_> {
    /// Records that `message` has been dealt with, and returns whether it is new. One that was only
    /// overheard counts as new, since an edit may have addressed it to the bot.
    pub fn mark_seen(&self, at: Address, message: MessageId) -> Result<bool> {
        let sql = "INSERT INTO seen (channel, message, at) VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET is_overheard = 0 WHERE is_overheard";
        Ok(self.db.run(sql, params![channel(at), message, now()])? > 0)
    }

    /// As `mark_seen`, for a message that is kept and not answered.
    pub fn mark_overheard(&self, at: Address, message: MessageId) -> Result<bool> {
        let sql =
            "INSERT OR IGNORE INTO seen (channel, message, at, is_overheard) VALUES (?, ?, ?, 1)";
        Ok(self.db.run(sql, params![channel(at), message, now()])? > 0)
    }

    /// Whether `message` has had its turn, or has been refused one.
    pub fn was_asked(&self, at: Address, message: MessageId) -> Result<bool> {
        let sql =
            "SELECT count(*) FROM seen WHERE channel = ? AND message = ? AND NOT is_overheard";
        Ok(self.db.count(sql, params![channel(at), message])? > 0)
    }

    /// Records one of the bot's own messages, with what is behind its post.
    pub(super) fn mark_ours(&self, post: &Post, message: MessageId) -> Result<()> {
        let sql =
            "INSERT OR IGNORE INTO seen (channel, message, at, transcript, requester, is_card)
                   VALUES (?, ?, ?, ?, ?, ?)";
        let NewPost { to, transcript, requester, .. } = post.head;
        let is_card = matches!(post.wording, Wording::Card(_));
        let values = params![channel(to), message, now(), transcript, requester, is_card];
        let is_new = self.db.run(sql, values)? > 0;
        match requester {
            Some(person) if is_new => self.db.forgetting().claim_quotes(person, to.chat, message),
            _ => Ok(()),
        }
    }

    /// Whether one of the bot's own messages is a card, which shows names that others chose.
    pub fn is_card(&self, at: Address, ours: MessageId) -> Result<bool> {
        let sql = "SELECT is_card FROM seen WHERE channel = ? AND message = ?";
        Ok(self.db.count(sql, params![channel(at), ours])? > 0)
    }

    /// Whose request one of the bot's own messages answered.
    pub fn requester_behind(&self, at: Address, ours: MessageId) -> Result<Option<UserId>> {
        let sql = "SELECT requester FROM seen WHERE channel = ? AND message = ?";
        Ok(self.db.one(sql, params![channel(at), ours], |row| row.get(0))?.flatten())
    }

    /// Whether `message` has been dealt with.
    pub fn contains(&self, at: Address, message: MessageId) -> Result<bool> {
        let sql = "SELECT count(*) FROM seen WHERE channel = ? AND message = ?";
        Ok(self.db.count(sql, params![channel(at), message])? > 0)
    }

    /// The transcript that one of the bot's own messages came from.
    pub fn transcript_behind(&self, at: Address, ours: MessageId) -> Result<Option<TranscriptId>> {
        let sql = "SELECT transcript FROM seen WHERE channel = ? AND message = ?";
        Ok(self.db.one(sql, params![channel(at), ours], |row| row.get(0))?.flatten())
    }

    /// Drops every id of a message in `chats`, so that no new message is taken for an old one.
    pub fn forget_message_ids(&self, network: Network, chats: &RangeFrom<NativeId>) -> Result<()> {
        // The cast reads the chat's id, and stops at a thread or a lane's suffix.
        let within = |address: &str| {
            format!(
                "{address} GLOB ?1 || ':*' AND CAST(substr({address}, length(?1) + 2) AS INTEGER) >= ?2"
            )
        };
        let statements = [
            format!("DELETE FROM room_messages WHERE {}", within("session")),
            format!("DELETE FROM seen WHERE {}", within("channel")),
            format!("DELETE FROM fates WHERE {}", within("chat")),
            format!("DELETE FROM sightings WHERE {}", within("chat")),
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
        let values = params![network.as_str(), chats.start.number()];
        statements.iter().try_for_each(|sql| self.db.run(sql, values).map(drop))
    }
}
