//! All SQL, and the migrations.
//!
//! Calls are synchronous. With WAL a commit takes tens of microseconds, less than a hop to another
//! thread, and a transaction that cannot span an `await` is easy to reason about.

mod audit;
mod backup;
mod calls;
mod capacity;
mod claims;
mod database;
mod erasure;
mod grants;
mod held;
mod images;
mod inbox;
mod index;
mod jobs;
mod json;
mod ledger;
mod memories;
mod moves;
mod outbox;
mod overview;
mod pins;
mod search;
mod skill_drafts;
mod skills;
mod sources;
mod summaries;
mod tidy;
mod transcripts;
mod turn;
mod usage;
mod words;

pub use audit::Order;
pub use calls::{CallState, Card, Caution, Origin, StoredCall};
pub use capacity::Capacity;
pub use claims::Claim;
pub use database::{AFTER_FAILURE, Db, Store, StoreError, Wake};
pub use grants::Grant;
pub use jobs::{JobRecord, JobState, Run, RunOutcome, RunRow, Stage};
pub use memories::{Full, MemoryVersion};
pub use outbox::{NewPost, Post, PostId, Shown};
pub use pins::Pin;
pub use search::Found;
pub use skill_drafts::SkillDraft;
pub use skills::{SkillRecord, SkillVersion};
pub use sources::Source;
pub use transcripts::{Standing, Transcript, TranscriptId};
pub use turn::{Lane, Request, Turn, TurnId, Work};
pub use usage::Tally;
pub use words::Query;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;
