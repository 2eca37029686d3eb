//! The tool `poll_create`. It lives here because its text must pass the reply checks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::checked_for_call;
use crate::chat::text::one_line;
use crate::chat::{Deed, Right};
use crate::config::Config;
use crate::domain::{Call, Detail, Effects};
use crate::tools::{BuiltIn, Output, Plan, Scene, ToolContext, ToolError};

/// The most that every platform takes.
const OPTION_CHARS: usize = 55;

/// Posts a poll in the chat that asks for it.
pub struct CreatePoll;

/// The arguments of `poll_create`.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Poll {
    #[schemars(length(max = 300))]
    question: String,
    /// Up to 55 characters each
    #[schemars(length(min = 2, max = 10))]
    options: Vec<String>,
}

impl Poll {
    /// Fails unless a reply could say all of it.
    fn check(&self, call: &Call, context: &ToolContext<'_>) -> Result<(), ToolError> {
        let text = format!("{}\n{}", self.question, self.options.join("\n"));
        context.store.rehearse(|db| checked_for_call(db, context.config, call, &text).map(drop))
    }
}

impl BuiltIn for CreatePoll {
    type Arguments = Poll;
    const NAME: &str = "poll_create";
    const EFFECTS: Effects = Effects::using(Right::Poll);

    fn description(&self) -> String {
        "Post a poll in this chat.".into()
    }

    fn normalise(&self, arguments: &mut Poll, _: &Config) -> Result<(), ToolError> {
        for text in arguments.options.iter_mut().chain([&mut arguments.question]) {
            *text = one_line(text);
            if text.is_empty() {
                return Err(ToolError::new(
                    "check",
                    "the question or an option is empty",
                    "fill it in",
                ));
            }
        }
        if arguments.options.iter().any(|it| it.chars().count() > OPTION_CHARS) {
            return Err(ToolError::new("check", "an option has over 55 characters", "shorten it"));
        }
        Ok(())
    }

    async fn inspect(
        &self,
        arguments: Poll,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        Scene::of(call, context)?;
        arguments.check(call, context).map(|()| Vec::new())
    }

    async fn run(
        &self,
        arguments: Poll,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        arguments.check(call, context)?;
        let deed = Deed::Poll { question: arguments.question, options: arguments.options };
        scene.carry_out(Plan { deed, summary: "posted the poll".into(), undo: None }, None).await
    }
}
