//! A person's message to the bot, with what the model is to do about it.

use super::ledger::{Post, Version};
use super::{HALL, Reply, Room, Upload, User, World};

#[must_use = "end it with `send`, `heard`, `answered` or `card`"]
pub struct Draft<'w> {
    world: &'w World,
    from: User,
    room: Room,
    text: String,
    mention: bool,
    reply_to: Option<i64>,
    replies: Vec<Reply>,
    files: Vec<Upload>,
}

/// A message that has been sent.
#[derive(Clone, Debug)]
pub struct Question {
    pub number: u32,
    /// The unique word that the message ends with.
    pub tag: String,
    /// What the model says once its scripted replies are used up.
    pub answer: String,
    pub post: Post,
}

impl<'w> Draft<'w> {
    pub(super) fn new(world: &'w World, from: User) -> Self {
        let (text, replies, files) = Default::default();
        Self { world, from, room: HALL, text, mention: true, reply_to: None, replies, files }
    }

    pub fn at(self, room: Room) -> Self {
        Self { room, ..self }
    }

    pub fn text(self, text: &str) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn without_mention(self) -> Self {
        Self { mention: false, ..self }
    }

    pub fn replying_to(self, post: &Post) -> Self {
        Self { room: post.room, reply_to: Some(post.id), ..self }
    }

    /// On Telegram, several make an album.
    pub fn attach(mut self, file: Upload) -> Self {
        self.files.push(file);
        self
    }

    /// What the model does first, one reply a request.
    pub fn model(self, replies: impl IntoIterator<Item = Reply>) -> Self {
        Self { replies: replies.into_iter().collect(), ..self }
    }

    pub fn send(self) -> Question {
        let chat = &self.world.chat;
        let (tag, number) = self.world.model.script(self.replies);
        let text = Version::plain(format!("{} {tag}", self.text).trim_start());
        let mut ledger = chat.ledger().lock();
        let files = (ledger.files.len()..).take(self.files.len()).collect();
        ledger.files.extend(self.files);
        let post = Post { files, ..ledger.add(self.from, self.room, self.reply_to, text) };
        ledger.posts.last_mut().unwrap().files.clone_from(&post.files);
        drop(ledger);
        chat.deliver(&post, self.mention && !matches!(self.room, Room::Dm(_)));
        Question { number, tag, answer: format!("answer{number:04}"), post }
    }

    /// Sends it and waits until the model has it.
    pub async fn heard(self) -> Question {
        let world = self.world;
        let question = self.send();
        world.until("a request to the model", || world.requests(&question).pop()).await;
        question
    }

    /// Sends it and waits for its answer, and so for every earlier turn of the session.
    pub async fn answered(self) -> Question {
        let world = self.world;
        let question = self.send();
        world.answer(&question).await;
        question
    }

    /// Sends it and waits for the next approval card, in whichever room.
    pub async fn card(self) -> Post {
        let world = self.world;
        let question = self.send();
        let newer = |card: &Post| card.id > question.post.id;
        world.until("a card", || world.cards().into_iter().find(newer)).await
    }
}
