//! The first step of a turn: finding its transcript, and putting its message there.

use std::sync::Arc;

use super::attachments::Opened;
use super::closing::end_for_lack_of_tokens;
use crate::chat::{Address, Body};
use crate::config::{Config, PlaceSettings};
use crate::context::{Author, Entry, Said, ToolSpec};
use crate::domain::{NewPost, Request, TranscriptId, Turn, TurnId, Work};
use crate::i18n::Phrase;
use crate::policy::Voice;
use crate::room::Spoken;
use crate::services::{NoticeLimiter, Services, is_out_of_tokens};
use crate::store::{Db, Result, Speakers, Standing, Transcript};

/// What was fetched for a turn before it begins.
#[derive(Default)]
pub(super) struct Fetched {
    /// The files of its message, and then of each that was added to it while it settled.
    pub files: Vec<(TurnId, Opened)>,
    /// The messages that came before it.
    pub recent: Vec<Spoken>,
    /// Those that the model is offered.
    pub tools: Vec<Arc<ToolSpec>>,
}

/// Begins the queued turn `id`. `None` if it has ended instead.
pub(super) fn open_turn(
    db: &Db<'_>,
    services: &Services,
    notices: &NoticeLimiter,
    id: TurnId,
    fetched: Fetched,
) -> Result<Option<Turn>> {
    let config = &services.config;
    // Its message may have been edited or deleted while it waited.
    let Some(mut turn) = db.turns().get(id)? else { return Ok(None) };
    let Work::Answer(entry) = &turn.request.work else { return Ok(None) };
    // A call's result is kept whatever has been spent, or the model would never learn of it.
    if matches!(entry, Entry::Said(_)) && is_out_of_tokens(db, config, &turn.request)? {
        return end_for_lack_of_tokens(db, config, notices, &turn).map(|()| None);
    }
    let about = db.transcripts().get(transcript_for(db, config, &turn)?)?;
    if turn.started && about.id == turn.transcript {
        return Ok(Some(turn));
    }
    turn.transcript = about.id;
    turn.started = true;
    let settings = config.at(turn.address());
    if about.standing != Standing::Side {
        add_what_came_before(db, settings, &about, &fetched.recent)?;
    }
    tell_of_refused_tools(settings, &mut turn.request, &fetched.tools);
    let mut files = fetched.files.into_iter();
    add_message(
        db,
        &turn,
        turn.request.clone(),
        files.next().map(|(_, opened)| opened).unwrap_or_default(),
    )?;
    for (id, opened) in files {
        let Some(addition) = db.turns().get(id)? else { continue };
        add_message(db, &turn, addition.request, opened)?;
        db.turns().end(id)?;
    }
    db.turns().start(turn.page())?;
    // An outside agent keeps its own copy of what has gone from the transcript.
    if about.revision > 0 && !services.model_for(turn.address()).is_agent() {
        db.voices().let_the_silent_leave(about.id)?;
    }
    db.prompt_notes().bring_along(
        &about,
        turn.request.requester.id(),
        services.window(turn.address()).memory(),
    )?;
    Ok(Some(turn))
}

/// Adds what jobs have posted in the session since its last turn, and the `recent` messages.
fn add_what_came_before(
    db: &Db<'_>,
    settings: PlaceSettings<'_>,
    about: &Transcript,
    recent: &[Spoken],
) -> Result<()> {
    for (entry, voices) in db.job_posts().take(about.place.address)? {
        db.entries().append(
            (about.id, db.turns().new_id()?),
            None,
            &entry,
            Speakers::Named(&voices),
        )?;
    }
    for spoken in recent {
        // Someone may have been forgotten while the messages were being read.
        if !db.room().is_forgotten(&spoken.message)? {
            let page = (about.id, db.turns().new_id()?);
            db.entries().append(
                page,
                Some(spoken.message.id),
                &spoken.entry(settings),
                Speakers::Named(&spoken.voices),
            )?;
        }
    }
    Ok(())
}

fn tell_of_refused_tools(
    settings: PlaceSettings<'_>,
    request: &mut Request,
    offered: &[Arc<ToolSpec>],
) {
    let Work::Answer(Entry::Said(Said { stamp: Some(stamp), .. })) = &mut request.work else {
        return;
    };
    let may_use = |tool: &&str| {
        settings.rules.could_permit_to(&request.requester.roles, settings.address, tool)
    };
    let (others, refused): (Vec<_>, Vec<_>) =
        offered.iter().map(|it| it.name.as_str()).partition(may_use);
    stamp.set_tools(&refused, &others);
}

/// Puts the entry of `request` with its files into the transcript of `turn`.
fn add_message(db: &Db<'_>, turn: &Turn, mut request: Request, opened: Opened) -> Result<()> {
    let mut images = request.images();
    let (Work::Answer(entry) | Work::Record(entry)) = &mut request.work else { return Ok(()) };
    if let Entry::Said(said) = entry {
        if let Some(quote) = &mut said.quote {
            quote.enclosures = opened.quoted_enclosures;
            images.extend(opened.quoted_images);
        }
        said.enclosures = opened.enclosures;
        images.extend(opened.images);
        request.voices.extend(said.has_files().then(Voice::outside));
    }
    if !opened.notices.is_empty() && !turn.request.is_optional() && turn.request.failures == 0 {
        db.outbox().post(turn.reply(), &Body::text(opened.notices.join("\n")))?;
    }
    let id = db.entries().append(
        turn.page(),
        request.message,
        entry,
        Speakers::Named(&request.voices),
    )?;
    images.iter().try_for_each(|image| db.images().add(turn.transcript, id, image))
}

/// Puts the entry of `turn` in its transcript unanswered, and ends the turn.
pub(super) fn record_turn(
    db: &Db<'_>,
    config: &Config,
    turn: &Turn,
    entry: &Entry,
) -> Result<Turn> {
    let recorded = Turn { transcript: transcript_for(db, config, turn)?, ..turn.clone() };
    let request = &turn.request;
    let id = db.entries().append(
        recorded.page(),
        request.message,
        entry,
        Speakers::Named(&request.voices),
    )?;
    request
        .images()
        .iter()
        .try_for_each(|image| db.images().add(recorded.transcript, id, image))?;
    db.turns().end(turn.id).map(|()| recorded)
}

/// The transcript that `turn` goes on in, which is a clean one if the persona has changed.
fn transcript_for(db: &Db<'_>, config: &Config, turn: &Turn) -> Result<TranscriptId> {
    let request = &turn.request;
    let bound = db.transcripts().get(turn.transcript)?;
    // Begun again elsewhere, a turn would repeat the calls that it has made.
    let under_way = turn.started && db.entries().of_turn(bound.id, turn.id)?.len() > 1;
    let opener = Author::from(&request.requester.sender);
    let persona = config.at(turn.address()).persona;
    match bound.standing {
        _ if under_way || bound.persona == persona.fingerprint() => Ok(bound.id),
        Standing::Side => db.transcripts().begin_side(&request.place, &opener, persona),
        Standing::Current | Standing::Closed => {
            retire_old_identity(db, config, request.place.address)?;
            db.transcripts().ensure(&request.place, &opener, persona)
        }
    }
}

fn retire_old_identity(db: &Db<'_>, config: &Config, session: Address) -> Result<()> {
    let Some(current) = db.transcripts().current(session)? else { return Ok(()) };
    if db.transcripts().get(current)?.persona == config.at(session).persona.fingerprint() {
        return Ok(());
    }
    db.transcripts().close(session)?;
    db.outbox().post(
        NewPost::notice(session, None),
        &Body::text(config.at(session).language.say(Phrase::NewIdentity)),
    )
}
