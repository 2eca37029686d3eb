//! Reads the layers of a prompt from the config and the store.

use super::Setup;
use crate::chat::Name;
use crate::context::{Layers, session_context, system_prompt};
use crate::identity::Scene;
use crate::store::{Db, Result, Store, TranscriptId};

const MOST_ENTRIES: u32 = 1000;
/// Older speakers are guarded as any invented name is.
const MOST_NAMES: u32 = 200;

impl Setup {
    /// What the model is sent for `transcript`, in at most `budget` tokens.
    pub async fn layers(
        &self,
        store: &Store,
        transcript: TranscriptId,
        budget: usize,
    ) -> Result<Layers> {
        let head = store.read(|db| db.transcript(transcript))?;
        let tools = self.tools.offered(&self.config.rules, head.place.address).await;
        let entries = store.read(|db| db.entries(transcript, MOST_ENTRIES))?;
        let mut layers = Layers {
            tools,
            system: system_prompt(&self.config.persona),
            session: session_context(&head.place, &head.opener),
            transcript: entries.iter().map(|entry| entry.render(!head.place.is_dm())).collect(),
        };
        layers.fit(budget);
        Ok(layers)
    }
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
