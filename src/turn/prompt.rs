//! Reads the layers of a prompt from the config and the store.

use std::sync::Arc;

use crate::config::Config;
use crate::context::{Layers, ToolSpec, session_context, system_prompt};
use crate::store::{Db, Result, TranscriptId};

const MOST_ENTRIES: u32 = 1000;

pub(super) fn layers(
    db: &Db<'_>,
    config: &Config,
    tools: Vec<Arc<ToolSpec>>,
    transcript: TranscriptId,
) -> Result<Layers> {
    let head = db.transcript(transcript)?;
    let shared = !head.place.is_dm();
    Ok(Layers {
        tools,
        system: system_prompt(&config.persona),
        session: session_context(&head.place, &head.opener),
        transcript: db
            .entries(transcript, MOST_ENTRIES)?
            .iter()
            .map(|it| it.render(shared))
            .collect(),
    })
}
