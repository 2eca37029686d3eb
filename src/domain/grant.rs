//! An approval that stands for a while.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::chat::{Address, Place, Sender};
use crate::policy::{Arguments, GrantScope, Member};

/// Lets one requester repeat one call, or use one tool, in one session, unasked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    pub session: Address,
    pub requester: Sender,
    pub tool: String,
    pub arguments: Arguments,
    pub grantor: Member,
    /// Where it was granted, which is where the grantor's roles count.
    pub granted_in: Place,
    pub expires_at: Timestamp,
    #[serde(default)]
    pub scope: GrantScope,
}
