//! `history_search` and `history_read`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BuiltIn, Output, Tool, ToolContext, ToolError};
use crate::chat::text::shorten;
use crate::config::PlaceSettings;
use crate::context::{Entry, EntryId};
use crate::domain::{Call, Effects};
use crate::policy::Voice;
use crate::store::{Db, Found, Query};

const HITS: u64 = 5;
const MOST_HITS: u64 = 10;
const HIT_CHARS: usize = 1000;
const NEIGHBOURS: u64 = 2;
const MOST_NEIGHBOURS: u64 = 5;
const NEIGHBOUR_CHARS: usize = 300;

/// The two tools.
pub fn history_tools() -> [Arc<dyn Tool>; 2] {
    [HistorySearch.into_tool(), HistoryRead.into_tool()]
}

struct HistorySearch;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A few words, which must all occur
    #[schemars(length(max = 200))]
    query: String,
    /// Up to 10
    #[schemars(range(min = 1))]
    limit: Option<u64>,
}

impl BuiltIn for HistorySearch {
    type Arguments = Search;
    const NAME: &str = "history_search";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Search this chat's past conversations.".into()
    }

    async fn run(
        &self,
        arguments: Search,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context
            .store
            .try_write(|db| search(db, context.config.at(call.address()), call, &arguments))
    }
}

struct HistoryRead;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reading {
    id: i64,
    /// Messages on each side, up to 5
    around: Option<u64>,
    /// Characters to skip
    offset: Option<usize>,
}

impl BuiltIn for HistoryRead {
    type Arguments = Reading;
    const NAME: &str = "history_read";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Read a past message word for word, by its #id.".into()
    }

    async fn run(
        &self,
        arguments: Reading,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context.store.try_write(|db| read(db, context.config.at(call.address()), call, &arguments))
    }
}

fn search(
    db: &Db<'_>,
    settings: PlaceSettings<'_>,
    call: &Call,
    arguments: &Search,
) -> Result<Output, ToolError> {
    let query = Query::parse(&arguments.query)
        .ok_or_else(|| ToolError::new("check", "the query has no word", "give one"))?;
    let most = arguments.limit.unwrap_or(HITS).min(MOST_HITS) as usize;
    let hits = db.search().find(call.place.audience(), &query, most, Some(call))?;
    if hits.is_empty() {
        return Ok(Output::own("Nothing was found. Fewer or other words may help."));
    }
    let text = |hit: &Found| excerpt(&hit.line.entry.spoken().unwrap_or_default(), &query);
    show(db, settings, hits.iter().map(|hit| (hit, text(hit))))
}

/// Of a long message, the part around a word of the query.
fn excerpt(text: &str, query: &Query) -> String {
    let lower = text.to_lowercase();
    let before = query.first_words().find_map(|word| lower.split_once(word));
    let at = before.map_or(0, |(before, _)| before.chars().count());
    let latest = text.chars().count().saturating_sub(HIT_CHARS);
    shorten(&skip(text, at.saturating_sub(HIT_CHARS / 2).min(latest)), HIT_CHARS).into_owned()
}

fn skip(text: &str, chars: usize) -> String {
    (chars > 0).then_some('…').into_iter().chain(text.chars().skip(chars)).collect()
}

fn read(
    db: &Db<'_>,
    settings: PlaceSettings<'_>,
    call: &Call,
    arguments: &Reading,
) -> Result<Output, ToolError> {
    let id = EntryId(arguments.id);
    let Some(middle) = db.search().entry_in(call.place.audience(), id, Some(call.transcript))?
    else {
        return Err(ToolError::new("find", "there is no such message", "search for its words"));
    };
    let each_side = arguments.around.unwrap_or(NEIGHBOURS).min(MOST_NEIGHBOURS) as u32;
    let [before, after] = db.search().neighbours(&middle, each_side)?;
    let all: Vec<_> = before.iter().chain([&middle]).chain(&after).collect();
    let text = |found: &Found| match found.line.entry.verbatim() {
        text if found.line.id == id => skip(&text, arguments.offset.unwrap_or(0)),
        text => shorten(&text, NEIGHBOUR_CHARS).into_owned(),
    };
    let mut output = show(db, settings, all.iter().map(|&found| (found, text(found))))?;
    let shows_files = |it: &&Found| matches!(&it.line.entry, Entry::Said(said) if said.has_files());
    output.voices.extend(all.iter().any(shows_files).then(Voice::outside));
    Ok(output)
}

fn show<'a>(
    db: &Db<'_>,
    settings: PlaceSettings<'_>,
    entries: impl Iterator<Item = (&'a Found, String)>,
) -> Result<Output, ToolError> {
    let mut parts = Vec::new();
    let mut voices = Vec::new();
    for (found, text) in entries {
        parts.push(found.line.recall(&settings.local_time(found.at), &text));
        voices.extend(db.search().voices_behind(found)?);
    }
    voices.sort();
    voices.dedup();
    Ok(Output { voices, ..Output::own(parts.join("\n\n")) })
}
