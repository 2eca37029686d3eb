//! Reads the layers of a prompt from the config and the store.

use std::sync::Arc;
use std::time::Duration;

use super::members::MembersCache;
use super::render_cache::{Basis, RenderCache, Rendered};
use crate::chat::Address;
use crate::config::Config;
use crate::context::compaction::head;
use crate::context::{
    EntryId, Layers, Line, Message, Summary, Transcribed, captions_note, memory_block,
    session_context, system_prompt,
};
use crate::domain::{Capacity, TranscriptId};
use crate::services::Services;
use crate::skills::SKILL_VIEW;
use crate::store::{Db, Result, Standing, Store, Transcript};

/// A first turn with more entries than this is not kept as the head.
const HEAD_ENTRIES: u32 = 8;

/// What the summary does not cover yet, pruned.
pub(super) struct History {
    pub summary: Option<Summary>,
    pub lines: Vec<Line>,
    pub shared: bool,
}

impl History {
    /// Reads as many of the newest lines as the model's window could hold.
    pub fn read(db: &Db<'_>, services: &Services, transcript: TranscriptId) -> Result<Self> {
        let about = db.transcripts().get(transcript)?;
        let summary = db.summaries().newest(transcript)?;
        let after = summary.as_ref().map_or(about.skipped_through, |it| it.through);
        let mut lines = db.entries().after(
            transcript,
            after,
            services.window(about.place.address).entries(),
        )?;
        lines.drain(..lines.iter().position(Line::opens_a_turn).unwrap_or(lines.len()));
        lines.iter_mut().take_while(|line| line.id <= about.pruned_through).for_each(Line::prune);
        Ok(Self { shared: !about.place.is_dm(), summary, lines })
    }
}

/// Reads prompts, and keeps the transcripts in use rendered.
pub struct Prompts {
    store: Arc<Store>,
    cache: RenderCache,
    pub(super) members: MembersCache,
}

impl Prompts {
    /// Reads from `store`.
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, cache: RenderCache::default(), members: MembersCache::default() }
    }

    /// What a model that works in `capacity` is sent for `transcript`, unless that must be compacted first.
    pub async fn layers(
        &self,
        services: &Services,
        transcript: TranscriptId,
        capacity: &Capacity,
    ) -> Result<Layers> {
        let (at, layers) = self.store.snapshot(|db| {
            let about = db.transcripts().get(transcript)?;
            Ok((about.place.address, self.stored_layers(db, services, &about)?))
        })?;
        Ok(Layers {
            tools: services.tools.offered(services.config.at(at), capacity).await,
            ..layers
        })
    }

    /// What the next turn is sent in the session whose newest transcript is `latest`, and why that
    /// turn starts a clean transcript, if it does.
    pub async fn preview(
        &self,
        services: &Services,
        latest: &Transcript,
    ) -> Result<(Layers, Option<&'static str>)> {
        let session = latest.place.address;
        let fresh_start = if latest.standing != Standing::Current {
            Some("no transcript is open")
        } else if latest.persona != services.config.at(session).persona.fingerprint() {
            Some("the persona has changed")
        } else {
            None
        };
        let mut layers = self.layers(services, latest.id, &Capacity::Chat).await?;
        if fresh_start.is_some() {
            // The summary and the notes in the session context belong to the old transcript too.
            layers.session = bare_session_context(&services.config, latest);
            layers.transcript.clear();
        }
        layers.fit(services.model_for(session).room(latest.id.into()).prompt);
        Ok((layers, fresh_start))
    }

    /// Lets go of the transcripts that have had no turn for `idle`.
    pub fn drop_unused_for(&self, idle: Duration) {
        self.cache.drop_unused_for(idle);
        self.members.clear();
    }

    fn stored_layers(
        &self,
        db: &Db<'_>,
        services: &Services,
        about: &Transcript,
    ) -> Result<Layers> {
        let config = &services.config;
        let window = services.window(about.place.address);
        let shared = !about.place.is_dm();
        let summary = db.summaries().newest(about.id)?;
        let held = db.prompt_notes().of(about.id)?;
        let basis = Basis {
            revision: about.revision,
            summarised_through: summary.as_ref().map(|it| it.through).unwrap_or_default(),
            pruned_through: about.pruned_through,
            most_entries: window.entries(),
        };
        let lines = self.rendered(db, services, about, basis)?;
        let notes_before = |entry: Option<EntryId>| {
            let notes = held.iter().filter(|(before, _)| *before == entry).map(|(_, note)| note);
            memory_block(&notes.collect::<Vec<_>>(), &config.masker)
        };
        let mut session = bare_session_context(config, about);
        let mut kept = Vec::new();
        if let Some(notes) = notes_before(None) {
            session.extend(["\n\n", &notes]);
        }
        if let Some(summary) = summary {
            session.extend(["\n\n", &summary.render()]);
            // One more than the summary covers, to show where its last turn ends.
            let last = lines.first().map_or(summary.through, |line| line.id);
            let opening = db.entries().between(about.id, EntryId(0), last, HEAD_ENTRIES)?;
            let head = head(&opening, window, shared);
            kept.extend(head.iter().map(|line| Rendered::of(line, shared)));
        }
        let mut with_pictures = entries_with_pictures(db, services, about)?;
        // The head is kept whole, however far the rest is pruned.
        with_pictures.retain(|&id| id > about.pruned_through || kept.iter().any(|it| it.id == id));
        let mut transcript = Transcribed::default();
        for line in kept.iter().chain(&lines) {
            if let Some(notes) = notes_before(Some(line.id)) {
                transcript.push(Message::user(notes), Vec::new());
            }
            let pictures = if with_pictures.contains(&line.id) {
                db.images().of(about.id, line.id)?
            } else {
                Vec::new()
            };
            transcript.push(line.message.clone(), pictures);
        }
        let transcript = transcript.into_messages();
        self.cache.put_back(about.id, basis, lines);
        let system = system(services, about.place.address);
        Ok(Layers { tools: Vec::new(), system, session, transcript })
    }

    /// The lines of the history. Those of the last turn are used again, if they still hold.
    fn rendered(
        &self,
        db: &Db<'_>,
        services: &Services,
        about: &Transcript,
        basis: Basis,
    ) -> Result<Vec<Rendered>> {
        let render = |line: &Line| Rendered::of(line, !about.place.is_dm());
        let mut lines = self.cache.take(about.id, basis);
        if let Some(last) = lines.last() {
            lines.extend(
                db.entries().after(about.id, last.id, basis.most_entries)?.iter().map(render),
            );
            if lines.len() <= basis.most_entries as usize {
                return Ok(lines);
            }
        }
        Ok(History::read(db, services, about.id)?.lines.iter().map(render).collect())
    }
}

/// Where the conversation is, without its notes or its summary.
fn bare_session_context(config: &Config, about: &Transcript) -> String {
    session_context(&about.place, about.title.as_ref(), &about.opener)
        + &config.masker.mask(&captions_note(&about.place.captions))
}

/// The entries whose pictures are still stored, or none for a model that takes no pictures.
pub(super) fn entries_with_pictures(
    db: &Db<'_>,
    services: &Services,
    about: &Transcript,
) -> Result<Vec<EntryId>> {
    let sees = services.model_for(about.place.address).sees_images();
    if sees { db.images().entries(about.id) } else { Ok(Vec::new()) }
}

/// The system prompt of the chat `at`.
pub(super) fn system(services: &Services, at: Address) -> String {
    let settings = services.config.at(at);
    let has_skills = settings.rules.could_permit(at, SKILL_VIEW);
    let skills = if has_skills {
        services.config.skills.index(services.window(at).0)
    } else {
        String::new()
    };
    system_prompt(settings.persona) + &skills + &settings.prompt()
}
