//! `doorkeep search`.

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use clap::Args;
use jiff::Timestamp;
use serde::Serialize;

use super::output::Format;
use super::{ConfigFile, Failure};
use crate::chat::text::shorten;
use crate::chat::{Address, Audience, ChatId, clock};
use crate::context::{Author, Entry, EntryId};
use crate::store::{Found, Query};

const SHOWN_CHARS: usize = 200;

/// The arguments of `doorkeep search`.
#[derive(Args)]
pub struct Options {
    /// Words that must all occur in a message
    #[arg(required = true)]
    words: Vec<String>,
    /// Only this audience, such as telegram:-100123
    #[arg(long, value_name = "ID")]
    chat: Option<ChatId>,
    /// The most messages to show
    #[arg(long, default_value = "10")]
    limit: NonZeroUsize,
    #[command(flatten)]
    file: ConfigFile,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Hit {
    id: EntryId,
    at: Timestamp,
    session: Address,
    /// `None` for the agent.
    speaker: Option<Author>,
    text: String,
}

impl From<Found> for Hit {
    fn from(Found { line, at, session, .. }: Found) -> Self {
        let text = line.entry.spoken().unwrap_or_default();
        let speaker = if let Entry::Said(said) = line.entry { Some(said.author) } else { None };
        Self { id: line.id, at, session, speaker, text }
    }
}

/// Searches, and prints what is found.
pub fn run(options: &Options) -> Result<(), Failure> {
    let query = Query::parse(&options.words.join(" "))
        .ok_or_else(|| Failure::mistake("the query has only punctuation; give a word"))?;
    let (config, store) = options.file.inspect()?;
    let mut audiences = store.read(|db| db.search().audiences())?;
    if let Some(chat) = options.chat {
        audiences.retain(|it| *it == Audience::named_by_operator(chat));
        if audiences.is_empty() {
            let cause = format!("nothing was said in {chat}; see `doorkeep sessions`");
            return Err(Failure::fault(cause));
        }
    }
    let mut hits = Vec::new();
    let most = options.limit.get();
    for audience in audiences {
        let found = store.write(|db| db.search().find(audience, &query, most, None))?;
        hits.extend(found.into_iter().map(Hit::from));
    }
    hits.sort_by_key(|hit| Reverse(hit.id));
    hits.truncate(most);
    options.format.list(&hits, ["ID", "TIME", "SESSION", "SPEAKER", "TEXT"], |hit| {
        let speaker =
            hit.speaker.as_ref().map_or_else(|| config.persona.name.clone(), Author::caption);
        let text = shorten(&hit.text, SHOWN_CHARS).into_owned();
        [hit.id.to_string(), clock(hit.at), hit.session.to_string(), speaker, text]
    });
    Ok(())
}
