//! Reads back what was said in a chat, from its platform's history and from the store.

mod amending;
mod period;
mod reader;

pub use amending::amend;
pub use period::{Omission, Period, Spoken};
pub use reader::{RECENT_FOR, Room};
