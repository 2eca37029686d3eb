//! Sends, edits and deletions, and the threads that the bot opens.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::json;

use super::codes;
use super::outbound::{self, thread_name};
use super::rest::{Failure, Rest, Route};
use super::wire::{Id, Identified};
use crate::chat::{Address, ChatId, Envelope, MessageId, Part, SendError};

const PUBLIC_THREAD: u8 = 11;
/// What goes to a forum this soon after the last message there continues that post.
const SAME_POST: Duration = Duration::from_secs(30);
const MOST_REMEMBERED: usize = 10_000;

/// Writes the bot's messages, and remembers the posts and threads that it opened.
pub struct Sending {
    rest: Arc<Rest>,
    /// For each forum, the bot's latest post and when it last wrote there.
    posts: DashMap<i64, (i64, Instant)>,
    opened: Mutex<HashSet<i64>>,
}

impl Sending {
    /// Writes through `rest`.
    pub fn new(rest: Arc<Rest>) -> Self {
        Self { rest, posts: DashMap::new(), opened: Mutex::default() }
    }

    /// Sends one message. In a forum it goes into a post.
    pub async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, Failure> {
        let channel = envelope.to.channel().number();
        match self.send_in(channel, envelope, part).await {
            Err(Failure { code: codes::NOT_A_TEXT_CHANNEL | codes::IS_A_FORUM, .. }) => {
                self.post(channel, envelope, part).await
            }
            Err(Failure { code: code @ codes::MISSING_PERMISSIONS, .. }) if part.file.is_some() => {
                let remedy = "the bot needs the permissions Attach Files and Send Messages there";
                Err(Failure { code, error: SendError::Rejected(remedy.into()) })
            }
            outcome => outcome,
        }
    }

    async fn send_in(
        &self,
        channel: i64,
        envelope: &Envelope,
        part: &Part,
    ) -> Result<MessageId, Failure> {
        let route = Route::channel("send", Method::POST, channel, "/messages");
        let attempt = async |reply_to| {
            let body = outbound::new_message(&envelope.nonce, reply_to, part);
            self.rest.create::<Identified>(&route, &body, part.file.as_ref()).await
        };
        let sent =
            match attempt(envelope.reply_to.filter(|_| channel == envelope.to.channel().number()))
                .await
            {
                Err(Failure {
                    code: codes::REPLY_NEEDS_HISTORY | codes::REFERENCE_NEEDS_HISTORY,
                    ..
                }) => attempt(None).await,
                outcome => outcome,
            };
        Ok(MessageId(sent?.id.0.into()))
    }

    /// A forum holds only posts. A post is a thread, and shares its id with its first message.
    async fn post(
        &self,
        forum: i64,
        envelope: &Envelope,
        part: &Part,
    ) -> Result<MessageId, Failure> {
        let latest = self.posts.get(&forum).map(|latest| *latest);
        let (post, message) = match latest.filter(|(_, at)| at.elapsed() < SAME_POST) {
            Some((post, _)) => (post, self.send_in(post, envelope, part).await?),
            None => {
                let route = Route::channel("thread", Method::POST, forum, "/threads");
                let body = outbound::forum_post(part);
                let Identified { id: Id(post) } =
                    self.rest.create(&route, &body, part.file.as_ref()).await?;
                (post, MessageId(post.into()))
            }
        };
        if self.posts.len() >= MOST_REMEMBERED {
            self.posts.clear();
        }
        self.posts.insert(forum, (post, Instant::now()));
        Ok(message)
    }

    /// Replaces what `message` says.
    pub async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), Failure> {
        let route = self.route_to("edit", Method::PATCH, at, message);
        self.rest.request(&route, Some(&outbound::content(part, false))).await.map(drop)
    }

    /// Deletes `message`. One that is gone already counts as deleted.
    pub async fn delete(&self, at: Address, message: MessageId) -> Result<(), Failure> {
        match self.rest.request(&self.route_to("delete", Method::DELETE, at, message), None).await {
            Ok(_) | Err(Failure { code: codes::UNKNOWN_MESSAGE | codes::UNKNOWN_CHANNEL, .. }) => {
                Ok(())
            }
            Err(failure) => Err(failure),
        }
    }

    fn route_to(&self, name: &'static str, method: Method, at: Address, id: MessageId) -> Route {
        let channel = at.channel().number();
        let channel = self.posts.get(&channel).map_or(channel, |latest| latest.0);
        Route::channel(name, method, channel, &format!("/messages/{}", id.0))
    }

    /// Opens a thread, on the message `from` if there is one, and returns its id.
    pub async fn open_thread(
        &self,
        chat: ChatId,
        from: Option<MessageId>,
        title: &str,
    ) -> Result<i64, Failure> {
        let path =
            from.map_or_else(|| "/threads".into(), |it| format!("/messages/{}/threads", it.0));
        let body = json!({ "name": thread_name(title), "type": PUBLIC_THREAD });
        let route = Route::channel("thread", Method::POST, chat.id.number(), &path);
        let thread = match (self.rest.fetch(&route, Some(&body)).await, from) {
            (Ok(Identified { id }), _) => id.0,
            // A thread shares its id with the message that it is on.
            (Err(Failure { code: codes::HAS_A_THREAD, .. }), Some(from)) => {
                return Ok(from.0.number());
            }
            (Err(failure), _) => return Err(failure),
        };
        let mut opened = self.opened.lock();
        if opened.len() >= MOST_REMEMBERED {
            opened.clear();
        }
        opened.insert(thread);
        Ok(thread)
    }

    /// Known at first hand. For an older thread there is only the owner that Discord names.
    pub fn opened(&self, thread: Id) -> bool {
        self.opened.lock().contains(&thread.0)
    }
}
