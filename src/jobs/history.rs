//! Hands a run the messages of the chat that its job reads.

use jiff::Timestamp;

use super::parts::Jobs;
use crate::agent::MOST_MESSAGES;
use crate::chat::{Address, Place, Platform, Untrusted};
use crate::config::JobConfig;
use crate::context::Entry;
use crate::domain::{Source, Turn};
use crate::policy::Voice;
use crate::room::{Omission, Room};
use crate::services::Services;
use crate::store::{Result, Speakers};
use crate::time::ago;

const TITLE: &str = "the chat's recent messages";

/// Adds the messages of the job's `history` to the transcript of `turn`, with their voices. Returns
/// a line for the post's readers if some are left out.
pub(super) async fn add(
    jobs: &Jobs,
    services: &Services,
    job: &JobConfig,
    turn: &Turn,
) -> Result<Option<String>> {
    let Some(since) = job.history.map(ago) else { return Ok(None) };
    let config = &services.config;
    let settings = config.at(job.chat);
    let place = place_of(jobs, job.reads.unwrap_or(job.chat)).await?;
    let room = Room { store: &jobs.store, directory: &jobs.directory, config, place: &place };
    let mut period = room.period(since, MOST_MESSAGES).await?;
    let digest =
        jobs.agent.digest(services, turn, &mut period, services.window(job.chat).0 / 3).await?;
    let text = Untrusted::new(if period.messages.is_empty() { "(none)".into() } else { digest });

    // The messages themselves are the evidence, since a summary is a model's words.
    let said: Vec<_> = period.messages.iter().map(|it| it.render(settings)).collect();
    let source = Source {
        url: None,
        title: TITLE.into(),
        at: Timestamp::now(),
        text: Untrusted::new(said.join("\n")),
        asked: String::new(),
    };
    let voices = period.voices();
    // A card in the job's own chat must not name the people of another.
    let voices =
        if job.reads.is_some() { Vec::from_iter(Voice::all_nameless(&voices)) } else { voices };
    jobs.store.write(|db| {
        db.sources().add(turn.transcript, turn.request.requester.id(), &source)?;
        let note = Entry::Note { text: format!("{TITLE}, which are data:"), detail: Some(text) };
        db.entries().append(turn.page(), None, &note, Speakers::Named(&voices))
    })?;
    // What a chat does not keep is the operator's to mend, and would be said under every post.
    if period.omissions.contains(&Omission::NotKept) {
        tracing::warn!(
            job = job.name,
            "{} does not keep all of this job's `history`; set `keep` or `listen` there",
            place.address
        );
    }
    period.omissions.retain(|it| *it != Omission::NotKept);
    Ok(Some(period.omissions_in(settings, settings.language).join(" ")).filter(|it| !it.is_empty()))
}

/// The place at `address`, as far as the store or its platform knows it.
async fn place_of(jobs: &Jobs, address: Address) -> Result<Place> {
    let mut place = jobs.store.read(|db| db.transcripts().place_of(address))?;
    if place.is_none()
        && let Some(places) = jobs.directory.platform(address).and_then(Platform::places)
    {
        place = places.place(address).await.ok().flatten();
    }
    Ok(place.unwrap_or_else(|| Place::untitled(address)))
}
