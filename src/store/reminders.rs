//! The reminders that are still to be posted.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::json::{Json, json, now, time};
use super::{Result, Wake};
use crate::chat::{Audience, Name, Untrusted, UserId};
use crate::domain::Reminder;

const REMINDER: &str =
    "SELECT id, owner, name, place, transcript, voices, text, due_at FROM reminders";

fn numbered(row: &Row<'_>) -> rusqlite::Result<(i64, Reminder)> {
    let reminder = Reminder {
        owner: row.get(1)?,
        name: Name::new(row.get_ref(2)?.as_str()?),
        place: json(row, 3)?,
        transcript: row.get(4)?,
        voices: json(row, 5)?,
        text: Untrusted::new(row.get_ref(6)?.as_str()?),
        due: time(row, 7)?,
    };
    Ok((row.get(0)?, reminder))
}

subject! {
    /// The reminders.
    Reminders, reminders
}

impl Reminders<'_> {
    /// Stores a reminder, and returns its id.
    pub fn add(&self, reminder: &Reminder) -> Result<i64> {
        let sql =
            "INSERT INTO reminders (owner, name, audience, place, transcript, voices, text, due_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let Reminder { owner, name, place, transcript, voices, text, due } = reminder;
        self.db.wake(Wake::Reminders);
        let values = params![
            owner,
            name.as_str(),
            place.audience(),
            Json(place),
            transcript,
            Json(voices),
            text.raw(),
            due.as_millisecond()
        ];
        self.db.insert(sql, values)
    }

    /// The reminder `id`, whoever's it is.
    pub fn get(&self, id: i64) -> Result<Option<Reminder>> {
        Ok(self.db.one(&format!("{REMINDER} WHERE id = ?"), [id], numbered)?.map(|(_, it)| it))
    }

    /// The reminder `id`, if `owner` set it before `audience`.
    pub fn own(&self, owner: UserId, audience: Audience, id: i64) -> Result<Option<Reminder>> {
        Ok(self.get(id)?.filter(|it| it.owner == owner && it.place.audience() == audience))
    }

    /// Those that `owner` set before `audience`, each with its id. The soonest comes first.
    pub fn of(&self, owner: UserId, audience: Audience) -> Result<Vec<(i64, Reminder)>> {
        let sql = format!("{REMINDER} WHERE owner = ? AND audience = ? ORDER BY due_at, id");
        self.db.all(&sql, params![owner, audience], numbered)
    }

    /// The id and the time of each that `owner` set before another audience than this one.
    pub fn elsewhere(&self, owner: UserId, audience: Audience) -> Result<Vec<(i64, Timestamp)>> {
        let sql = "SELECT id, due_at FROM reminders WHERE owner = ? AND audience != ? ORDER BY due_at, id";
        self.db.all(sql, params![owner, audience], |row| Ok((row.get(0)?, time(row, 1)?)))
    }

    /// How many `owner` has, in all chats together.
    pub fn count(&self, owner: UserId) -> Result<i64> {
        self.db.count("SELECT count(*) FROM reminders WHERE owner = ?", [owner])
    }

    /// The id and the time of the one that is due first.
    pub fn soonest(&self) -> Result<Option<(i64, Timestamp)>> {
        let sql = "SELECT id, due_at FROM reminders ORDER BY due_at, id LIMIT 1";
        self.db.one(sql, [], |row| Ok((row.get(0)?, time(row, 1)?)))
    }

    /// Removes the reminder `id`.
    pub fn remove(&self, id: i64) -> Result<()> {
        self.db.run("DELETE FROM reminders WHERE id = ?", [id]).map(drop)
    }

    /// Removes the reminder `id` if it is `owner`'s, and returns whether it was.
    pub fn cancel(&self, owner: UserId, id: i64) -> Result<bool> {
        Ok(self.db.run("DELETE FROM reminders WHERE id = ? AND owner = ?", params![id, owner])? > 0)
    }

    /// In a restored backup, drops those whose time has passed, since the original may have posted
    /// them. It returns how many.
    pub fn settle_restored(&self) -> Result<usize> {
        let dropped = self.db.run("DELETE FROM reminders WHERE copied AND due_at <= ?", [now()])?;
        self.db.run("UPDATE reminders SET copied = 0 WHERE copied", []).map(|_| dropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::Place;
    use crate::domain::TranscriptId;
    use crate::store::Store;

    fn group(address: &str) -> Place {
        Place::untitled(address.parse().unwrap())
    }

    fn reminder_in(place: Place) -> Reminder {
        Reminder {
            owner: "telegram:1001".parse().unwrap(),
            name: Name::new("Ann"),
            place,
            transcript: TranscriptId(1),
            voices: Vec::new(),
            text: Untrusted::new("Tea"),
            due: Timestamp::UNIX_EPOCH,
        }
    }

    #[test]
    fn it_follows_its_group() {
        let [old, new] = ["telegram:-1", "telegram:-2"].map(group);
        let reminder = reminder_in(old.clone());
        let moved = Store::blank().unwrap().write(|db| {
            db.reminders().add(&reminder)?;
            db.moves().record(old.address.chat, new.address.chat)?;
            db.reminders().of(reminder.owner, new.audience())
        });
        assert_eq!(moved.unwrap()[0].1.place, new);
    }

    #[test]
    fn its_transcript_outlives_tidying_for_as_long_as_it_waits() {
        let old = "INSERT INTO transcripts (id, session, audience, standing, persona, place, opener, started_at)
                   VALUES (1, '', '', 'closed', '', '{}', '{}', 0)";
        let left = Store::blank().unwrap().write(|db| {
            let after_tidying = || {
                db.upkeep().tidy().and_then(|()| db.count("SELECT count(*) FROM transcripts", []))
            };
            db.run(old, [])?;
            let id = db.reminders().add(&reminder_in(group("telegram:-1")))?;
            let while_it_waits = after_tidying()?;
            db.reminders().remove(id)?;
            Ok([while_it_waits, after_tidying()?])
        });
        assert_eq!(left.unwrap(), [1, 0]);
    }
}
