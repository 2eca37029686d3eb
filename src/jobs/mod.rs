//! Unattended jobs, which are checked by code and by a second model, and earn the right to post.

mod brief;
mod due;
mod maker;
mod report;
mod run;
mod scheduler;
mod stage;
mod state;

pub use run::try_once;
pub use scheduler::start;
pub use stage::{demote, promote};
pub use state::markdown;
