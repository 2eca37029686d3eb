//! The messages that threads were opened on.
//!
//! A thread shares its id with that message, so one id finds both. Discord names the message only
//! when the thread opens, and after that it has to be looked up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hashlink::LruCache;
use reqwest::Method;

use super::rest::{Rest, Route};
use super::wire::{Id, Message};
use crate::chat::{Quote, SendError};

const MOST_THREADS: usize = 1000;
/// The addresses of a message's files expire, so it is not kept for good.
const KEPT: Duration = Duration::from_secs(3600);
/// How long a thread goes without its starter after Discord failed to give it.
const AFTER_FAILURE: Duration = Duration::from_secs(60);
/// The thread's messages wait meanwhile.
const PATIENCE: Duration = Duration::from_secs(3);

/// What is known of each recent thread's starter.
pub struct Starters(LruCache<Id, Entry>);

enum Entry {
    /// A look-up is under way.
    Sought,
    Known {
        starter: Option<Quote>,
        until: Instant,
    },
}

impl Default for Starters {
    fn default() -> Self {
        Self(LruCache::new(MOST_THREADS))
    }
}

impl Starters {
    /// The starter, if the thread has one and it is known.
    pub fn of(&mut self, thread: Id) -> Option<Quote> {
        match self.0.get(&thread)? {
            Entry::Known { starter, .. } => starter.clone(),
            Entry::Sought => None,
        }
    }

    /// Whether the caller must look the starter up, and then tell [`Self::found`].
    pub fn begin_search(&mut self, thread: Id) -> bool {
        let entry = self.0.get(&thread);
        let is_known = matches!(entry, Some(Entry::Known { until, .. }) if *until > Instant::now());
        if !is_known {
            self.0.insert(thread, Entry::Sought);
        }
        !is_known
    }

    /// Takes a look-up's outcome, unless an edit or a deletion has overtaken it.
    pub fn found(&mut self, thread: Id, outcome: Result<Option<Quote>, SendError>) {
        if !matches!(self.0.peek(&thread), Some(Entry::Sought)) {
            return;
        }
        match outcome {
            Ok(starter) => self.set(thread, starter),
            Err(error) => {
                tracing::warn!(
                    "cannot read the message that discord:{} began with: {error}",
                    thread.0
                );
                let until = Instant::now() + AFTER_FAILURE;
                self.0.insert(thread, Entry::Known { starter: None, until });
            }
        }
    }

    /// Notes what a thread begins with.
    pub fn set(&mut self, thread: Id, starter: Option<Quote>) {
        self.0.insert(thread, Entry::Known { starter, until: Instant::now() + KEPT });
    }

    /// Follows an edit or a deletion of `message`, if a thread was opened on it.
    pub fn revise(&mut self, message: Id, now_reads: impl FnOnce() -> Option<Quote>) {
        if self.0.contains_key(&message) {
            self.set(message, now_reads());
        }
    }

    /// Empties the cache, since a new session is not told of the edits and deletions that it
    /// missed.
    pub fn forget_all(&mut self) {
        self.0.retain(|_, entry| matches!(entry, Entry::Sought));
    }
}

/// The starter of `thread`, from the channel that would hold it. `None` if there is none, or the
/// bot may not read it.
pub async fn look_up(rest: Arc<Rest>, home: Id, thread: Id) -> Result<Option<Message>, SendError> {
    let route = Route::channel("starter", Method::GET, home.0, &format!("/messages/{}", thread.0));
    let answer = tokio::time::timeout(PATIENCE, rest.fetch(&route, None)).await;
    let answer = answer.map_err(|_| SendError::Unknown("Discord took too long".into()))?;
    match answer.map_err(SendError::from) {
        Ok(message) => Ok(Some(message)),
        Err(SendError::Rejected(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
