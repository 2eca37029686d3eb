//! What is made from the config and shared by the parts of the core: models, tools and limits.

mod billing;
mod budget;
mod current;
mod dependencies;
mod follow_ups;
mod moves;
mod notices;
mod picture_memory;
mod placing;
mod slots;
mod tasks;
mod throttle;

pub use billing::{AskError, charge, consult, is_out_of_tokens, tally_of, why_out_of_tokens};
pub use budget::Budget;
pub use current::{CurrentServices, Services, StartError};
pub use dependencies::{Dependency, DependencyKind};
pub use follow_ups::FollowUps;
pub use moves::follow_move;
pub use notices::{NoticeLimiter, Topic};
pub use picture_memory::PictureMemory;
pub use placing::{locate, note_place};
pub use slots::{Slot, Slots};
pub use tasks::{Queue, Tasks};
pub use throttle::{Bucket, Throttle};
