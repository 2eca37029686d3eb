//! Chat commands. None queues behind a turn; those that need the model start one beside it.

mod cards;
mod context;
mod dispatch;
mod forget;
mod grants;
mod help;
mod invocation;
mod memory;
mod new;
mod pause;
mod reminders;
mod report;
mod saved;
mod settings;
mod side_turn;
mod status;
mod stop;
mod undo;
mod usage;
mod whoami;
mod why;

pub use invocation::Commands;
use invocation::Invocation;
pub use report::{ReportButton, expire_reports};
