//! Reads the layers of a prompt from the config and the store.

use std::sync::Arc;

use crate::chat::Name;
use crate::config::Config;
use crate::context::{Layers, ToolSpec, session_context, system_prompt};
use crate::identity::Scene;
use crate::store::{Db, Result, TranscriptId};

const MOST_ENTRIES: u32 = 1000;
/// Older speakers are guarded as any invented name is.
const MOST_NAMES: u32 = 200;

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

/// What the guard judges a reply to `requester`'s `request` against.
pub(super) fn scene(
    db: &Db<'_>,
    transcript: TranscriptId,
    requester: &Name,
    request: &str,
) -> Result<Scene> {
    let voices = db.newest_voices(transcript, MOST_NAMES)?;
    let names = voices.iter().filter_map(|voice| voice.speaker.as_ref()).map(|(_, name)| name);
    Ok(Scene::new(names.chain([requester]), request))
}
