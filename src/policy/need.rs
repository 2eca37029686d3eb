//! What it takes to approve a call.

use serde::{Deserialize, Serialize};

use super::Member;
use crate::chat::{SenderKind, UserId};

/// The approvals that one rule asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Need {
    pub approvers: Approvers,
    /// How many distinct people.
    pub quorum: u32,
    pub self_approve: bool,
}

/// Who may approve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approvers {
    Roles(Vec<String>),
    Requester,
}

impl Need {
    /// A need that one press by any of `approvers` meets.
    pub fn one_of(approvers: Approvers) -> Self {
        Self { approvers, quorum: 1, self_approve: true }
    }

    /// Whether `person` is among those whom the call is put to.
    pub fn names(&self, person: &Member, requester: UserId) -> bool {
        let named = match &self.approvers {
            Approvers::Roles(roles) => person.roles.has_any(roles),
            Approvers::Requester => person.id() == requester,
        };
        named && person.sender.kind == SenderKind::Person && !person.roles.is_unverified()
    }

    /// Whether an approval by `person` counts towards it.
    pub fn counts(&self, person: &Member, requester: UserId) -> bool {
        self.names(person, requester) && (self.self_approve || person.id() != requester)
    }

    /// `people` are distinct.
    pub fn is_met(&self, people: &[Member], requester: UserId) -> bool {
        let counted = people.iter().filter(|person| self.counts(person, requester)).count();
        u32::try_from(counted).is_ok_and(|counted| counted >= self.quorum)
    }
}
