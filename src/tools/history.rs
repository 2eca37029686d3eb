//! `history_search` and `history_read`.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Output, Tool, ToolError};
use crate::chat::text::shorten;
use crate::context::{Entry, EntryId, ToolSpec};
use crate::gate::{Permit, clock};
use crate::json::Fields;
use crate::policy::Voice;
use crate::store::{Db, Found, Query, Store, StoredCall};

const HITS: u32 = 3;
const MOST_HITS: u32 = 10;
const HIT_CHARS: usize = 1000;
const NEIGHBOURS: u32 = 2;
const MOST_NEIGHBOURS: u32 = 5;
const NEIGHBOUR_CHARS: usize = 300;

type Action = fn(&Db<'_>, &StoredCall) -> Result<Output, ToolError>;

struct HistoryTool {
    spec: Arc<ToolSpec>,
    action: Action,
    store: Arc<Store>,
}

pub fn history_tools(store: &Arc<Store>) -> Vec<Arc<dyn Tool>> {
    let tool = |name: &str, description: &str, key: &str, properties: Value, action: Action| {
        let schema = json!({
            "type": "object",
            "properties": properties,
            "required": [key],
            "additionalProperties": false,
        });
        let spec = ToolSpec { name: name.into(), description: description.into(), schema };
        Arc::new(HistoryTool { spec: Arc::new(spec), action, store: store.clone() })
            as Arc<dyn Tool>
    };
    let to_search = json!({
        "query": {"type": "string", "maxLength": 200, "description": "A few words, which must all occur"},
        "limit": {"type": "integer", "minimum": 1, "description": "Up to 10"},
    });
    let to_read = json!({
        "id": {"type": "integer"},
        "around": {"type": "integer", "minimum": 0, "description": "Messages on each side, up to 5"},
        "offset": {"type": "integer", "minimum": 0, "description": "Characters to skip"},
    });
    vec![
        tool(
            "history_search",
            "Search this chat's past conversations.",
            "query",
            to_search,
            search,
        ),
        tool("history_read", "Read a past message word for word, by its #id.", "id", to_read, read),
    ]
}

#[async_trait]
impl Tool for HistoryTool {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn only_reads(&self) -> bool {
        true
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        self.store.try_write(|db| (self.action)(db, permit.call()))
    }
}

fn number(call: &StoredCall, key: &str) -> Option<u32> {
    u32::try_from(call.arguments.integer(key)?).ok()
}

fn search(db: &Db<'_>, call: &StoredCall) -> Result<Output, ToolError> {
    let query = call.arguments.text("query").and_then(Query::parse);
    let query =
        query.ok_or_else(|| ToolError::new("check", "the query has no word", "give one"))?;
    let most = number(call, "limit").unwrap_or(HITS).min(MOST_HITS) as usize;
    let hits = db.search(call.place.audience(), &query, most, Some(call))?;
    if hits.is_empty() {
        return Ok(Output::own("Nothing was found. Fewer or other words may help."));
    }
    let text = |hit: &Found| excerpt(&hit.line.entry.spoken().unwrap_or_default(), &query);
    show(db, hits.iter().map(|hit| (hit, text(hit))))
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

fn read(db: &Db<'_>, call: &StoredCall) -> Result<Output, ToolError> {
    let id = EntryId(call.arguments.integer("id").unwrap_or_default());
    let Some(middle) = db.entry_in(call.place.audience(), id, Some(call.transcript))? else {
        return Err(ToolError::new("find", "there is no such message", "search for its words"));
    };
    let each_side = number(call, "around").unwrap_or(NEIGHBOURS).min(MOST_NEIGHBOURS);
    let [before, after] = db.neighbours(&middle, each_side)?;
    let all: Vec<_> = before.iter().chain([&middle]).chain(&after).collect();
    let text = |found: &Found| match found.line.entry.verbatim() {
        text if found.line.id == id => skip(&text, number(call, "offset").unwrap_or(0) as usize),
        text => shorten(&text, NEIGHBOUR_CHARS).into_owned(),
    };
    let mut output = show(db, all.iter().map(|&found| (found, text(found))))?;
    let shows_files = |it: &&Found| matches!(&it.line.entry, Entry::Said(said) if said.has_files());
    output.voices.extend(all.iter().any(shows_files).then(Voice::outside));
    Ok(output)
}

fn show<'a>(
    db: &Db<'_>,
    entries: impl Iterator<Item = (&'a Found, String)>,
) -> Result<Output, ToolError> {
    let (mut parts, mut voices) = (Vec::new(), Vec::new());
    for (found, text) in entries {
        parts.push(found.line.recall(&clock(found.at), &text));
        voices.extend(db.voices_behind(found)?);
    }
    voices.sort();
    voices.dedup();
    Ok(Output { voices, ..Output::own(parts.join("\n\n")) })
}
