//! Reads the layers of a prompt from the config and the store.

use super::Setup;
use super::recent::{Basis, Rendered};
use crate::chat::Name;
use crate::config::SKILL_VIEW;
use crate::context::compaction::{Window, head};
use crate::context::{
    EntryId, Layers, Line, Message, Summary, Transcribed, memory_block, session_context,
    system_prompt,
};
use crate::identity::Scene;
use crate::store::{Db, Result, Store, Transcript, TranscriptId};

/// Older speakers are guarded as any invented name is.
const MOST_NAMES: u32 = 200;
/// A first turn with more entries than this is not kept as the head.
const HEAD_ENTRIES: u32 = 8;

/// What the summary does not cover yet, pruned.
pub(super) struct History {
    pub summary: Option<Summary>,
    pub lines: Vec<Line>,
    pub shared: bool,
}

impl Setup {
    /// What the model is sent for `transcript`, unless it must be compacted first.
    pub async fn layers(&self, store: &Store, transcript: TranscriptId) -> Result<Layers> {
        let (at, layers) = store.snapshot(|db| {
            let about = db.transcript(transcript)?;
            Ok((about.place.address, self.stored_layers(db, &about)?))
        })?;
        Ok(Layers { tools: self.tools.offered(&self.config.rules, at).await, ..layers })
    }

    fn stored_layers(&self, db: &Db<'_>, about: &Transcript) -> Result<Layers> {
        let (config, at, shared) = (&self.config, about.place.address, !about.place.is_dm());
        let (summary, held) = (db.summary(about.id)?, db.held_memories(about.id)?);
        let basis = Basis {
            revision: about.revision,
            summarised_through: summary.as_ref().map(|it| it.through).unwrap_or_default(),
            pruned_through: about.pruned_through,
        };
        let lines = self.rendered(db, about, basis)?;
        let notes_before = |entry: Option<EntryId>| {
            let notes = held.iter().filter(|(before, _)| *before == entry).map(|(_, note)| note);
            memory_block(&notes.collect::<Vec<_>>(), &config.masker)
        };
        let (mut session, mut kept) = (session_context(&about.place, &about.opener), Vec::new());
        if let Some(notes) = notes_before(None) {
            session.extend(["\n\n", &notes]);
        }
        if let Some(summary) = summary {
            session.extend(["\n\n", &summary.render()]);
            // One more than the summary covers, to show where its last turn ends.
            let last = lines.first().map_or(summary.through, |line| line.id);
            let opening = db.lines_between(about.id, EntryId(0), last, HEAD_ENTRIES)?;
            let head = head(&opening, self.window(about), shared);
            kept.extend(head.iter().map(|line| Rendered::of(line, shared)));
        }
        let mut with_pictures = self.entries_with_pictures(db, about)?;
        // The head is kept whole, however far the rest is pruned.
        with_pictures.retain(|&id| id > about.pruned_through || kept.iter().any(|it| it.id == id));
        let mut transcript = Transcribed::default();
        for line in kept.iter().chain(&lines) {
            if let Some(notes) = notes_before(Some(line.id)) {
                transcript.push(Message::user(notes), Vec::new());
            }
            let pictures =
                if with_pictures.contains(&line.id) { db.images(line.id)? } else { Vec::new() };
            transcript.push(line.message.clone(), pictures);
        }
        let transcript = transcript.into_messages();
        self.recent.put_back(about.id, basis, lines);
        let system =
            system_prompt(&config.persona) + &self.skill_index(about) + &config.chat_prompt(at);
        Ok(Layers { tools: Vec::new(), system, session, transcript })
    }

    /// None for a model that takes no pictures.
    pub(super) fn entries_with_pictures(
        &self,
        db: &Db<'_>,
        about: &Transcript,
    ) -> Result<Vec<EntryId>> {
        let sees = self.model_for(about.place.address).sees_images();
        if sees { db.entries_with_images(about.id) } else { Ok(Vec::new()) }
    }

    /// The lines of `history`. Those of the last turn are used again, if they still hold.
    fn rendered(&self, db: &Db<'_>, about: &Transcript, basis: Basis) -> Result<Vec<Rendered>> {
        let render = |line: &Line| Rendered::of(line, !about.place.is_dm());
        let (mut lines, most) = (self.recent.take(about.id, basis), self.window(about).entries());
        if let Some(last) = lines.last() {
            lines.extend(db.lines_after(about.id, last.id, most)?.iter().map(render));
            if lines.len() <= most as usize {
                return Ok(lines);
            }
        }
        Ok(self.history(db, about.id)?.lines.iter().map(render).collect())
    }

    pub(super) fn history(&self, db: &Db<'_>, transcript: TranscriptId) -> Result<History> {
        let (about, summary) = (db.transcript(transcript)?, db.summary(transcript)?);
        let (after, most) = (summary.as_ref().map(|it| it.through), self.window(&about).entries());
        let mut lines = db.lines_after(transcript, after.unwrap_or_default(), most)?;
        lines.drain(..lines.iter().position(Line::opens_a_turn).unwrap_or(lines.len()));
        lines.iter_mut().take_while(|line| line.id <= about.pruned_through).for_each(Line::prune);
        Ok(History { shared: !about.place.is_dm(), summary, lines })
    }

    fn skill_index(&self, about: &Transcript) -> String {
        let viewable = self.config.rules.could_permit(about.place.address, SKILL_VIEW);
        if viewable { self.config.skills.index(self.window(about).0) } else { String::new() }
    }

    pub(super) fn window(&self, about: &Transcript) -> Window {
        Window(self.model_for(about.place.address).context_tokens() as usize)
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
