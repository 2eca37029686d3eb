//! `cost_per_day`, for the whole gateway and for each community.

use crate::chat::{Address, Body};
use crate::config::Config;
use crate::domain::NewPost;
use crate::i18n::{Language, Phrase};
use crate::store::{Db, Result};

/// The staff are warned when this much of a budget is spent.
const WARN_AT: f64 = 0.8;

/// One limit that the spending in some place counts against.
pub struct Budget<'a> {
    /// `None` for the whole gateway's.
    pub community: Option<&'a str>,
    pub limit: f64,
    staff: Option<Address>,
    language: Language,
}

impl<'a> Budget<'a> {
    /// Those that hold in `at`: its community's, and then the gateway's.
    pub fn all_at(config: &'a Config, at: Address) -> impl Iterator<Item = Self> {
        let settings = config.at(at);
        let own = settings.community_budget().map(|limit| Self {
            community: settings.community(),
            limit,
            staff: settings.approvals.chat,
            language: settings.language,
        });
        let (staff, language) = config.operators_chat();
        own.into_iter().chain(config.gateway_limits().cost_per_day.limit().map(|limit| Self {
            community: None,
            limit,
            staff,
            language,
        }))
    }

    /// Whether nothing is left of it today.
    pub fn is_spent(&self, db: &Db<'_>) -> Result<bool> {
        Ok(db.costs().today(self.community)? >= self.limit)
    }

    /// Tells the staff if the `cost` that has just been counted took it near its end, or past it.
    pub(super) fn report(&self, db: &Db<'_>, cost: f64) -> Result<()> {
        let spent = db.costs().today(self.community)?;
        let has_passed = |mark: f64| spent - cost < mark && mark <= spent;
        let figures = &format!(
            "{}{spent:.2} / {}",
            self.community.map(|it| format!("{it}: ")).unwrap_or_default(),
            self.limit
        );
        if !has_passed(self.limit) && !has_passed(self.limit * WARN_AT) {
            return Ok(());
        }
        let notice = self.language.say(if spent >= self.limit {
            Phrase::BudgetSpent { figures }
        } else {
            Phrase::BudgetLow { figures }
        });
        tracing::warn!("{notice}");
        self.staff.map_or(Ok(()), |chat| {
            db.outbox().post(NewPost::notice(chat, None), &Body::text(notice))
        })
    }
}
