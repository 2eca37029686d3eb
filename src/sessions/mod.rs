//! Takes queued turns to their end: workers, slots and cancellation.
//!
//! Nothing is handed from task to task in memory. Each step commits to the store, the commit wakes
//! the worker for the next, and a restart wakes them all.

mod activities;
mod attachments;
mod backlog;
mod closing;
mod identity_test;
mod opening;
mod slots;
mod turns;
mod workers;

pub use activities::{Activities, CutOff};
pub use backlog::is_stale;
pub use slots::CurrentSlots;
pub use turns::Sessions;
pub use workers::Workers;
