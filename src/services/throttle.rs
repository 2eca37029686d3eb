//! Keeps one person from flooding the bot.

use std::num::NonZeroU32;

use dashmap::DashMap;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;

use crate::chat::UserId;
use crate::config::Limits;

/// A kind of thing that a person does. Each has its own allowance, so that a talkative admin can still give commands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bucket {
    Messages,
    Commands,
    Presses,
    /// What `send_message` and `file_send` post for them.
    Posts,
    /// Messages from this minute since the epoch, which an outage has held back.
    Backlog(i64),
}

impl Bucket {
    /// The bucket for a message. A backlog arrives all at once, however slowly it was written.
    pub fn of_message(sent_at: Timestamp) -> Self {
        let is_late = Timestamp::now().duration_since(sent_at).as_mins() >= 1;
        if is_late { Self::Backlog(sent_at.as_second() / 60) } else { Self::Messages }
    }
}

/// An approver may have many cards to settle, so a press costs a sixth of what a message does.
const MESSAGE_COST: NonZeroU32 = NonZeroU32::new(6).unwrap();

type Limiter = DefaultKeyedRateLimiter<(UserId, Bucket)>;

/// Each person's allowance under `messages_per_minute`.
pub struct Throttle {
    usual: Option<NonZeroU32>,
    /// One for each rate that is in use, since a community may have its own.
    limiters: DashMap<NonZeroU32, Limiter>,
}

impl Throttle {
    /// With every allowance full.
    pub fn new(limits: &Limits) -> Self {
        Self { usual: limits.messages_per_minute.get(), limiters: DashMap::new() }
    }

    /// Spends from the allowance under the top level's rate, and returns whether there was enough.
    pub fn admits(&self, person: UserId, bucket: Bucket) -> bool {
        self.spend(self.usual, person, bucket)
    }

    /// As `admits`, under the rate of a place that has these `limits`.
    pub fn admits_under(&self, limits: &Limits, person: UserId, bucket: Bucket) -> bool {
        self.spend(limits.messages_per_minute.get(), person, bucket)
    }

    fn spend(&self, rate: Option<NonZeroU32>, person: UserId, bucket: Bucket) -> bool {
        let Some(rate) = rate else { return true };
        let cost = if bucket == Bucket::Presses { NonZeroU32::MIN } else { MESSAGE_COST };
        let new = || RateLimiter::keyed(Quota::per_minute(rate.saturating_mul(MESSAGE_COST)));
        matches!(
            self.limiters.entry(rate).or_insert_with(new).check_key_n(&(person, bucket), cost),
            Ok(Ok(()))
        )
    }

    /// Drops the entries of people whose allowance is full again.
    pub fn forget_the_quiet(&self) {
        for limiter in &self.limiters {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}
