//! A group that has a new id takes everything of its own along.

use super::{Result, Wake};
use crate::chat::{Address, ChatId};

/// Columns that hold an address, perhaps with a thread or a lane's suffix after it.
const COLUMNS: [(&str, &str); 10] = [
    ("choices", "chat"),
    ("transcripts", "session"),
    ("transcripts", "audience"),
    ("memories", "audience"),
    ("search_scopes", "audience"),
    ("inbox", "lane"),
    ("newcomers", "address"),
    ("reminders", "audience"),
    ("gaps", "audience"),
    ("saved_answers", "audience"),
];
const IN_JSON: [(&str, &str, &str); 5] = [
    ("transcripts", "place", "$.address"),
    ("inbox", "request", "$.place.address"),
    ("newcomers", "place", "$.address"),
    ("calls", "call", "$.place.address"),
    ("reminders", "place", "$.address"),
];

subject! {
    /// The groups that have a new id.
    Moves, moves
}

impl Moves<'_> {
    /// Returns whether the move is news.
    pub fn record(&self, from: ChatId, to: ChatId) -> Result<bool> {
        let ids = [from.to_string(), to.to_string()];
        // Also after the first time, since a turn that was under way still answers to the old id.
        // The ids of messages start again.
        let posts = "UPDATE outbox SET address = ?2 || substr(address, length(?1) + 1),
                     reply_to = NULL, shown = '[]' WHERE address = ?1 OR address GLOB ?1 || '/*'
                     RETURNING address";
        let moved = self.db.all(posts, ids.each_ref(), |row| row.get(0))?;
        moved.into_iter().for_each(|address| self.db.wake(Wake::Posts(address)));
        if self.db.run("INSERT OR IGNORE INTO moves VALUES (?, ?)", ids.each_ref())? == 0 {
            return Ok(false);
        }
        // The group may have been heard under its new id before the news arrived.
        if self.db.transcripts().current(from.into())?.is_some() {
            self.db.transcripts().close(to.into())?;
        }
        let forget_ids = [
            "DELETE FROM room_messages WHERE session = ?",
            "DELETE FROM job_posts WHERE session = ?",
            "UPDATE inbox SET request = json_set(request, '$.message', NULL) WHERE lane = ?",
            "UPDATE entries SET message = NULL, quoted_message = NULL
             WHERE transcript IN (SELECT id FROM transcripts WHERE session = ?)",
        ];
        for sql in forget_ids {
            self.db.run(sql, [Address::from(from)])?;
        }
        let title =
            "INSERT OR REPLACE INTO titles SELECT ?2, title, voice FROM titles WHERE chat = ?1";
        self.db.run(title, ids.each_ref())?;
        self.db.run("DELETE FROM choices WHERE chat = ?2 AND key IN (SELECT key FROM choices WHERE chat = ?1)", ids.each_ref())?;
        for (table, column) in COLUMNS {
            let sql = format!(
                "UPDATE {table} SET {column} = ?2 || substr({column}, length(?1) + 1)
                 WHERE {column} = ?1 OR {column} GLOB ?1 || '[/#]*'"
            );
            self.db.run(&sql, ids.each_ref())?;
        }
        for (table, column, path) in IN_JSON {
            let sql = format!(
                "UPDATE {table} SET {column} = json_set({column}, '{path}', ?2) WHERE {column} ->> '{path}' = ?1"
            );
            self.db.run(&sql, ids.each_ref())?;
        }
        self.db.turns().busy_lanes()?.into_iter().for_each(|lane| self.db.wake(Wake::Turns(lane)));
        Ok(true)
    }

    /// Oldest first.
    pub fn all(&self) -> Result<Vec<(ChatId, ChatId)>> {
        self.db.all("SELECT old, new FROM moves ORDER BY rowid", [], |row| {
            Ok((row.get::<_, Address>(0)?.chat, row.get::<_, Address>(1)?.chat))
        })
    }

    /// The new id of `chat`, if it has one.
    pub fn new_id_of(&self, chat: ChatId) -> Result<Option<ChatId>> {
        let sql = "SELECT new FROM moves WHERE old = ?";
        self.db.one(sql, [Address::from(chat)], |row| Ok(row.get::<_, Address>(0)?.chat))
    }
}
