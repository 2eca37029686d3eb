//! Unattended jobs, which are checked by code and by a second model, and earn the right to post.

mod brief;
mod due;
mod history;
mod maker;
mod outlook;
mod parts;
mod promotion;
mod report;
mod run;
mod scheduler;
mod stage;
mod state;

pub use outlook::Outlook;
pub use parts::Jobs;
pub use report::with_outcome;
pub use run::try_once;
pub use scheduler::start;
pub use stage::{demote, promote};
pub use state::markdown;
