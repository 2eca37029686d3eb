//! The tool `send_message`. It lives here because its text must pass the reply checks.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::{ReplyChecks, cleaned, scene};
use crate::chat::Address;
use crate::config::Config;
use crate::domain::{Call, Effect, Effects, NewPost};
use crate::gate::Target;
use crate::services::{Bucket, Throttle};
use crate::store::{Db, Result};
use crate::tools::{BuiltIn, Output, Retry, ToolContext, ToolError};

/// Posts a message apart from the turn's answer.
pub struct SendMessage {
    pub throttle: Arc<Throttle>,
}

/// The arguments of `send_message`.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Letter {
    text: String,
    /// Such as telegram:-100123 or discord:123. Leave it out for this chat.
    chat: Option<String>,
}

impl Letter {
    fn destination(&self) -> Option<Address> {
        self.chat.as_ref()?.parse().ok()
    }
}

impl BuiltIn for SendMessage {
    type Arguments = Letter;
    const NAME: &str = "send_message";
    const EFFECTS: Effects = Effects::of(&[Effect::Speaks]);

    fn description(&self) -> String {
        "Post a separate message in a chat. Your ordinary answer needs no tool.".into()
    }

    /// Reasoning and labels come off here, so that a card shows what will be posted.
    fn normalise(&self, letter: &mut Letter, _: &Config) -> Result<(), ToolError> {
        if let Some(chat) = &mut letter.chat {
            let unreadable = |error| ToolError::new("check", error, "or leave `chat` out");
            *chat = chat.parse::<Address>().map_err(unreadable)?.to_string();
        }
        letter.text = cleaned(&letter.text);
        if letter.text.is_empty() {
            return Err(ToolError::new("check", "the text is empty", "give one"));
        }
        Ok(())
    }

    fn target(&self, letter: &Letter) -> Option<Target> {
        letter.destination().map(Target::Chat)
    }

    async fn run(
        &self,
        letter: Letter,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        if !self.throttle.admits(call.requester.id(), Bucket::Posts) {
            let cause = "too many messages were sent for this requester";
            return Err(ToolError::new("send", cause, "wait a minute").retry(Retry::MayHelp));
        }
        context.store.try_write(|db| send(db, context, call, &letter))?;
        Ok(Output::own("It is on its way."))
    }
}

fn send(
    db: &Db<'_>,
    context: &ToolContext<'_>,
    call: &Call,
    letter: &Letter,
) -> Result<(), ToolError> {
    let to = letter.destination().unwrap_or(call.address());
    if !is_served(db, context, call, to)? {
        let hint = "name a chat that the bot serves, and has spoken in";
        return Err(ToolError::new("send", "that chat is not known", hint));
    }
    let scene = scene(db, call.transcript, &call.requester.sender.name, "")?;
    let checks = ReplyChecks::new(context.config, call.address(), scene);
    let Ok(text) = checks.check(&letter.text) else {
        let cause = format!("the text gives you a name other than {}", checks.persona.name);
        return Err(ToolError::new("check", cause, "write it under your own name"));
    };
    Ok(db
        .outbox()
        .post(NewPost::written(to, call.transcript, call.requester.id()), &text.body())?)
}

fn is_served(db: &Db<'_>, context: &ToolContext<'_>, call: &Call, to: Address) -> Result<bool> {
    if call.place.reaches(to) {
        return Ok(true);
    }
    let is_known = context.config.lists_chat(to.chat)
        || db.transcripts().place_of(to)?.is_some_and(|place| context.config.serves(&place));
    Ok(is_known && context.platforms.get(to.chat.network).is_some())
}
