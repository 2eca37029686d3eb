//! From an event to its answer: admission, session workers, the tool loop, commands, reply checks.
//!
//! Nothing here is handed from task to task in memory. Each step commits to the store, the commit
//! wakes the worker for the next, and a restart wakes them all.

mod activity;
mod admission;
mod approved;
mod asking;
mod checks;
mod commands;
mod conversation;
mod courier;
mod direct;
mod gateway;
mod identity_test;
mod interruption;
mod outcome;
mod probe;
mod prompt;
mod reasoning;
mod send_message;
mod session;
mod setup;
mod throttle;
mod tool_calls;
mod tool_watch;
mod typed_call;
mod workers;

pub use gateway::Gateway;
pub use probe::Probed;
pub use setup::{Setup, StartError};
