//! The one gate that every tool call passes: permits, approvals and the audit log.

mod approval;
mod ask;
mod audit;
mod audit_query;
mod buttons;
mod cancel;
mod card;
mod directory;
mod draft;
mod follow_up;
mod forecast;
mod grants;
mod literal;
mod memory;
mod pending;
mod permit;
mod posting;
mod proposal;
mod redeem;
mod refusal;
mod reminder;
mod replay;
mod rights;
mod ruling;
mod skill;
mod standing;
mod submit;
mod validator;
mod verdict;
mod withdraw;

use std::sync::Arc;

pub use approval::Vote;
pub use audit::{Event, Party, Record, log_setting};
pub use audit_query::{BadTime, Filter, Logged, Verification, parse_time, verify};
pub use buttons::{Choice, parse_button};
pub use cancel::revoke;
pub use directory::Directory;
pub use forecast::Forecast;
pub use literal::literal;
pub use permit::{Permit, finish};
pub use posting::write_cards;
#[cfg(test)]
pub use proposal::NoInspection;
pub use proposal::{Inspector, Proposal, Submission, Target};
pub use refusal::Refusal;
pub use standing::CurrentConfig;
pub use validator::{findings, schema_errors};
pub use verdict::Verdict;
pub use withdraw::{Withdrawal, withdraw};

pub use crate::policy::Arguments;
use crate::store::Store;

/// Decides every tool call, and is the only maker of permits.
pub struct Gate {
    store: Arc<Store>,
    directory: Arc<Directory>,
}

impl Gate {
    /// A gate that keeps its decisions in `store`.
    pub fn new(store: Arc<Store>, directory: Arc<Directory>) -> Self {
        Self { store, directory }
    }
}
