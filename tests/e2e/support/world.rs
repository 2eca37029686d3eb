//! One gateway, with everything that it talks to.

use std::time::{Duration, Instant};

use toml::{Table, Value};

use super::chat::Chat;
use super::discord::Discord;
use super::house::{House, Standing};
use super::ledger::Call;
use super::model::Request;
use super::process::DEADLINE;
use super::question::{Draft, Question};
use super::telegram::Telegram;
use super::{
    ADMIN, BOT, DEPUTY, Door, Fault, HALL, Install, Model, Op, Post, Room, User, Version, YARD,
};

pub struct World {
    pub chat: Box<dyn Chat>,
    pub model: Model,
    pub door: Door,
    pub install: Install,
}

impl World {
    pub const MODEL_KEY: &str = "sk-fake-model-key-for-tests-only";

    pub async fn telegram() -> Self {
        Self::new(Box::new(Telegram::start().await)).await
    }

    pub async fn discord() -> Self {
        Self::new(Box::new(Discord::start().await)).await
    }

    async fn new(chat: Box<dyn Chat>) -> Self {
        let mut install = Install::new();
        let secrets = [chat.token(), ("MODEL_KEY", Self::MODEL_KEY)];
        install.env.extend(secrets.map(|(name, value)| (name.into(), value.into())));
        install.write("persona/SOUL.md", "You look after an old manor.\n");
        let door = Door::start(install.folder()).await;
        Self { chat, model: Model::start().await, door, install }
    }

    /// Writes the base config with `extra` merged in, table by table.
    ///
    /// In `extra`, `$NET` is the platform's name, and `$HALL` and `$YARD` are those chats' full
    /// ids. A rule for `home__…` brings in the trusted HTTP door server, unless `extra` has a
    /// `url` or `command` of its own for it.
    pub fn configure(&self, extra: &str) {
        let net = self.chat.network();
        let mut base = format!(
            "[persona]\nname = '{}'\nfile = '../persona/SOUL.md'\n\
             [model]\nurl = '{}'\nname = 'scripted'\nkey_env = 'MODEL_KEY'\n\
             [roles]\nadmin = ['{net}:{}', '{net}:{}']\n\
             [limits]\nmessages_per_minute = 0\n{}",
            BOT.name,
            self.model.url,
            ADMIN.id,
            DEPUTY.id,
            self.chat.config(),
        );
        let id = |room| format!("{net}:{}", self.chat.chat_id(room));
        let extra =
            extra.replace("$NET", net).replace("$HALL", &id(HALL)).replace("$YARD", &id(YARD));
        let tables: Table = extra.parse().unwrap();
        let home = tables.get("mcp").and_then(|mcp| mcp.get("home"));
        if extra.contains("home__")
            && home.and_then(|it| it.get("url").or(it.get("command"))).is_none()
        {
            base += &format!("{}trusted = true\n", self.door.over_http());
        }
        let mut config = base.parse().unwrap();
        merge(&mut config, tables);
        self.install.write(Install::CONFIG, &config.to_string());
    }

    pub async fn start(&self, extra: &str) {
        self.configure(extra);
        self.restart().await;
    }

    /// After a `kill -9` if it runs, starts on the same config and data, and waits until it listens.
    pub async fn restart(&self) {
        self.install.kill();
        let listens = || self.chat.ledger().lock().listens;
        let before = listens();
        self.install.start();
        self.until("the bot to listen", || (listens() > before).then_some(())).await;
    }

    /// Begins a message that mentions the bot in [`HALL`].
    pub fn say(&self, from: User) -> Draft<'_> {
        Draft::new(self, from)
    }

    /// Gives a command such as `/deny abc`, and returns the bot's next message in that room.
    pub async fn command(&self, from: User, room: Room, line: &str) -> Post {
        let before = self.send_command(from, room, line).await;
        let newer = |post: &Post| post.id > before && post.room == room;
        self.until(&format!("an answer to {line}"), || self.posts().into_iter().find(newer)).await
    }

    /// Types `line` as a reply to `post`, and returns the bot's next message in that room.
    pub async fn command_on(&self, from: User, post: &Post, line: &str) -> Post {
        let command =
            self.chat.ledger().lock().add(from, post.room, Some(post.id), Version::plain(line));
        self.chat.deliver(&command, false);
        let newer = |it: &Post| it.id > command.id && it.room == post.room;
        self.until(&format!("an answer to {line}"), || self.posts().into_iter().find(newer)).await
    }

    /// Gives a command without waiting for an answer. Later posts have a higher id than it returns.
    pub async fn send_command(&self, from: User, room: Room, line: &str) -> i64 {
        let ledger = self.chat.ledger();
        self.until("the menu of commands", || ledger.lock().commands.first().cloned()).await;
        let (name, argument) = line.split_once(' ').unwrap_or((line, ""));
        let before = ledger.lock().last_id;
        self.chat.command(from, room, name.trim_start_matches('/'), argument);
        before
    }

    /// Presses a button as `card` shows it, even if it has gone since, and waits for the receipt.
    pub async fn press(&self, by: User, card: &Post, label: &str) {
        let id = self.chat.press(by, card, card.button(label).expect("the card has that button"));
        let receipt = || self.chat.ledger().lock().acknowledged.get(&id).copied();
        self.until("the press to be acknowledged", receipt).await;
    }

    /// Reads or changes who belongs to the group. The first use makes the fake keep track of that.
    pub fn house<T>(&self, look: impl FnOnce(&mut House) -> T) -> T {
        look(self.chat.ledger().lock().house.get_or_insert_default())
    }

    pub fn standing(&self, user: User) -> Standing {
        self.house(|house| house.find(user.id).unwrap().standing)
    }

    pub fn is_deleted(&self, post: &Post) -> bool {
        self.chat.ledger().lock().post(post.id).is_none()
    }

    /// Makes the next call of this kind fail. Faults queue up.
    pub fn fail(&self, op: Op, fault: Fault) {
        self.chat.ledger().lock().faults.push((op, fault));
    }

    /// The bot's messages that people can see now, oldest first.
    pub fn posts(&self) -> Vec<Post> {
        let visible = |post: &&Post| post.author == BOT && !post.deleted && !post.text().is_empty();
        self.chat.ledger().lock().posts.iter().filter(visible).cloned().collect()
    }

    pub fn posts_with(&self, text: &str) -> Vec<Post> {
        self.posts().into_iter().filter(|post| post.text().contains(text)).collect()
    }

    /// The cards that still have their buttons.
    pub fn cards(&self) -> Vec<Post> {
        self.posts().into_iter().filter(|post| post.button("Approve").is_some()).collect()
    }

    /// Every version of every message of the bot's, deleted ones too.
    pub fn ever_shown(&self) -> String {
        let ledger = self.chat.ledger().lock();
        let own = ledger.posts.iter().filter(|post| post.author == BOT);
        own.flat_map(|post| &post.versions).map(|it| it.text.clone() + "\n").collect()
    }

    pub fn calls(&self, op: Op) -> Vec<Call> {
        self.chat.ledger().lock().calls.iter().filter(|call| call.op == op).cloned().collect()
    }

    pub fn requests(&self, about: &Question) -> Vec<Request> {
        self.model.requests().into_iter().filter(|it| it.question == Some(about.number)).collect()
    }

    /// The last request to the model about this question.
    pub fn request(&self, about: &Question) -> Request {
        self.requests(about).pop().expect("the model has seen the question")
    }

    /// Waits until `condition` gives a value.
    pub async fn until<T>(&self, what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let exited = self.install.exited();
            if let Some(found) = condition() {
                return found;
            }
            assert!(exited.is_none(), "the gateway ended ({exited:?}) before {what}");
            assert!(start.elapsed() < DEADLINE, "waited in vain for {what}");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Waits for a message of the bot's that holds `text`.
    pub async fn shown(&self, text: &str) -> Post {
        let first = || self.posts_with(text).into_iter().next();
        self.until(&format!("a message with {text:?}"), first).await
    }

    pub async fn answer(&self, to: &Question) -> Post {
        self.shown(&to.answer).await
    }

    /// Waits for the bot's first message after `question` in its room, whatever it says.
    pub async fn notice(&self, after: &Question) -> Post {
        let newer = |post: &Post| post.id > after.post.id && post.room == after.post.room;
        self.until("a notice", || self.posts().into_iter().find(newer)).await
    }

    /// Waits for a request to the model that holds `text`.
    pub async fn prompted(&self, text: &str) -> Request {
        let first = || self.model.requests().into_iter().find(|it| it.text().contains(text));
        self.until(&format!("a prompt with {text:?}"), first).await
    }

    /// Waits until `card` has lost its buttons, and returns it as it is then.
    pub async fn closed(&self, card: &Post) -> Post {
        let closed = |post: &Post| post.id == card.id && post.latest().buttons.is_empty();
        self.until("the card to close", || self.posts().into_iter().find(closed)).await
    }

    /// Lets whatever was done in [`HALL`] take effect, and the turns that it started finish.
    pub async fn settle(&self) -> Question {
        self.say(ADMIN).answered().await;
        self.say(ADMIN).answered().await
    }
}

impl Drop for World {
    fn drop(&mut self) {
        let mut violations = self.model.violations();
        violations.extend(self.chat.ledger().lock().violations.clone());
        if std::thread::panicking() {
            eprintln!(
                "--- the bot said ---\n{}--- refused ---\n{violations:#?}",
                self.ever_shown()
            );
        } else {
            assert!(violations.is_empty(), "the gateway sent malformed requests: {violations:#?}");
        }
    }
}

fn merge(base: &mut Table, extra: Table) {
    for (key, value) in extra {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(more)) => merge(inner, more),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
