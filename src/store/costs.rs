//! What has been spent on models, by the day.

use rusqlite::params;
use serde::Serialize;

use super::Result;
use super::json::{DAY, now};
use crate::chat::{Address, UserId};

const KEPT_DAYS: i64 = 400;

/// One use of a model.
pub struct Expense<'a> {
    pub community: Option<&'a str>,
    pub at: Address,
    pub person: UserId,
    pub model: &'a str,
    pub tokens: u64,
    /// `None` if the model has no price.
    pub cost: Option<f64>,
}

/// What spending is added up by.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Grouping {
    Person,
    Chat,
    Model,
    Community,
}

impl Grouping {
    /// Its name as it is typed, which is also its column's.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Chat => "chat",
            Self::Model => "model",
            Self::Community => "community",
        }
    }
}

/// The spending of one person, chat, model or community.
#[derive(Serialize)]
pub struct Share {
    /// It is empty for what was spent outside every community.
    pub id: String,
    pub tokens: i64,
    /// `None` if no model behind it has a price.
    pub cost: Option<f64>,
}

subject! {
    /// What has been spent on models.
    Costs, costs
}

impl Costs<'_> {
    /// Records `expense` under its chat, which takes in its threads.
    pub fn add(&self, expense: &Expense<'_>) -> Result<()> {
        let Expense { community, at, person, model, tokens, cost } = *expense;
        let sql = "INSERT INTO costs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                   ON CONFLICT DO UPDATE SET tokens = tokens + ?6, cost = coalesce(cost + ?7, cost, ?7)";
        let (day, tokens) = (now() / DAY, u32::try_from(tokens).unwrap_or(u32::MAX));
        self.db.run(
            sql,
            params![
                day,
                community.unwrap_or_default(),
                Address::from(at.chat),
                person,
                model,
                tokens,
                cost
            ],
        )?;
        for budget in community.into_iter().chain([""]).filter(|_| cost.is_some()) {
            let sql = "INSERT INTO budgets VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET spent = spent + ?3";
            self.db.run(sql, params![day, budget, cost])?;
        }
        Ok(())
    }

    /// What `community` has spent since midnight UTC, or with `None` the whole gateway.
    pub fn today(&self, community: Option<&str>) -> Result<f64> {
        let sql = "SELECT spent FROM budgets WHERE day = ? AND community = ?";
        Ok(self
            .db
            .one(sql, params![now() / DAY, community.unwrap_or_default()], |row| row.get(0))?
            .unwrap_or(0.0))
    }

    /// The spending of the last `days`, today among them, largest first. With a `community`, only its own.
    pub fn shares(&self, by: Grouping, days: u32, community: Option<&str>) -> Result<Vec<Share>> {
        let sql = format!(
            "SELECT {}, sum(tokens), sum(cost) FROM costs WHERE day > ?1 AND (?2 IS NULL OR community = ?2)
             GROUP BY 1 ORDER BY 3 DESC, 2 DESC",
            by.as_str()
        );
        self.db.all(&sql, params![now() / DAY - i64::from(days), community], |row| {
            Ok(Share { id: row.get(0)?, tokens: row.get(1)?, cost: row.get(2)? })
        })
    }

    /// Drops the days that are long past.
    pub(super) fn expire(&self) -> Result<()> {
        self.db.run("DELETE FROM budgets WHERE day < ?", [now() / DAY])?;
        self.db.run("DELETE FROM costs WHERE day < ?", [now() / DAY - KEPT_DAYS]).map(drop)
    }
}
