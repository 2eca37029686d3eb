//! The core as the platforms see it: decides which events are heard, and stores those that are.

mod access;
mod admission;
mod bot_streaks;
mod claim;
mod edits;
mod inbox;
mod quotes;

pub use access::AccessCheck;
pub use admission::Admission;
pub use bot_streaks::BotStreaks;
pub use inbox::Intake;
