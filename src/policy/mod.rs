//! Roles, rules, voices, and the one decision that they add up to. No I/O.

mod authority;
mod coverage;
mod decide;
mod need;
mod parts;
mod roles;
mod rule;
mod screening;
mod secrets;
mod shell_line;
mod voice;

pub use authority::{Exercise, Shortfall};
pub use coverage::{Cell, Coverage, Fallback, Survey};
pub use decide::{Decision, Denial, Policy, Ruling};
pub use need::{Approvers, Need};
pub use parts::JudgedCall;
pub use roles::{ADMIN, EVERYONE, Holder, Member, OUTSIDE, Roles, Roster};
pub use rule::{Action, Arguments, Glob, GrantScope, Review, Rule};
pub use screening::screen;
pub use secrets::Masker;
use shell_line::SHELL_ARGUMENT;
pub use shell_line::SHELL_TOOL;
pub use voice::Voice;
