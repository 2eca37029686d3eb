//! The tool `send_message`. It lives here because its text must pass the reply checks.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::checks::{Checked, cleaned};
use super::prompt::scene;
use super::throttle::{Bucket, Throttle};
use crate::chat::{Address, Network};
use crate::config::Config;
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::json::Fields;
use crate::store::{Db, NewPost, Result, Store, StoredCall};
use crate::tools::{Output, Retry, Tool, ToolError};

pub(super) struct SendMessage {
    spec: Arc<ToolSpec>,
    config: Arc<Config>,
    store: Arc<Store>,
    throttle: Arc<Throttle>,
}

impl SendMessage {
    pub fn new(config: Arc<Config>, store: Arc<Store>, throttle: Arc<Throttle>) -> Self {
        let chat = "Such as telegram:-100123 or discord:123. Leave it out for this chat.";
        let spec = ToolSpec {
            name: "send_message".into(),
            description: "Post a separate message in a chat. Your ordinary answer needs no tool."
                .into(),
            schema: json!({
                "type": "object",
                "properties": {"text": {"type": "string"}, "chat": {"type": "string", "description": chat}},
                "required": ["text"],
                "additionalProperties": false,
            }),
        };
        Self { spec: Arc::new(spec), throttle, config, store }
    }

    fn send(&self, db: &Db<'_>, call: &StoredCall) -> Result<Result<(), ToolError>> {
        let Some(to) = self.served(db, call)? else {
            let hint = "name a chat that the bot serves, and has spoken in";
            return Ok(Err(ToolError::new("send", "that chat is not known", hint)));
        };
        let scene = scene(db, call.transcript, &call.requester.sender.name, "")?;
        let Ok(text) = Checked::new(&self.config, &scene, text_in(&call.arguments)) else {
            let cause =
                format!("the text gives you a name other than {}", self.config.persona.name);
            return Ok(Err(ToolError::new("check", cause, "write it under your own name")));
        };
        db.post(NewPost { to, reply_to: None, transcript: Some(call.transcript) }, &text.body())
            .map(Ok)
    }

    fn served(&self, db: &Db<'_>, call: &StoredCall) -> Result<Option<Address>> {
        let Some(to) = self.destination(&call.arguments) else {
            return Ok(Some(call.place.address));
        };
        let listed = to.chat.network == Network::Telegram
            && self.config.telegram.as_ref().is_some_and(|it| it.chats.names(to.chat.id));
        if listed || call.place.reaches(to) {
            return Ok(Some(to));
        }
        Ok(db.place_of(to)?.filter(|place| self.config.serves(place)).map(|place| place.address))
    }
}

fn text_in(arguments: &Arguments) -> &str {
    arguments.text("text").unwrap_or_default()
}

#[async_trait]
impl Tool for SendMessage {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    /// Reasoning and labels come off here, so that a card shows what will be posted.
    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        if let Some(Value::String(chat)) = arguments.get_mut("chat") {
            let unreadable = |error| ToolError::new("check", error, "or leave `chat` out");
            *chat = chat.parse::<Address>().map_err(unreadable)?.to_string();
        }
        match cleaned(text_in(arguments)) {
            text if text.is_empty() => {
                Err(ToolError::new("check", "the text is empty", "give one"))
            }
            text => {
                arguments.insert("text".into(), text.into());
                Ok(())
            }
        }
    }

    fn destination(&self, arguments: &Arguments) -> Option<Address> {
        arguments.get("chat")?.as_str()?.parse().ok()
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let call = permit.call();
        if !self.throttle.admits(call.requester.id(), Bucket::Posts) {
            let cause = "too many messages were sent for this requester";
            return Err(ToolError::new("send", cause, "wait a minute").retry(Retry::MayHelp));
        }
        self.store.write(|db| self.send(db, call))??;
        Ok(Output::own("It is on its way."))
    }
}
