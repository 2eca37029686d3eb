//! All SQL, and the migrations.
//!
//! Calls are synchronous. With WAL a commit takes tens of microseconds, less than a hop to another
//! thread, and a transaction that cannot span an `await` is easy to reason about.

/// Declares the handle for one subject, and the method of `Db` that gives it.
macro_rules! subject {
    ($(#[$doc:meta])* $handle:ident, $accessor:ident) => {
        $(#[$doc])*
        pub struct $handle<'a> {
            db: &'a super::Db<'a>,
        }

        impl super::Db<'_> {
            $(#[$doc])*
            pub fn $accessor(&self) -> $handle<'_> {
                $handle { db: self }
            }
        }
    };
}

mod action_history;
mod actions;
mod arrivals;
mod audit;
mod audit_index;
mod backup;
mod calls;
mod catalogue;
mod claims;
mod costs;
mod database;
mod entries;
mod erasure;
mod error;
mod fates;
mod forgetting;
mod gaps;
mod grants;
mod images;
mod index;
mod job_posts;
mod jobs;
mod json;
mod learnt;
mod long_work;
mod meta;
mod moves;
mod newcomers;
mod notes;
mod opening;
mod outbox;
mod passages;
mod pins;
mod prompt_notes;
mod reminders;
mod reports;
mod rollback;
mod room;
mod saved_answers;
mod saved_listing;
mod search;
mod seen;
mod sightings;
mod skill_drafts;
mod skills;
mod sources;
mod summaries;
mod terms;
mod titles;
mod transcripts;
mod turns;
mod upkeep;
mod uploads;
mod usage;
mod voices;
mod wide_search;
mod words;

pub use action_history::TakenAction;
pub use actions::Reversible;
pub use audit::{AuditRow, Order};
pub use audit_index::AuditKey;
pub use catalogue::{Activity, Dated, Listed};
pub use claims::Claim;
pub use costs::{Expense, Grouping, Share};
pub use database::{AFTER_FAILURE, Db, Store, Wake};
pub use entries::Speakers;
pub use error::StoreError;
pub use fates::{FateFilter, FateRecord};
pub use forgetting::ForgetRequest;
pub use long_work::{Journal, Remaining};
pub use newcomers::Newcomer;
pub use notes::{Full, MemoryVersion};
pub use passages::{IndexedFile, PassageId, PassageIndex, Scored, Vector};
pub use pins::Pin;
pub use room::{Keeping, Stored};
pub use saved_answers::SavedAnswer;
pub use search::Found;
pub use sightings::Sighting;
pub use skill_drafts::SkillDraft;
pub use skills::{SkillRecord, SkillVersion};
pub use terms::Terms;
pub use transcripts::{Standing, Transcript};
pub use usage::Tally;
pub use wide_search::Wording;
pub use words::Query;

/// What a use of the database returns.
pub type Result<T, E = StoreError> = std::result::Result<T, E>;
