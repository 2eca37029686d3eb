//! Turns, calls, cards and posts: what the core works on and the store keeps. No I/O.
//!
//! The names of their fields are part of the database's format.

mod arrival;
mod call;
mod capacity;
mod effects;
mod fate;
mod grant;
mod ids;
mod job;
mod post;
mod reminder;
mod report;
mod source;
mod streak;
mod turn;

pub use arrival::Arrival;
pub use call::{Call, CallState, Card, Caution, Detail, Origin};
pub use capacity::Capacity;
pub use effects::{Effect, Effects};
pub use fate::{Fate, FateNote};
pub use grant::Grant;
pub use ids::{PostId, TranscriptId, TurnId};
pub use job::{JobRecord, JobState, Run, RunOutcome, RunRow, Stage};
pub use post::{NewPost, Post, Shown, Wording};
pub use reminder::Reminder;
pub use report::{Report, Reporter, Response};
pub use source::Source;
pub use streak::{StreakCause, StreakEnd};
pub use turn::{Lane, Request, Turn, Work};
