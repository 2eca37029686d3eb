//! From an event to its answer: admission, session workers, the tool loop, commands, reply checks.
//!
//! Nothing here is handed from task to task in memory. Each step commits to the store, the commit
//! wakes the worker for the next, and a restart wakes them all.

mod activity;
mod admission;
mod amendments;
mod approved;
mod aside;
mod asking;
mod attachments;
mod backlog;
mod checks;
mod claim;
mod closing;
mod commands;
mod compactor;
mod conversation;
mod courier;
mod delegate;
mod direct;
mod draft;
mod gateway;
mod held_call;
mod identity_trial;
mod inbox;
mod interruption;
mod janitor;
mod job_notices;
mod moving;
mod opening;
mod outcome;
mod probe;
mod prompt;
mod quotes;
mod recent;
mod refusals;
mod reload;
mod review;
mod send_message;
mod session;
mod setup;
mod slots;
mod throttle;
mod tool_calls;
mod tool_watch;
mod typed_call;
mod workers;

pub use aside::abandon;
pub use gateway::Gateway;
pub use probe::Probed;
pub use review::{Check, Objection, Piece};
pub use setup::{Setup, StartError};
pub use typed_call::typed_arguments;
