//! The model loop: prompts, compaction, the reply checks, rounds of calls and delegates.

mod agent_loop;
mod answerer;
mod background;
mod catch_up;
mod checks;
mod compaction;
mod delegates;
mod digest;
mod ending;
mod judge;
mod live_post;
mod members;
mod meter;
mod parts;
mod poll;
mod probe;
mod prompts;
mod proposals;
mod refusals;
mod reminder_time;
mod reminders;
mod render_cache;
mod replay;
mod rounds;
mod scope;
mod send_message;

pub use background::Unfinished;
pub use checks::Checked;
pub use digest::MOST_MESSAGES;
pub use ending::{Ending, Flaw};
pub use parts::Agent;
pub use poll::CreatePoll;
pub use probe::Probed;
pub use prompts::Prompts;
pub use reminders::reminder_tools;
pub use send_message::SendMessage;
