//! The outbox worker, which brings what is on screen into line with what is stored.

mod job_notices;
mod reminders;
mod retry;
mod uploads;
mod welcomes;
mod worker;

pub use job_notices::tell_approvers;
pub use worker::Delivery;
