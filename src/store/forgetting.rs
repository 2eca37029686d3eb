//! `/forget`. What is quick is done at once, and the person's turns are erased step by step.

use rusqlite::params;

use super::json::Json;
use super::voices::without_name;
use super::{Remaining, Result, Wake};
use crate::chat::{Address, ChatId, MessageId, UserId};
use crate::context::Entry;
use crate::domain::{NewPost, Work};

/// One `/forget` that is not finished.
pub struct ForgetRequest {
    pub id: i64,
    /// How many entries, notes and reminders it erases.
    pub count: i64,
    /// Whether a reader of the database has kept it from being finished for some time.
    pub is_held_up: bool,
    /// Where to say that it is done, unless the caller waits for that.
    pub report_to: Option<NewPost>,
}

subject! {
    /// The requests to be forgotten.
    Forgetting, forgetting
}

impl Forgetting<'_> {
    /// Erases the notes of `person`, their name and every quote of them, and queues the erasure of
    /// their turns. Their voice stays for as long as something that it may have shaped does.
    pub fn begin(&self, person: UserId, report_to: Option<NewPost>) -> Result<ForgetRequest> {
        self.unname(person)?;
        self.db.fates().forget(person)?;
        self.unquote(person)?;
        self.db.room().forget(person)?;
        self.db.gaps().forget(person)?;
        self.db.newcomers().forget(person)?;
        self.db.saved_answers().forget(person)?;
        let calls = "DELETE FROM calls WHERE state IN ('denied', 'expired', 'done', 'unknown')
                     AND call ->> '$.requester.sender.id' = ?";
        let side_turns = "DELETE FROM entries WHERE transcript IN
                          (SELECT id FROM transcripts WHERE standing = 'side' AND opener ->> '$.id' = ?)";
        for sql in [calls, side_turns, "DELETE FROM sources WHERE requester = ?"] {
            self.db.run(sql, [person])?;
        }
        let count = self.db.notes().forget(person)?
            + self.db.run("DELETE FROM reminders WHERE owner = ?", [person])? as i64
            + self.db.count("SELECT count(*) FROM entries WHERE requester = ?", [person])?;
        let sql = "INSERT INTO erasures (person, through, count, address, reply_to)
                   VALUES (?, (SELECT coalesce(max(id), 0) FROM entries), ?, ?, ?)";
        let address = report_to.map(|it| it.to);
        let reply_to = report_to.and_then(|it| it.reply_to);
        let id = self.db.insert(sql, params![person, count, address, reply_to])?;
        self.db.wake(Wake::Erasures);
        Ok(ForgetRequest { id, count, is_held_up: false, report_to })
    }

    /// The requests that are not finished, oldest first.
    pub fn unfinished(&self) -> Result<Vec<ForgetRequest>> {
        self.db.all(
            "SELECT id, count, address, reply_to, held_up FROM erasures ORDER BY id",
            [],
            |row| {
                let reply_to: Option<MessageId> = row.get(3)?;
                let report_to =
                    row.get::<_, Option<Address>>(2)?.map(|to| NewPost::notice(to, reply_to));
                Ok(ForgetRequest {
                    id: row.get(0)?,
                    count: row.get(1)?,
                    is_held_up: row.get(4)?,
                    report_to,
                })
            },
        )
    }

    /// Erases one turn that `request` covers. The newest goes first, since prompts hold those.
    pub fn erase_a_turn(&self, request: &ForgetRequest) -> Result<Remaining> {
        let sql = "DELETE FROM entries WHERE id IN (
                       SELECT e.id FROM erasures r CROSS JOIN entries e INDEXED BY entries_turn
                       WHERE r.id = ? AND e.requester = r.person AND e.id <= r.through AND e.turn = (
                           SELECT turn FROM entries WHERE requester = r.person AND id <= r.through
                           ORDER BY id DESC LIMIT 1))";
        Ok(if self.db.run(sql, [request.id])? > 0 { Remaining::More } else { Remaining::Nothing })
    }

    /// Records that only a reader of the database keeps `request` from being finished.
    pub fn hold_up(&self, request: &ForgetRequest) -> Result<()> {
        self.db.run("UPDATE erasures SET held_up = 1 WHERE id = ?", [request.id]).map(drop)
    }

    /// Records that nothing of `request` is left on the disk.
    pub fn finish(&self, request: &ForgetRequest) -> Result<()> {
        self.db.run("DELETE FROM erasures WHERE id = ?", [request.id]).map(drop)
    }

    /// Makes earlier quotes of `answer` go when `person` is forgotten. A reply can arrive before the
    /// platform has told the bot its own message's id, and then nothing says whom that answered.
    pub(super) fn claim_quotes(
        &self,
        person: UserId,
        chat: ChatId,
        answer: MessageId,
    ) -> Result<()> {
        let stored = "UPDATE entries INDEXED BY entries_quoted_message SET quoted_author = ?1
                      WHERE quoted_message = ?2 AND quoted_author IS NULL AND EXISTS (
                          SELECT 1 FROM transcripts t WHERE t.id = entries.transcript
                          AND (t.session = ?3 OR t.session GLOB ?3 || '/*'))";
        self.db.run(stored, params![person, answer, chat.to_string()])?;
        for mut turn in self.db.turns().quoting(chat, answer)? {
            if let Work::Answer(Entry::Said(said)) | Work::Record(Entry::Said(said)) =
                &mut turn.request.work
                && let Some(quote) = &mut said.quote
            {
                quote.answers = Some(person);
                self.db.turns().update(&turn)?;
            }
        }
        Ok(())
    }

    fn unname(&self, person: UserId) -> Result<()> {
        // A voice keeps the earliest entry that it was there for, however often it is made nameless.
        let nameless = "INSERT INTO voices
                        SELECT transcript, json_set(voice, '$.speaker[1]', '?'), first_entry, present FROM voices
                        WHERE instr(voice, ?1) AND voice ->> '$.speaker[0]' = ?1
                        ON CONFLICT DO UPDATE SET first_entry = min(first_entry, excluded.first_entry),
                present = max(present, excluded.present)";
        let named = "DELETE FROM voices WHERE instr(voice, ?1) AND voice ->> '$.speaker[0]' = ?1
                     AND voice ->> '$.speaker[1]' != '?'";
        let openers = "UPDATE transcripts SET opener = json_set(opener, '$.name', '?')
                       WHERE opener ->> '$.id' = ?";
        let titles = "UPDATE titles SET voice = json_set(voice, '$.speaker[1]', '?')
                      WHERE voice ->> '$.speaker[0]' = ?";
        let in_lists = [("inbox", "request"), ("calls", "call")].map(|(table, column)| {
            let voices = without_name(&format!("{column}, '$.voices'"));
            format!(
                "UPDATE {table} SET {column} = json_set({column}, '$.voices', {voices})
                 WHERE instr({column}, ?1) AND json_valid({column})"
            )
        });
        for sql in [nameless, named, openers, titles]
            .into_iter()
            .chain(in_lists.iter().map(String::as_str))
        {
            self.db.run(sql, [person])?;
        }
        self.db.skill_drafts().unname(person)
    }

    /// Takes out quotes of `person` and of the answers to them, in transcripts and in queues.
    fn unquote(&self, person: UserId) -> Result<()> {
        let pictures = "DELETE FROM images WHERE entry IN (SELECT id FROM entries WHERE quoted_author = ?
                        AND iif(json_valid(entry), entry -> '$.said.quote.enclosures', 1) NOT NULL)";
        self.db.run(pictures, [person])?;
        let stored = "UPDATE entries SET entry = iif(json_valid(entry), json_remove(entry, '$.said.quote'), ?),
                      quoted_author = NULL, quoted_message = NULL WHERE quoted_author = ?";
        self.db.run(stored, params![Json(Entry::damaged()), person])?;
        for work in ["answer", "record"] {
            let quote = format!("$.work.{work}.said.quote");
            let queued = format!(
                "UPDATE inbox SET request = json_remove(request, '{quote}', '$.quoted_attachments')
                 WHERE instr(request, ?1) AND json_valid(request)
                 AND ?1 IN (request ->> '{quote}.author.id', request ->> '{quote}.answers')"
            );
            self.db.run(&queued, [person])?;
        }
        self.db.arrivals().unquote(person)
    }
}
