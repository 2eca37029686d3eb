//! The core as the platforms see it: decides which events are heard, and stores those that are.

mod access;
mod admission;
mod bot_streaks;
mod claim;
mod edits;
mod inbox;
mod joins;
mod look_ups;
mod overhearing;
mod quotes;
mod reception;
mod settling;
mod sighting;

pub use access::AccessCheck;
pub use admission::Admission;
pub use bot_streaks::BotStreaks;
pub use inbox::Intake;
pub use look_ups::LookUps;
pub use reception::Reception;
