//! `message_delete`, `message_purge`, `message_pin` and `message_react`.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{emoji, id, in_one_unit, period, tidy_id};
use super::scene::{Plan, Scene};
use crate::chat::{Deed, MessageId, Right};
use crate::config::Config;
use crate::domain::{Call, Detail, Effects};
use crate::i18n::Phrase;
use crate::time::ago;
use crate::tools::{BuiltIn, Output, ToolContext, ToolError};

const USUAL_PERIOD: &str = "1d";

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Deletion {
    /// Their ids
    #[schemars(length(min = 1, max = 100))]
    messages: Vec<String>,
    #[schemars(length(max = 300))]
    reason: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Purging {
    /// Their id
    user: String,
    /// How far back, such as 10m. The default is 1d
    since: Option<String>,
    #[schemars(length(max = 300))]
    reason: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Pinning {
    /// Its id
    message: String,
    /// true unpins it
    remove: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reaction {
    /// Its id
    message: String,
    emoji: String,
    /// true takes your reaction off
    remove: Option<bool>,
}

/// Deletes messages by their ids.
pub(super) struct Delete;

impl BuiltIn for Delete {
    type Arguments = Deletion;
    const NAME: &str = "message_delete";
    const EFFECTS: Effects = Effects::using(Right::DeleteMessages);

    fn description(&self) -> String {
        "Delete messages in this chat.".into()
    }

    fn normalise(&self, arguments: &mut Deletion, _: &Config) -> Result<(), ToolError> {
        arguments.messages.iter_mut().try_for_each(tidy_id)?;
        arguments.messages.sort();
        arguments.messages.dedup();
        Ok(())
    }

    async fn inspect(
        &self,
        arguments: Deletion,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        if scene
            .settings()
            .limits
            .deleted_messages
            .is_reached_by(arguments.messages.len().saturating_sub(1))
        {
            return Err(ToolError::new(
                "check",
                "that is more than one call may delete",
                "name fewer, or the operator can raise limits.deleted_messages",
            )
            .phrased(Phrase::ErrorTooManyDeletions));
        }
        let ids =
            arguments.messages.iter().map(|it| message_id(it)).collect::<Result<Vec<_>, _>>()?;
        let found = scene.messages(&ids).await?;
        // Cards and notices are the record of what was done.
        if found.iter().any(|it| matches!(it, Detail::Message { author: None, .. })) {
            return Err(ToolError::new(
                "check",
                "the bot does not delete its own messages",
                "leave those out",
            )
            .phrased(Phrase::ErrorOwnMessage));
        }
        Ok(found)
    }

    async fn run(
        &self,
        arguments: Deletion,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let messages = looked_up(call);
        let summary =
            format!("deleted {} of {} messages", messages.len(), arguments.messages.len());
        scene
            .carry_out(
                Plan { deed: Deed::Delete(messages), summary, undo: None },
                arguments.reason.as_deref(),
            )
            .await
    }
}

/// Deletes one person's recent messages.
pub(super) struct Purge;

impl BuiltIn for Purge {
    type Arguments = Purging;
    const NAME: &str = "message_purge";
    const EFFECTS: Effects = Effects::using(Right::DeleteMessages);

    fn description(&self) -> String {
        "Delete one person's recent messages in this chat.".into()
    }

    fn normalise(&self, arguments: &mut Purging, _: &Config) -> Result<(), ToolError> {
        arguments.since =
            Some(in_one_unit(period(arguments.since.as_deref().unwrap_or(USUAL_PERIOD))?));
        tidy_id(&mut arguments.user)
    }

    async fn inspect(
        &self,
        arguments: Purging,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        let user = scene.user(&arguments.user)?;
        let since = ago(period(arguments.since.as_deref().unwrap_or(USUAL_PERIOD))?);
        let most = scene.settings().limits.deleted_messages.get().map_or(u32::MAX, NonZeroU32::get);
        let mut messages = scene.messages_by(user, since, most.saturating_add(1)).await?;
        let leaves_some = messages.len() > most as usize;
        messages.truncate(most as usize);
        let Some(&newest) = messages.first() else {
            return Err(ToolError::new(
                "find",
                "no message of theirs from that period is known in this chat",
                "a longer period may help",
            )
            .phrased(Phrase::ErrorNothingToPurge));
        };
        let mut details = scene.messages(&[newest]).await?;
        details.push(Detail::Purge { messages, leaves_some });
        Ok(details)
    }

    async fn run(
        &self,
        arguments: Purging,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let messages = looked_up(call);
        let leaves_some =
            call.details.iter().any(|it| matches!(it, Detail::Purge { leaves_some: true, .. }));
        let rest = if leaves_some {
            ", which is the limit for one call, so older ones are left"
        } else {
            ""
        };
        let summary =
            format!("deleted {} messages of user {}{rest}", messages.len(), arguments.user);
        scene
            .carry_out(
                Plan { deed: Deed::Delete(messages), summary, undo: None },
                arguments.reason.as_deref(),
            )
            .await
    }
}

/// Pins or unpins a message.
pub(super) struct Pin;

impl BuiltIn for Pin {
    type Arguments = Pinning;
    const NAME: &str = "message_pin";
    const EFFECTS: Effects = Effects::using(Right::Pin);

    fn description(&self) -> String {
        "Pin a message in this chat.".into()
    }

    fn normalise(&self, arguments: &mut Pinning, _: &Config) -> Result<(), ToolError> {
        arguments.remove = arguments.remove.filter(|&it| it);
        tidy_id(&mut arguments.message)
    }

    async fn inspect(
        &self,
        arguments: Pinning,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        scene.messages(&[message_id(&arguments.message)?]).await
    }

    async fn run(
        &self,
        arguments: Pinning,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Pinning { message: id, remove } = arguments;
        let message = message_id(&id)?;
        let removes = remove == Some(true);
        let (deed, verb) = if removes {
            (Deed::Unpin(message), "unpinned")
        } else {
            (Deed::Pin(message), "pinned")
        };
        let undo = Some(format!("{} message={id} remove={}", Self::NAME, !removes));
        scene.carry_out(Plan { deed, summary: format!("{verb} message {id}"), undo }, None).await
    }
}

/// Adds the bot's reaction to a message, or takes it off.
pub(super) struct React;

impl BuiltIn for React {
    type Arguments = Reaction;
    const NAME: &str = "message_react";
    const EFFECTS: Effects = Effects::using(Right::React);

    fn description(&self) -> String {
        "React to a message in this chat with an emoji.".into()
    }

    fn normalise(&self, arguments: &mut Reaction, _: &Config) -> Result<(), ToolError> {
        arguments.remove = arguments.remove.filter(|&it| it);
        arguments.emoji = emoji(&arguments.emoji)?;
        tidy_id(&mut arguments.message)
    }

    async fn inspect(
        &self,
        arguments: Reaction,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        scene.messages(&[message_id(&arguments.message)?]).await
    }

    async fn run(
        &self,
        arguments: Reaction,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Reaction { message: id, emoji, remove } = arguments;
        let message = message_id(&id)?;
        let removes = remove == Some(true);
        let undo = Some(format!(
            "{} {}",
            Self::NAME,
            serde_json::json!({ "message": id, "emoji": emoji, "remove": !removes })
        ));
        let (deed, verb) = match removes {
            true => (Deed::Unreact(message, emoji), "took a reaction off"),
            false => (Deed::React(message, emoji), "reacted to"),
        };
        scene.carry_out(Plan { deed, summary: format!("{verb} message {id}"), undo }, None).await
    }
}

fn message_id(written: &str) -> Result<MessageId, ToolError> {
    id(written).map(MessageId)
}

/// The messages that were found when `call` was made. They are what its card showed, so no later one goes.
fn looked_up(call: &Call) -> Vec<MessageId> {
    let mut ids = std::collections::BTreeSet::new();
    for detail in &call.details {
        match detail {
            Detail::Message { id, .. } => ids.extend([id]),
            Detail::Purge { messages, .. } => ids.extend(messages),
            _ => {}
        }
    }
    Vec::from_iter(ids)
}
