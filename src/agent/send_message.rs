//! The tool `send_message`. It lives here because its text must pass the reply checks.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::{checked_for_call, cleaned};
use crate::chat::{Address, Place};
use crate::config::Config;
use crate::domain::{Call, Detail, Effect, Effects, NewPost};
use crate::gate::Target;
use crate::services::{Bucket, Throttle, note_place};
use crate::store::Result;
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

    async fn inspect(
        &self,
        letter: Letter,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let place = destination(context, call, &letter).await?;
        context.store.rehearse(|db| checked_for_call(db, context.config, call, &letter.text))?;
        let is_named = letter.chat.is_some() && !place.is_dm();
        Ok(Vec::from_iter(is_named.then_some(Detail::Chat(place.address, place.title))))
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
        let to = destination(context, call, &letter).await?.address;
        context.store.try_write(|db| {
            let text = checked_for_call(db, context.config, call, &letter.text)?;
            let head = NewPost::written(to, call.transcript, call.requester.id());
            db.outbox().post(head, &text.body()).map_err(ToolError::from)
        })?;
        Ok(Output::own("It is on its way."))
    }
}

/// Where the letter goes, which must be a chat that the bot serves.
async fn destination(
    context: &ToolContext<'_>,
    call: &Call,
    letter: &Letter,
) -> Result<Place, ToolError> {
    let to = letter.destination().unwrap_or(call.address());
    if call.place.reaches(to) {
        return Ok(Place { address: to, ..call.place.clone() });
    }
    let unknown =
        || ToolError::new("send", "that chat is not known", "name a chat that the bot serves");
    let platform = context.platforms.get(to.chat.network).ok_or_else(unknown)?;
    let place = match (context.store.read(|db| db.transcripts().place_of(to))?, platform.places()) {
        (Some(place), _) => Some(place),
        (None, Some(places)) => places.place(to).await.map_err(|error| {
            ToolError::new("find", crate::i18n::plain_network_cause(&error), "try later")
                .retry(Retry::MayHelp)
        })?,
        (None, None) => context.config.lists_chat(to.chat).then(|| Place::untitled(to)),
    };
    let place = place.filter(|it| context.config.serves(it)).ok_or_else(unknown)?;
    note_place(context.store, context.config, &place)?;
    let here = context.config.at(call.address());
    // To a community, the chats of others do not exist.
    let crosses = here.community().is_some()
        && here.community() != context.config.at(place.address).community();
    if crosses && !here.is_staff_chat(place.address) { Err(unknown()) } else { Ok(place) }
}
