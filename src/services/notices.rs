//! Keeps the bot from flooding a chat or the log with one notice.

use std::time::{Duration, Instant};

use dashmap::DashMap;

use crate::chat::{Address, Body, ChatId, UserId};
use crate::config::Config;
use crate::domain::NewPost;
use crate::i18n::Phrase;
use crate::store::{Db, Result};

/// Something that is said or done once, however often its cause comes back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    TooFast(UserId),
    OutOfTokens(UserId),
    OutOfBudget(Address),
    QueueFull(Address),
    Unlisted(ChatId),
    Stranger(UserId),
    RefusedDm(UserId),
    NoRoles(ChatId),
    ModelDown(Address),
    TooManyTools(ChatId),
}

impl Topic {
    /// How long its cause must stay away before it is news again.
    fn quiet(self) -> Duration {
        Duration::from_secs(match self {
            Self::TooFast(_) | Self::QueueFull(_) => 60,
            Self::NoRoles(_) => 5,
            Self::ModelDown(_) => 600,
            Self::OutOfTokens(_) | Self::OutOfBudget(_) | Self::TooManyTools(_) => 3600,
            Self::Unlisted(_) | Self::Stranger(_) | Self::RefusedDm(_) => 24 * 3600,
        })
    }
}

/// Remembers when each topic last came up.
#[derive(Default)]
pub struct NoticeLimiter(DashMap<Topic, Instant>);

impl NoticeLimiter {
    /// Notes that `topic` has come up, and returns whether it had been quiet for long enough.
    pub fn is_news(&self, topic: Topic) -> bool {
        let last = self.0.insert(topic, Instant::now());
        last.is_none_or(|last| last.elapsed() >= topic.quiet())
    }

    /// Posts the notice for `topic`, if that is news. A chat that is behind gets none that is
    /// about one person, since a raid would fill it with those.
    pub fn post_once(
        &self,
        db: &Db<'_>,
        config: &Config,
        topic: Topic,
        phrase: Phrase,
        head: NewPost,
    ) -> Result<()> {
        let person = match topic {
            Topic::TooFast(person) | Topic::OutOfTokens(person) => Some(person),
            _ => None,
        };
        if !self.is_news(topic) || (person.is_some() && db.outbox().is_behind(head.to)?) {
            return Ok(());
        }
        let only_for = person.filter(|it| it.is_personal());
        db.outbox().post(
            NewPost { only_for, ..head },
            &Body::text(config.at(head.to).language.say(phrase)),
        )
    }

    /// Makes `topic` news again, since its cause is over. Returns whether it had come up.
    pub fn end(&self, topic: Topic) -> bool {
        self.0.remove(&topic).is_some()
    }

    /// Drops the topics that would be news again.
    pub fn forget_the_quiet(&self) {
        self.0.retain(|topic, last| last.elapsed() < topic.quiet());
    }
}
