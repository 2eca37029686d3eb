//! The one gate that every tool call passes: permits, approvals and the audit log.

mod approval;
mod ask;
mod audit;
mod audit_query;
mod cancel;
mod card;
mod directory;
mod draft;
mod follow_up;
mod forecast;
mod memory;
mod permit;
mod proposal;
mod refusal;
mod ruling;
mod skill;
mod standing;
mod submit;
mod validator;
mod withdraw;

use std::sync::Arc;

pub use audit::{Event, Party, Record};
pub use audit_query::{Filter, Verification, verify};
pub use cancel::revoke;
pub use card::{Choice, clock, literal, parse_button};
pub use directory::Directory;
pub use forecast::Forecast;
pub use permit::{Permit, finish};
pub use proposal::{Proposal, Target};
pub use refusal::Refusal;
pub use standing::CurrentConfig;
pub use submit::Verdict;
pub use validator::{findings, schema_errors};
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
