//! Keeps one person from flooding the bot, and the bot from flooding back.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::chat::{Address, ChatId, UserId};
use crate::config::Limits;

/// Each has its own allowance, so that a talkative admin can still give commands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Bucket {
    Messages,
    Commands,
    Presses,
    /// What `send_message` posts for them.
    Posts,
    /// Messages from this minute since the epoch, which an outage has held back.
    Backlog(i64),
}

impl Bucket {
    /// A backlog arrives all at once, however slowly it was written.
    pub fn of_message(sent_at: Timestamp) -> Self {
        let is_late = Timestamp::now().duration_since(sent_at).as_mins() >= 1;
        if is_late { Self::Backlog(sent_at.as_second() / 60) } else { Self::Messages }
    }
}

/// An approver may have many cards to settle, so a press costs a sixth of what a message does.
const MESSAGE_COST: NonZeroU32 = NonZeroU32::new(6).unwrap();

pub(super) struct Throttle(Option<DefaultKeyedRateLimiter<(UserId, Bucket)>>);

impl Throttle {
    pub fn new(limits: &Limits) -> Self {
        let cells = limits.messages_per_minute.get().map(|it| it.saturating_mul(MESSAGE_COST));
        Self(cells.map(|cells| RateLimiter::keyed(Quota::per_minute(cells))))
    }

    pub fn admits(&self, person: UserId, bucket: Bucket) -> bool {
        let cost = if bucket == Bucket::Presses { NonZeroU32::MIN } else { MESSAGE_COST };
        self.0
            .as_ref()
            .is_none_or(|it| matches!(it.check_key_n(&(person, bucket), cost), Ok(Ok(()))))
    }

    pub fn forget_the_quiet(&self) {
        if let Some(limiter) = &self.0 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// Something that is said or done once, however often its cause comes back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    TooFast(UserId),
    OutOfTokens(UserId),
    QueueFull(Address),
    Unlisted(ChatId),
    Stranger(UserId),
    NoRoles(ChatId),
}

impl Topic {
    /// How long its cause must stay away before it is news again.
    fn quiet(self) -> Duration {
        Duration::from_secs(match self {
            Self::TooFast(_) | Self::QueueFull(_) => 60,
            Self::NoRoles(_) => 5,
            Self::OutOfTokens(_) => 3600,
            Self::Unlisted(_) | Self::Stranger(_) => 24 * 3600,
        })
    }
}

#[derive(Default)]
pub(super) struct Hush(Mutex<HashMap<Topic, Instant>>);

impl Hush {
    pub fn is_news(&self, topic: Topic) -> bool {
        let last = self.0.lock().insert(topic, Instant::now());
        last.is_none_or(|last| last.elapsed() >= topic.quiet())
    }

    pub fn forget_the_quiet(&self) {
        self.0.lock().retain(|topic, last| last.elapsed() < topic.quiet());
    }
}

/// Two bots that answer each other stop after this many turns, until a person speaks.
const BOT_TURNS: u32 = 5;

#[derive(Default)]
pub(super) struct BotStreaks(Mutex<HashMap<Address, u32>>);

impl BotStreaks {
    pub fn allows_another(&self, session: Address) -> bool {
        let mut streaks = self.0.lock();
        let streak = streaks.entry(session).or_default();
        *streak = streak.saturating_add(1);
        *streak <= BOT_TURNS
    }

    pub fn end(&self, session: Address) {
        self.0.lock().remove(&session);
    }
}
