//! What became of each recent message, without its text.
//!
//! Most messages in a busy chat cause no other write, so fates are gathered in memory and written
//! together. A crash loses the last moment's, which only explain and decide nothing.

use std::time::Duration;

use clap::ValueEnum;
use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;

use super::json::{now, time};
use super::{Result, Store, Wake};
use crate::chat::{Address, MessageId, UserId};
use crate::domain::{Fate, FateNote, NewPost, Request, Work};
use crate::time::ago;

const KEPT: Duration = Duration::from_secs(3 * 24 * 3600);
const MOST_ROWS: i64 = 100_000;
/// How many unwritten notes are searched for one that a new note replaces.
const LOOKED_BACK: usize = 64;

/// One message, and what became of it.
#[derive(Serialize)]
pub struct FateRecord {
    #[serde(skip)]
    pub id: i64,
    /// When it arrived.
    pub at: Timestamp,
    pub session: Address,
    pub message: MessageId,
    pub sender: UserId,
    pub fate: Fate,
    /// The model's or the platform's error.
    pub detail: Option<String>,
}

/// Which messages to list. What is `None` lets all through.
#[derive(Clone, Copy, Default)]
pub struct FateFilter {
    /// A chat with its threads, or one of those.
    pub chat: Option<Address>,
    pub person: Option<UserId>,
    pub message: Option<MessageId>,
    pub fate: Option<Fate>,
    /// Only those that came before the record with this id.
    pub before: Option<i64>,
}

subject! {
    /// What became of recent messages.
    Fates, fates
}

impl Fates<'_> {
    /// Has `note` written soon, if this transaction is committed.
    pub fn note(&self, note: FateNote) {
        self.db.fate_notes.borrow_mut().push(note);
    }

    /// As `note`, for the message that `request` is to answer, if there is one.
    pub fn note_for(&self, request: &Request, fate: Fate, detail: Option<String>) {
        if let (Some(message), Work::Answer(_)) = (request.message, &request.work) {
            let sender = Some(request.requester.id());
            self.note(FateNote { session: request.place.address, message, sender, fate, detail });
        }
    }

    /// As `note`, for the message that a turn's post replies to, which the platform has refused.
    pub fn note_refusal(&self, post: &NewPost, error: String) {
        if let Some(message) = post.reply_to.filter(|_| post.transcript.is_some()) {
            self.note(FateNote {
                session: post.to,
                message,
                sender: None,
                fate: Fate::ReplyRefused,
                detail: Some(error),
            });
        }
    }

    /// The newest `most` messages that pass `filter`.
    pub fn newest(&self, filter: &FateFilter, most: u32) -> Result<Vec<FateRecord>> {
        let sql = "SELECT id, at, session, message, sender, shown_fate, detail FROM (
                SELECT *, iif(fate = 'answered' AND EXISTS (
                    SELECT 1 FROM outbox WHERE address = session AND reply_to = message
                        AND transcript NOT NULL AND shown_revision < revision
                ), 'sending', fate) AS shown_fate FROM fates)
            WHERE id < ?1 AND (?2 IS NULL OR ?2 IN (chat, session) OR session GLOB ?3)
                AND (?4 IS NULL OR sender = ?4) AND (?5 IS NULL OR message = ?5)
                AND (?6 IS NULL OR shown_fate = ?6)
            ORDER BY id DESC LIMIT ?7";
        let FateFilter { chat, person, message, fate, before } = *filter;
        // A thread that is a channel may be named without its parent.
        let as_thread = chat.map(|it| format!("{}:*/{}", it.chat.network.as_str(), it.chat.id));
        let values = params![
            before.unwrap_or(i64::MAX),
            chat,
            as_thread,
            person,
            message,
            fate.map(Fate::name),
            most
        ];
        self.db.all(sql, values, |row| {
            Ok(FateRecord {
                id: row.get(0)?,
                at: time(row, 1)?,
                session: row.get(2)?,
                message: row.get(3)?,
                sender: row.get(4)?,
                fate: fate_in(row, 5)?,
                detail: row.get(6)?,
            })
        })
    }

    /// How many of the messages since `since` have met each fate, the commonest first.
    pub fn counts(&self, since: Timestamp) -> Result<Vec<(Fate, i64)>> {
        let sql = "SELECT fate, count(*) FROM fates WHERE at >= ? GROUP BY 1 ORDER BY 2 DESC";
        self.db.all(sql, [since.as_millisecond()], |row| Ok((fate_in(row, 0)?, row.get(1)?)))
    }

    /// Drops those from before `retained`, and those that are no longer recent. A refused reply
    /// stays, since its transcript would otherwise show it as sent.
    pub fn expire(&self, retained: Timestamp) -> Result<()> {
        let sql = "DELETE FROM fates WHERE at < ? OR (at < ? AND fate != 'reply_refused')";
        self.db.run(sql, [retained.as_millisecond(), ago(KEPT).as_millisecond()]).map(drop)
    }

    /// Drops those of `person`, also what this transaction has noted.
    pub(super) fn forget(&self, person: UserId) -> Result<()> {
        self.db.fate_notes.borrow_mut().retain(|note| note.sender != Some(person));
        self.db.run("DELETE FROM fates WHERE sender = ?", [person]).map(drop)
    }

    fn write(&self, notes: &[FateNote]) -> Result<()> {
        // An event that is offered again may no longer look addressed.
        let add = "INSERT INTO fates (chat, message, session, sender, at, fate, detail)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT DO UPDATE SET session = ?3, fate = ?6, detail = ?7 WHERE ?6 != 'not_addressed'";
        let amend = "UPDATE fates SET fate = ?, detail = ?
            WHERE chat = ? AND message = ? AND fate IN ('answered', 'on_card')";
        for FateNote { session, message, sender, fate, detail } in notes {
            let chat = Address::from(session.chat);
            match sender {
                Some(sender) => self.db.run(
                    add,
                    params![chat, message, session, sender, now(), fate.name(), detail],
                )?,
                None => self.db.run(amend, params![fate.name(), detail, chat, message])?,
            };
        }
        self.db
            .run("DELETE FROM fates WHERE id <= (SELECT max(id) FROM fates) - ?", [MOST_ROWS])
            .map(drop)
    }
}

fn fate_in(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<Fate> {
    Ok(Fate::from_str(row.get_ref(column)?.as_str()?, false).unwrap_or(Fate::OwnFault))
}

impl Store {
    /// Has `note` written soon.
    pub fn note_fate(&self, note: FateNote) {
        let mut notes = self.fate_notes.lock();
        if notes.is_empty() {
            self.send(Wake::Fates);
        }
        // A quick turn has ended before its beginning is written.
        let is_outdated = |old: &&mut FateNote| {
            (old.session, old.message, old.fate) == (note.session, note.message, Fate::Waiting)
                && note.sender.is_some()
                && note.fate != Fate::NotAddressed
        };
        match notes.iter_mut().rev().take(LOOKED_BACK).find(is_outdated) {
            Some(old) => *old = note,
            None => notes.push(note),
        }
    }

    /// Writes the fates that have been noted. They are not worth holding anything up for, so a
    /// database that fails loses them.
    pub fn write_fates(&self) {
        let notes = std::mem::take(&mut *self.fate_notes.lock());
        if !notes.is_empty()
            && let Err(error) = self.write(|db| db.fates().write(&notes))
        {
            tracing::debug!(%error, "cannot record what became of some messages");
        }
    }
}
