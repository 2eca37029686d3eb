//! `web_search`: the hits of a search engine, each with its link.

mod hits;
mod provider;

use std::sync::Arc;

use schemars::JsonSchema;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};

use super::built_in::BuiltIn;
use super::tool::{Output, OutputKind, Tool, ToolContext, ToolError};
use crate::config::{Config, SearchConfig};
use crate::domain::{Call, Effects};

/// Brave's limits, which are the tightest. They hold for all, so that a rule means the same with each.
const QUERY_CHARS: usize = 400;
const QUERY_WORDS: usize = 50;

/// The tool, if `[search]` names a provider. Without one it could only fail.
pub fn web_search_tool(config: &Config) -> Option<Arc<dyn Tool>> {
    config.search.clone().map(|search| WebSearch(search).into_tool())
}

struct WebSearch(SearchConfig);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    query: String,
}

impl BuiltIn for WebSearch {
    type Arguments = Search;
    const NAME: &str = "web_search";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Search the web. Cite only the links that it returns, and say so if none answers the question.".into()
    }

    fn normalise(&self, search: &mut Search, _: &Config) -> Result<(), ToolError> {
        let words: Vec<_> = search.query.split_whitespace().collect();
        let query = words.join(" ");
        if words.is_empty() {
            return Err(ToolError::new("check", "the query is empty", "give a few words"));
        }
        if words.len() > QUERY_WORDS || query.chars().count() > QUERY_CHARS {
            let cause =
                format!("the query is over {QUERY_WORDS} words or {QUERY_CHARS} characters");
            return Err(ToolError::new("check", cause, "keep only its key words"));
        }
        search.query = query;
        Ok(())
    }

    async fn run(
        &self,
        search: Search,
        _: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let key = self.0.key_env.as_ref().and_then(|name| context.config.secrets.get(name));
        let found =
            provider::search(&self.0, key.map(ExposeSecret::expose_secret), &search.query).await;
        // Most causes are the operator's to mend, who does not see what the model is told.
        let hits = found
            .inspect_err(|error| tracing::warn!("a web search failed: {}", error.cause.raw()))?;
        let output = match hits.is_empty() {
            true => {
                Output::own("Nothing was found. Try other words, or say that you found nothing.")
            }
            false => Output::new(hits::listed(&hits), true),
        };
        Ok(Output { kind: OutputKind::Passages, ..output })
    }
}
