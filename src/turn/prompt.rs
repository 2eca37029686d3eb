//! Reads the layers of a prompt from the config and the store.

use super::Setup;
use crate::chat::Name;
use crate::config::SKILL_VIEW;
use crate::context::compaction::{Window, head};
use crate::context::{
    Entry, EntryId, Layers, Line, Message, Summary, memory_block, session_context, system_prompt,
};
use crate::identity::Scene;
use crate::store::{Db, Result, Store, Transcript, TranscriptId};

/// Older speakers are guarded as any invented name is.
const MOST_NAMES: u32 = 200;
/// A first turn with more entries than this is not kept as the head.
const HEAD_ENTRIES: u32 = 8;

/// What the summary does not cover yet, pruned.
pub(super) struct History {
    pub about: Transcript,
    pub summary: Option<Summary>,
    pub lines: Vec<Line>,
    pub shared: bool,
}

impl Setup {
    /// What the model is sent for `transcript`, unless it must be compacted first.
    pub async fn layers(&self, store: &Store, transcript: TranscriptId) -> Result<Layers> {
        let History { about, summary, lines, shared } =
            store.read(|db| self.history(db, transcript))?;
        let (config, at) = (&self.config, about.place.address);
        let (mut session, mut opening) = (session_context(&about.place, &about.opener), Vec::new());
        let held = store.read(|db| db.held_memories(transcript))?;
        let notes_before = |entry: Option<EntryId>| {
            let notes = held.iter().filter(|(before, _)| *before == entry).map(|(_, note)| note);
            memory_block(&notes.collect::<Vec<_>>(), &config.masker)
        };
        if let Some(notes) = notes_before(None) {
            session.extend(["\n\n", &notes]);
        }
        if let Some(summary) = summary {
            session.extend(["\n\n", &summary.render()]);
            // One more than the summary covers, to show where its last turn ends.
            let last = lines.first().map_or(summary.through, |line| line.id);
            opening =
                store.read(|db| db.lines_between(transcript, EntryId(0), last, HEAD_ENTRIES))?;
        }
        let (kept, sees) =
            (head(&opening, self.window(&about), shared), self.model_for(at).sees_images());
        let transcript = store.read(|db| {
            let mut messages = Vec::new();
            for line in kept.iter().chain(&lines) {
                messages.extend(notes_before(Some(line.id)).map(Message::user));
                messages.push(render(db, line, shared, sees)?);
            }
            Ok(messages)
        })?;
        Ok(Layers {
            tools: self.tools.offered(&config.rules, at).await,
            system: system_prompt(&config.persona)
                + &self.skill_index(&about)
                + &config.chat_prompt(at),
            session,
            transcript,
        })
    }

    pub(super) fn history(&self, db: &Db<'_>, transcript: TranscriptId) -> Result<History> {
        let (about, summary) = (db.transcript(transcript)?, db.summary(transcript)?);
        let (after, most) = (summary.as_ref().map(|it| it.through), self.window(&about).entries());
        let mut lines = db.lines_after(transcript, after.unwrap_or_default(), most)?;
        lines.drain(..lines.iter().position(Line::opens_a_turn).unwrap_or(lines.len()));
        lines.iter_mut().take_while(|line| line.id <= about.pruned_through).for_each(Line::prune);
        Ok(History { shared: !about.place.is_dm(), about, summary, lines })
    }

    fn skill_index(&self, about: &Transcript) -> String {
        let viewable = self.config.rules.could_permit(about.place.address, SKILL_VIEW);
        if viewable { self.config.skills.index(self.window(about).0) } else { String::new() }
    }

    pub(super) fn window(&self, about: &Transcript) -> Window {
        Window(self.model_for(about.place.address).context_tokens() as usize)
    }
}

fn render(db: &Db<'_>, line: &Line, shared: bool, sees: bool) -> Result<Message> {
    Ok(match (line.entry.render(shared), &line.entry) {
        (Message::User { text, .. }, Entry::Said(said)) if sees && said.has_pictures() => {
            Message::User { text, images: db.images(line.id)? }
        }
        (message, _) => message,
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
