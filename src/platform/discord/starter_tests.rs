//! The dispatcher between a loopback REST API and an inbox that passes its messages to the test.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use axum::http::{StatusCode, Uri};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};

use super::queue::{self, Queue};
use super::wire::Event;
use super::{Discord, dispatch};
use crate::chat::{
    Address, Answer, ChatId, Command, Files, Inbox, Incoming, MessageId, NativeId, Network,
    NotStored, Place, Press, Sender,
};
use crate::i18n::Language;

const CHANNEL: i64 = 2;
const FORUM: i64 = 3;
/// Opened on a message of [`CHANNEL`].
const THREAD: i64 = 20;
/// Opened on no message.
const BARE_THREAD: i64 = 21;
const PRIVATE_THREAD: i64 = 22;
const POST: i64 = 30;

struct Recorder(mpsc::UnboundedSender<Incoming>);

#[async_trait]
impl Inbox for Recorder {
    async fn message(&self, message: Incoming) -> Result<(), NotStored> {
        self.0.send(message).unwrap();
        Ok(())
    }

    async fn command(&self, _: Command) -> Result<Answer, NotStored> {
        Ok(Answer::Accepted)
    }

    async fn press(&self, _: Press) -> Result<String, NotStored> {
        Ok(String::new())
    }

    async fn joined(&self, _: crate::chat::Join) -> Result<(), NotStored> {
        Ok(())
    }

    async fn edited(&self, _: Incoming) -> Result<(), NotStored> {
        Ok(())
    }

    async fn deleted(&self, _: Address, _: &[MessageId]) -> Result<(), NotStored> {
        Ok(())
    }

    async fn renamed(&self, _: Place, _: Sender) -> Result<(), NotStored> {
        unreachable!()
    }

    async fn moved(&self, _: ChatId, _: ChatId) -> Result<(), NotStored> {
        Ok(())
    }

    fn is_listed(&self, _: Network, _: NativeId) -> bool {
        true
    }

    fn recent_dms(&self, _: Network, _: u32) -> Result<Vec<ChatId>, NotStored> {
        Ok(Vec::new())
    }

    fn checkpoint(&self, _: Network) -> Result<Option<Timestamp>, NotStored> {
        Ok(None)
    }

    fn set_checkpoint(&self, _: Network, _: Timestamp) -> Result<(), NotStored> {
        Ok(())
    }
}

fn message(id: i64, channel: i64, content: &str) -> Value {
    json!({
        "id": id.to_string(), "channel_id": channel.to_string(), "guild_id": "100",
        "content": content, "author": { "id": "5", "username": "ann" },
    })
}

struct Rig {
    discord: Arc<Discord>,
    queue: Queue,
    heard: mpsc::UnboundedReceiver<Incoming>,
    asked: Arc<Mutex<Vec<String>>>,
    /// The API answers nothing until this is closed.
    delay: Arc<Semaphore>,
}

impl Rig {
    async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let root = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::new(Mutex::new(Vec::new()));
        let delay = Arc::new(Semaphore::new(0));
        let shared = (Arc::clone(&asked), Arc::clone(&delay), root.clone());
        let api = axum::Router::new().fallback(async move |uri: Uri| {
            let (asked, delay, root) = &shared;
            asked.lock().push(uri.path().to_owned());
            let _ = delay.acquire().await;
            let mut question = message(THREAD, CHANNEL, "Why?");
            question["attachments"] = json!([{ "filename": "a", "url": format!("{root}/a") }]);
            match uri.path() {
                "/channels/2/messages/20" => Ok(question.to_string()),
                "/channels/30/messages/30" => Ok(message(POST, POST, "A post").to_string()),
                "/a" => Ok("A file".to_owned()),
                _ => Err(StatusCode::NOT_FOUND),
            }
        });
        tokio::spawn(async { axum::serve(listener, api).await });

        let config = toml::from_str(&format!("api_url = '{root}'")).unwrap();
        let discord = Arc::new(
            Discord::new(&config, "a".into(), BTreeSet::new(), Language::English).unwrap(),
        );
        let (queue, events) = queue::open(Arc::clone(&discord.rest), discord.language);
        let (inbox, heard) = mpsc::unbounded_channel();
        let listening = Arc::clone(&discord);
        let recorder: Arc<dyn Inbox> = Arc::new(Recorder(inbox));
        tokio::spawn(async move { dispatch::run(&listening, events, &recorder).await });

        let rig = Self { discord, queue, heard, asked, delay };
        for (id, kind, parent) in [
            (CHANNEL, 0, 0),
            (FORUM, 15, 0),
            (THREAD, 11, CHANNEL),
            (BARE_THREAD, 11, CHANNEL),
            (PRIVATE_THREAD, 12, CHANNEL),
            (POST, 11, FORUM),
        ] {
            let channel =
                json!({ "id": id.to_string(), "type": kind, "parent_id": parent.to_string() });
            rig.event("CHANNEL_CREATE", channel);
        }
        rig
    }

    fn event(&self, name: &str, payload: Value) {
        self.queue.push(Event::read(json!({ "t": name, "d": payload })).unwrap());
    }

    async fn next(&mut self) -> Incoming {
        self.heard.recv().await.unwrap()
    }

    /// The text of the starter that a new message in `thread` comes with.
    async fn starter_in(&mut self, thread: i64) -> Option<String> {
        self.event("MESSAGE_CREATE", message(99, thread, "hi"));
        Some(self.next().await.thread_starter?.text.raw().to_owned())
    }
}

#[tokio::test]
async fn a_starter_is_looked_up_once_for_each_thread_that_can_have_one() {
    let mut rig = Rig::start().await;
    rig.delay.close();
    for _ in 0..2 {
        assert_eq!(rig.starter_in(THREAD).await.unwrap(), "Why?");
        assert_eq!(rig.starter_in(POST).await.unwrap(), "A post");
        for place in [BARE_THREAD, PRIVATE_THREAD, CHANNEL] {
            assert_eq!(rig.starter_in(place).await, None);
        }
    }
    assert_eq!(rig.asked.lock().len(), 3);
}

#[tokio::test]
async fn a_starter_that_was_heard_needs_no_look_up_and_follows_edits_and_deletion() {
    let mut rig = Rig::start().await;
    let mut pointer = message(50, THREAD, "");
    pointer["type"] = 21.into();
    pointer["referenced_message"] = message(THREAD, CHANNEL, "How?");
    rig.event("MESSAGE_CREATE", pointer);
    assert_eq!(rig.starter_in(THREAD).await.unwrap(), "How?");
    rig.event("MESSAGE_UPDATE", message(THREAD, CHANNEL, "When?"));
    assert_eq!(rig.starter_in(THREAD).await.unwrap(), "When?");
    rig.event("MESSAGE_DELETE", message(THREAD, CHANNEL, ""));
    assert_eq!(rig.starter_in(THREAD).await, None);

    rig.event("MESSAGE_CREATE", message(POST, POST, "New"));
    assert_eq!(rig.next().await.thread_starter, None);
    assert_eq!(rig.starter_in(POST).await.unwrap(), "New");
    assert!(rig.asked.lock().is_empty());
}

#[tokio::test]
async fn a_look_up_holds_only_its_own_thread_and_loses_to_a_deletion() {
    let mut rig = Rig::start().await;
    rig.event("MESSAGE_CREATE", message(51, THREAD, "first"));
    rig.event("MESSAGE_CREATE", message(52, THREAD, "second"));
    rig.event("MESSAGE_DELETE", message(THREAD, CHANNEL, ""));
    rig.event("MESSAGE_CREATE", message(53, CHANNEL, "elsewhere"));
    assert_eq!(rig.next().await.id, MessageId(53.into()));
    rig.delay.close();
    for id in [51, 52] {
        let held = rig.next().await;
        assert_eq!((held.id, held.thread_starter), (MessageId(id.into()), None));
    }
}

#[tokio::test]
async fn a_quoted_messages_file_can_be_downloaded() {
    let mut rig = Rig::start().await;
    rig.delay.close();
    rig.event("MESSAGE_CREATE", message(51, THREAD, "hi"));
    let quote = rig.next().await.thread_starter.unwrap();
    assert_eq!(rig.discord.download(&quote.attachments[0], 99).await.unwrap(), b"A file");
}
