//! All SQL, and the migrations.
//!
//! Calls are synchronous. With WAL a commit takes tens of microseconds, less than a hop to another
//! thread, and a transaction that cannot span an `await` is easy to reason about.

mod audit;
mod calls;
mod capacity;
mod database;
mod erasure;
mod grants;
mod images;
mod inbox;
mod json;
mod ledger;
mod moves;
mod outbox;
mod pins;
mod skill_drafts;
mod skills;
mod summaries;
mod transcripts;
mod usage;

pub use audit::Order;
pub use calls::{CallState, Card, Caution, Origin, StoredCall};
pub use capacity::Capacity;
pub use database::{Db, Store, StoreError, Wake};
pub use grants::Grant;
pub use inbox::{Lane, Request, Turn, TurnId, Work};
pub use outbox::{NewPost, Post, PostId, Shown};
pub use pins::Pin;
pub use skill_drafts::SkillDraft;
pub use skills::{SkillRecord, SkillVersion};
pub use transcripts::{Standing, Transcript, TranscriptId};
pub use usage::Tally;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;
