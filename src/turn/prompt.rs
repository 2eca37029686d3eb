//! Reads the layers of a prompt from the config and the store.

use super::Setup;
use crate::chat::Name;
use crate::context::{Entry, Layers, Message, session_context, system_prompt};
use crate::identity::Scene;
use crate::store::{Db, EntryId, Result, Store, TranscriptId};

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
        let sees = self.model_for(head.place.address).sees_images();
        let transcript = store.read(|db| messages(db, transcript, !head.place.is_dm(), sees))?;
        let mut layers = Layers {
            tools,
            system: system_prompt(&self.config.persona)
                + &self.config.chat_prompt(head.place.address),
            session: session_context(&head.place, &head.opener),
            transcript,
        };
        layers.fit(budget);
        Ok(layers)
    }
}

fn messages(
    db: &Db<'_>,
    transcript: TranscriptId,
    shared: bool,
    sees: bool,
) -> Result<Vec<Message>> {
    let render = |(id, entry): (EntryId, Entry)| match (entry.render(shared), entry) {
        (Message::User { text, .. }, Entry::Said(said)) if sees && said.has_files() => {
            Ok(Message::User { text, images: db.images(id)? })
        }
        (message, _) => Ok(message),
    };
    db.entries(transcript, MOST_ENTRIES)?.into_iter().map(render).collect()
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
