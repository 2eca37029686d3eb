//! `chat_read`: this chat's messages of a period.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::built_in::BuiltIn;
use super::tool::{Output, Tool, ToolContext, ToolError};
use crate::config::{Config, parse_duration};
use crate::domain::{Call, Effects};
use crate::i18n::Language;
use crate::room::Room;
use crate::time::ago;
const MESSAGES: u32 = 200;
const MOST_MESSAGES: u32 = 500;
/// Room for the lines that say what is left out.
const OMISSION_TOKENS: usize = 120;

/// The tool.
pub fn chat_read_tool() -> Arc<dyn Tool> {
    ChatRead.into_tool()
}

struct ChatRead;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reading {
    /// How far back, such as 30m, 24h or 7d
    since: String,
    /// The most messages, up to 500. The newest are kept
    #[schemars(range(min = 1))]
    limit: Option<u32>,
}

impl Reading {
    fn start(&self) -> Result<Timestamp, ToolError> {
        parse_duration(&self.since)
            .map(ago)
            .map_err(|error| ToolError::new("check", error, "give a period, not a date"))
    }
}

impl BuiltIn for ChatRead {
    type Arguments = Reading;
    const NAME: &str = "chat_read";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Read what people wrote in this chat during a recent period, in order.".into()
    }

    fn normalise(&self, reading: &mut Reading, _: &Config) -> Result<(), ToolError> {
        reading.start().map(drop)
    }

    async fn run(
        &self,
        reading: Reading,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let ToolContext { store, directory, config, .. } = *context;
        let settings = config.at(call.address());
        let most = reading.limit.unwrap_or(MESSAGES).min(MOST_MESSAGES);
        let room = Room { store, directory, config, place: &call.place };
        let mut period = room.period(reading.start()?, most + 1).await?;
        period.messages.retain(|it| Some(it.message.id) != call.message);
        let fitting =
            period.fitting(settings, context.result_tokens.saturating_sub(OMISSION_TOKENS));
        period.keep_newest(fitting.min(most as usize));
        let omissions = period
            .omissions_in(settings, Language::English)
            .into_iter()
            .map(|it| format!("[{it}]"));
        let nothing = period.messages.is_empty().then(|| "No message was found.".to_owned());
        let lines: Vec<_> = omissions
            .chain(period.messages.iter().map(|it| it.render(settings)))
            .chain(nothing)
            .collect();
        Ok(Output { voices: period.voices(), ..Output::own(lines.join("\n")) })
    }
}
