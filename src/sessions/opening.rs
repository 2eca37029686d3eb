//! The first step of a turn: finding its transcript, and putting its message there.

use super::attachments::Opened;
use super::closing::end_for_lack_of_tokens;
use crate::chat::text::shorten;
use crate::chat::{Address, Body, Name, Platform};
use crate::config::Config;
use crate::context::{Author, Entry, Image};
use crate::domain::{Lane, NewPost, Turn, TurnId, Work};
use crate::i18n::Phrase;
use crate::policy::Voice;
use crate::services::{NoticeLimiter, Services, is_out_of_tokens};
use crate::store::{Db, Result, Speakers, Standing, Store};

const THREAD_TITLE_CHARS: usize = 50;

/// Begins the queued turn `id`, whose files are `opened`. `None` if it has ended instead.
pub(super) fn open_turn(
    db: &Db<'_>,
    services: &Services,
    notices: &NoticeLimiter,
    id: TurnId,
    opened: Opened,
) -> Result<Option<Turn>> {
    let config = &services.config;
    // Its message may have been edited or deleted while it waited.
    let Some(mut turn) = db.turns().get(id)? else { return Ok(None) };
    let Work::Answer(mut entry) = turn.request.work.clone() else { return Ok(None) };
    let mut images = turn.request.images();
    // A call's result is kept whatever has been spent, or the model would never learn of it.
    if let Entry::Said(said) = &mut entry {
        if is_out_of_tokens(db, config, &turn.request)? {
            return end_for_lack_of_tokens(db, config, notices, &turn).map(|()| None);
        }
        if let Some(quote) = &mut said.quote {
            quote.enclosures = opened.quoted_enclosures;
            images.extend(opened.quoted_images);
        }
        said.enclosures = opened.enclosures;
        images.extend(opened.images);
        turn.request.voices.extend(said.has_files().then(Voice::outside));
    }
    if !opened.notices.is_empty() && !turn.request.is_optional() && turn.request.failures == 0 {
        db.outbox().post(turn.reply(), &Body::text(opened.notices.join("\n")))?;
    }
    let begun = begin(db, config, &turn, &entry, &images)?;
    if !turn.started || begun.transcript != turn.transcript {
        let about = db.transcripts().get(begun.transcript)?;
        // An outside agent keeps its own copy of what has gone from the transcript.
        if about.revision > 0 && !services.model_for(turn.address()).is_agent() {
            db.voices().let_the_silent_leave(about.id)?;
        }
        db.prompt_notes().bring_along(
            &about,
            turn.request.requester.id(),
            services.window(about.place.address).memory(),
        )?;
    }
    Ok(Some(begun))
}

/// Queues the turn again in a thread on its message, or where it is if none can be opened.
pub(super) async fn move_to_thread(
    store: &Store,
    platform: Option<&dyn Platform>,
    config: &Config,
    turn: &Turn,
) -> Result<()> {
    let place = &turn.request.place;
    let thread = match platform.and_then(Platform::threads) {
        Some(threads) => {
            threads.open_thread(place, turn.request.message, &thread_title(config, turn)).await
        }
        None => None,
    };
    store.write(|db| {
        let Some(Turn { mut request, .. }) = db.turns().get(turn.id)? else { return Ok(()) };
        request.wants_thread = false;
        request.place.address = thread.unwrap_or(place.address);
        let opener = Author::from(&request.requester.sender);
        let transcript =
            db.transcripts().ensure(&request.place, &opener, config.at(place.address).persona)?;
        db.turns().end(turn.id)?;
        db.turns().enqueue(Lane::of_session(request.place.address), transcript, &request)
    })
}

fn thread_title(config: &Config, turn: &Turn) -> String {
    match Name::new(&config.masker.mask(turn.request.words())).as_str() {
        "" => turn.request.requester.sender.name.as_str().to_owned(),
        words => shorten(words, THREAD_TITLE_CHARS).into_owned(),
    }
}

/// Puts the turn's first entry in its transcript, which is a clean one if the persona has changed.
pub(super) fn begin(
    db: &Db<'_>,
    config: &Config,
    turn: &Turn,
    entry: &Entry,
    images: &[Image],
) -> Result<Turn> {
    let request = &turn.request;
    let bound = db.transcripts().get(turn.transcript)?;
    // Begun again elsewhere, a turn would repeat the calls that it has made.
    let under_way = turn.started && db.entries().of_turn(bound.id, turn.id)?.len() > 1;
    let opener = Author::from(&request.requester.sender);
    let persona = config.at(turn.address()).persona;
    let transcript = match bound.standing {
        _ if under_way || bound.persona == persona.fingerprint() => bound.id,
        Standing::Side => db.transcripts().begin_side(&request.place, &opener, persona)?,
        Standing::Current | Standing::Closed => {
            retire_old_identity(db, config, request.place.address)?;
            db.transcripts().ensure(&request.place, &opener, persona)?
        }
    };
    let begun = Turn { transcript, started: true, ..turn.clone() };
    if !turn.started || transcript != turn.transcript {
        let id = db.entries().append(
            begun.page(),
            request.message,
            entry,
            Speakers::Named(&request.voices),
        )?;
        images.iter().try_for_each(|image| db.images().add(transcript, id, image))?;
        db.turns().start(begun.page())?;
    }
    Ok(begun)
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
