//! `knowledge_search`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::built_in::BuiltIn;
use super::tool::{Output, OutputKind, Retry, Tool, ToolContext, ToolError};
use crate::domain::{Call, Effects};
use crate::knowledge::{self, ENOUGH_COVERAGE, Hit, KnowledgeError};
use crate::policy::Voice;
use crate::store::{SavedAnswer, Terms};

const HITS: u64 = 4;
const MOST_HITS: u64 = 10;

const NOTHING: &str =
    "Nothing in the documents fits. Say that they do not cover this, and do not guess.";
const LITTLE: &str = "Nothing in the documents fits well; the nearest passages follow. \
    Unless one answers the question, say that the documents do not cover it, and do not guess.";

/// The tool.
pub fn knowledge_tool() -> Arc<dyn Tool> {
    KnowledgeSearch.into_tool()
}

struct KnowledgeSearch;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A question or a few words, in the documents' language
    #[schemars(length(max = 500))]
    query: String,
    /// Up to 10
    #[schemars(range(min = 1))]
    limit: Option<u64>,
}

impl BuiltIn for KnowledgeSearch {
    type Arguments = Search;
    const NAME: &str = "knowledge_search";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Search this community's documents. Answer from the passages and give their links, \
         or say that none answers."
            .into()
    }

    async fn run(
        &self,
        arguments: Search,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let ToolContext { config, store, .. } = context;
        let question = arguments.query.trim();
        let terms = Terms::of(question)
            .ok_or_else(|| ToolError::new("check", "the query has no word", "give one"))?;
        let most = arguments.limit.unwrap_or(HITS).min(MOST_HITS) as usize;
        let audience = call.place.audience();

        let sources = config.at(call.address()).knowledge();
        let findings =
            knowledge::search(config, sources, question, &terms, most).await.map_err(failed)?;
        if let Some(error) = &findings.fallback {
            tracing::warn!(%error, "a search goes by words alone");
        }
        let saved = store.read(|db| db.saved_answers().of(audience))?;
        let saved = knowledge::search_saved(saved, &terms, most).await.map_err(failed)?;
        let mut coverages = saved.iter().map(|(_, coverage)| *coverage).chain([findings.coverage]);
        let fits = findings.is_close || coverages.any(|it| it >= ENOUGH_COVERAGE);

        // A saved answer goes before the documents if it holds as much of the question as they do.
        let (before, after): (Vec<_>, Vec<_>) =
            saved.into_iter().partition(|(_, coverage)| *coverage >= findings.coverage);
        let mut found: Vec<_> =
            before.into_iter().map(|(answer, _)| Found::Saved(answer)).collect();
        found.extend(findings.hits.into_iter().map(Found::Document));
        found.extend(after.into_iter().map(|(answer, _)| Found::Saved(answer)));
        found.truncate(most);

        if !fits && call.capacity.job().is_none() {
            let question = config.masker.mask(question);
            store.write(|db| db.gaps().add(audience, call.requester.id(), &question))?;
        }
        Ok(show(&found, fits))
    }
}

enum Found {
    Document(Hit),
    Saved(SavedAnswer),
}

fn show(found: &[Found], fits: bool) -> Output {
    let mut parts = Vec::new();
    let mut voices = Vec::new();
    if !fits {
        parts.push(if found.is_empty() { NOTHING } else { LITTLE }.to_owned());
    }
    for found in found {
        match found {
            Found::Document(hit) => {
                let heading = if hit.heading.is_empty() {
                    String::new()
                } else {
                    format!(": {}", hit.heading)
                };
                let link = hit.url.as_ref().map(|url| format!("URL: {url}\n")).unwrap_or_default();
                parts.push(format!("Document: {}{heading}\n{link}{}", hit.path, hit.text));
                voices.extend((!hit.trusted).then(Voice::outside));
            }
            Found::Saved(answer) => {
                parts.push(answer.shown());
                voices.extend(answer.voices.iter().cloned());
            }
        }
    }
    voices.sort();
    voices.dedup();
    Output { kind: OutputKind::Passages, voices, ..Output::own(parts.join("\n\n")) }
}

/// The cause may name a path, so only the log gets it.
fn failed(error: KnowledgeError) -> ToolError {
    tracing::error!(%error, "cannot search the knowledge sources");
    ToolError::new("search", "the documents cannot be searched now", "say so").retry(Retry::MayHelp)
}
