//! Takes queued turns to their end: workers, cancellation, outages and erasure.
//!
//! Nothing is handed from task to task in memory. Each step commits to the store, the commit wakes
//! the worker for the next, and a restart wakes them all.

mod activities;
mod attachments;
mod backlog;
mod closing;
mod erasing;
mod identity_test;
mod opening;
mod outage;
mod threads;
mod turns;
mod workers;

pub use activities::{Activities, CutOff};
pub use backlog::is_stale;
pub use turns::Sessions;
pub use workers::Workers;
