//! The events that wait for their senders' roles to be looked up.

use rusqlite::params;

use super::Result;
use super::json::{Json, json};
use crate::chat::{Address, ChatId, UserId};
use crate::domain::Arrival;

subject! {
    /// The events that are stored and not yet admitted.
    Arrivals, arrivals
}

impl Arrivals<'_> {
    /// Adds an event at the end of its chat's queue.
    pub fn add(&self, chat: ChatId, sender: Option<UserId>, arrival: &Arrival) -> Result<()> {
        let sql = "INSERT INTO arrivals (chat, sender, arrival) VALUES (?, ?, ?)";
        self.db.run(sql, params![Address::from(chat), sender, Json(arrival)]).map(drop)
    }

    /// The oldest `most` of `chat`, each with its id.
    pub fn oldest(&self, chat: ChatId, most: u32) -> Result<Vec<(i64, Arrival)>> {
        let sql = "SELECT id, arrival FROM arrivals WHERE chat = ? ORDER BY id LIMIT ?";
        self.db.all(sql, params![Address::from(chat), most], |row| Ok((row.get(0)?, json(row, 1)?)))
    }

    /// The event `id`, unless it has been erased.
    pub fn get(&self, id: i64) -> Result<Option<Arrival>> {
        self.db.one("SELECT arrival FROM arrivals WHERE id = ?", [id], |row| json(row, 0))
    }

    /// Drops an event that has been dealt with.
    pub fn remove(&self, id: i64) -> Result<()> {
        self.db.run("DELETE FROM arrivals WHERE id = ?", [id]).map(drop)
    }

    /// The chats in which an event waits.
    pub fn chats(&self) -> Result<Vec<ChatId>> {
        self.db
            .all("SELECT DISTINCT chat FROM arrivals", [], |row| Ok(row.get::<_, Address>(0)?.chat))
    }

    /// Drops the events of `person` in every chat but `spared`.
    pub fn remove_all_of(&self, person: UserId, spared: Option<ChatId>) -> Result<()> {
        let sql = "DELETE FROM arrivals WHERE sender = ? AND chat IS NOT ?";
        self.db.run(sql, params![person, spared.map(Address::from)]).map(drop)
    }

    /// Takes quotes of `person` out of the messages that wait.
    pub(super) fn unquote(&self, person: UserId) -> Result<()> {
        let sql = "UPDATE arrivals SET arrival = json_remove(arrival, ?2)
                   WHERE arrival ->> (?2 || '.author.id') = ?1";
        let paths = ["$.message.quote", "$.message.thread_starter", "$.edit.quote"];
        paths.iter().try_for_each(|path| self.db.run(sql, params![person, path]).map(drop))
    }
}
