//! `[access]`, `[approvals]` and `[limits]`, which the top level and each community have.

use std::time::Duration;

use serde::Deserialize;

use super::price::Amount;
use super::values::duration;
use crate::chat::{Address, UserId};
use crate::policy::{ADMIN, EVERYONE};

/// The `[access]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Access {
    pub group: Vec<String>,
    pub dm: Vec<String>,
    pub blocked: Vec<String>,
    /// The other bots and webhooks that are heard.
    pub bots: Vec<UserId>,
    /// The variable that holds a one-time code. Whoever first sends it becomes an admin.
    pub claim_env: Option<String>,
}

impl Default for Access {
    fn default() -> Self {
        let group = vec![EVERYONE.into()];
        let dm = vec![ADMIN.into()];
        Self { group, dm, blocked: Vec::new(), bots: Vec::new(), claim_env: None }
    }
}

/// The `[approvals]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Approvals {
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    pub chat: Option<Address>,
    /// Whether a call that only voices stand in the way of is put to the model again, without them.
    pub replay: bool,
    /// Whether a card that others must decide goes to `chat`, wherever it was asked for.
    pub staff_only: bool,
}

impl Default for Approvals {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(15 * 60), chat: None, replay: true, staff_only: false }
    }
}

/// The `[limits]` table.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Limits {
    pub messages_per_minute: Limit,
    pub tokens_per_day: Limit,
    pub pending_approvals: Limit,
    pub queued_turns: Limit,
    pub tool_rounds: Limit,
    pub concurrent_turns: Limit,
    /// For each person, in all chats together.
    pub reminders: Limit,
    /// For the whole gateway, or in a community's table for that community.
    pub cost_per_day: Amount,
    /// Platform actions, for each person who asks for them.
    pub actions_per_hour: Limit,
    /// The messages that one call may delete.
    pub deleted_messages: Limit,
    pub reports_per_hour: Limit,
    /// A message that is older when its turn comes is not answered.
    #[serde(deserialize_with = "duration")]
    pub stale_after: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            messages_per_minute: Limit(10),
            tokens_per_day: Limit(1_000_000),
            pending_approvals: Limit(5),
            queued_turns: Limit(100),
            tool_rounds: Limit(20),
            concurrent_turns: Limit(16),
            reminders: Limit(20),
            cost_per_day: Amount::default(),
            actions_per_hour: Limit(30),
            deleted_messages: Limit(100),
            reports_per_hour: Limit(5),
            stale_after: Duration::from_secs(30 * 60),
        }
    }
}

/// A limit on a count. Zero turns it off.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Limit(u32);

impl Limit {
    /// The limit, or `None` if it is off.
    pub fn get(self) -> Option<std::num::NonZeroU32> {
        std::num::NonZeroU32::new(self.0)
    }

    /// Whether the limit is on, and `used` is at or above it.
    pub fn is_reached_by(self, used: impl TryInto<u32>) -> bool {
        self.0 != 0 && used.try_into().unwrap_or(u32::MAX) >= self.0
    }
}
