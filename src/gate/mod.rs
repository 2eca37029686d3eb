//! The one gate that every tool call passes: permits, approvals and the audit log.

mod approval;
mod audit;
mod card;
mod directory;
mod permit;
mod refusal;
mod submit;
mod validator;
mod withdraw;

use std::sync::Arc;

pub use approval::Choice;
pub use audit::Event;
pub use card::{clock, parse_button};
pub use directory::Directory;
pub use permit::{Permit, finish};
pub use refusal::Refusal;
pub use submit::{Proposal, Verdict};
pub use validator::schema_errors;
pub use withdraw::{Withdrawal, revoke, withdraw};

pub use crate::policy::Arguments;
use crate::store::Store;

pub struct Gate {
    store: Arc<Store>,
    directory: Arc<Directory>,
}

impl Gate {
    pub fn new(store: Arc<Store>, directory: Arc<Directory>) -> Self {
        Self { store, directory }
    }
}
