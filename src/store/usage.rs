//! What each model has been used for, by the day.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::Result;
use super::json::{DAY, now};
use crate::chat::UserId;

const RECENT_DAYS: i64 = 7;

/// What a model's answers have cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub answers: u64,
    /// Tokens, of which `cached` were served from the provider's cache.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    /// Answers in which the model misnamed itself.
    pub slips: u64,
}

impl Tally {
    /// Adds `more` to it.
    pub fn add(&mut self, more: &Self) {
        self.answers += more.answers;
        self.input = self.input.saturating_add(more.input);
        self.cached = self.cached.saturating_add(more.cached);
        self.output = self.output.saturating_add(more.output);
        self.slips += more.slips;
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let count =
            |column| row.get(column).map(|sum: Option<i64>| sum.unwrap_or(0).unsigned_abs());
        let answers = count(0)?;
        let input = count(1)?;
        let cached = count(2)?;
        Ok(Self { answers, input, cached, output: count(3)?, slips: count(4)? })
    }
}

subject! {
    /// What people and models have used.
    UsageRecords, usage
}

impl UsageRecords<'_> {
    /// Counts against `payer`'s allowance, and in the model's record.
    pub fn charge(&self, payer: UserId, model: &str, tally: &Tally) -> Result<()> {
        self.spend(payer, tally.input.saturating_add(tally.output))?;
        self.add(model, tally)
    }

    /// Counts `tally` as a use of `model`, at nobody's cost.
    pub fn add(&self, model: &str, tally: &Tally) -> Result<()> {
        let sql = "INSERT INTO usage VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET
                   answers = answers + ?3, input = input + ?4, cached = cached + ?5,
                   output = output + ?6, slips = slips + ?7";
        // The counts come from a server, and must not be able to overflow a column.
        let [answers, input, cached, output, slips] =
            [tally.answers, tally.input, tally.cached, tally.output, tally.slips]
                .map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        self.db
            .run(sql, params![now() / DAY, model, answers, input, cached, output, slips])
            .map(drop)
    }

    /// All that each model has ever been used for.
    pub fn by_model(&self) -> Result<Vec<(String, Tally)>> {
        let sql = "SELECT sum(answers), sum(input), sum(cached), sum(output), sum(slips), model FROM usage GROUP BY model";
        self.db.all(sql, [], |row| Ok((row.get(5)?, Tally::read(row)?)))
    }

    /// The start of each of the last `days` days with its use, oldest first.
    pub fn by_day(&self, days: i64) -> Result<Vec<(Timestamp, Tally)>> {
        let sql = "SELECT sum(answers), sum(input), sum(cached), sum(output), sum(slips) FROM usage WHERE day = ?";
        let of = |day| {
            let start = Timestamp::from_millisecond(day * DAY).unwrap_or_default();
            Ok((start, self.db.one(sql, [day], Tally::read)?.unwrap_or_default()))
        };
        (0..days).rev().map(|ago| of(now() / DAY - ago)).collect()
    }

    /// The last seven days together.
    pub fn recent(&self, model: &str) -> Result<Tally> {
        let sql = "SELECT sum(answers), sum(input), sum(cached), sum(output), sum(slips) FROM usage
                   WHERE day > ? AND model = ?";
        Ok(self
            .db
            .one(sql, params![now() / DAY - RECENT_DAYS, model], Tally::read)?
            .unwrap_or_default())
    }

    /// Tokens since midnight UTC.
    pub fn spent_today(&self, person: UserId) -> Result<i64> {
        let sql = "SELECT tokens FROM spending WHERE day = ? AND person = ?";
        self.db.count(sql, params![now() / DAY, person])
    }

    /// Counts `tokens` against what `person` may use today.
    pub fn spend(&self, person: UserId, tokens: u64) -> Result<()> {
        let sql = "INSERT INTO spending VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET tokens = tokens + ?3";
        let tokens = u32::try_from(tokens).unwrap_or(u32::MAX);
        self.db.run(sql, params![now() / DAY, person, tokens]).map(drop)
    }
}
