//! The first step of a turn: finding its transcript, and putting its message there.

use super::attachments::Opened;
use super::{Gateway, Setup};
use crate::chat::text::shorten;
use crate::chat::{Address, Body, Name, Phrase};
use crate::config::Config;
use crate::context::{Author, Entry, Image};
use crate::policy::Voice;
use crate::store::{Db, Lane, NewPost, Result, Standing, Turn, Work};

const THREAD_TITLE_CHARS: usize = 50;

impl Gateway {
    /// `None` if the turn has ended instead.
    pub(super) async fn open_turn(&self, setup: &Setup, queued: &Turn) -> Result<Option<Turn>> {
        let config = &setup.config;
        let opened = match queued.started {
            false => self.open_attachments(setup, &queued.request).await,
            true => Opened::default(),
        };
        self.store.write(|db| {
            // Its message may have been edited or deleted while it waited.
            let Some(mut turn) = db.turn(queued.id)? else { return Ok(None) };
            let Work::Answer(mut entry) = turn.request.work.clone() else { return Ok(None) };
            let mut images: Vec<_> =
                turn.request.pictures.iter().filter_map(|it| Image::from_base64(it)).collect();
            // A call's result is kept whatever has been spent, or the model would never learn of it.
            if let Entry::Said(said) = &mut entry {
                if self.end_if_out_of_tokens(db, config, &turn)? {
                    return Ok(None);
                }
                if let Some(quote) = &mut said.quote {
                    quote.enclosures = opened.quoted_enclosures;
                    images.extend(opened.quoted_images);
                }
                said.enclosures = opened.enclosures;
                images.extend(opened.images);
                turn.request.voices.extend(said.has_files().then(Voice::outside));
            }
            if !opened.notices.is_empty() && !turn.request.is_optional() {
                db.post(turn.reply(), &Body::text(opened.notices.join("\n")))?;
            }
            let begun = begin(db, config, &turn, &entry, &images)?;
            if !turn.started || begun.transcript != turn.transcript {
                let about = db.transcript(begun.transcript)?;
                db.bring_memory(
                    &about,
                    turn.request.requester.id(),
                    setup.window(&about).memory(),
                )?;
            }
            Ok(Some(begun))
        })
    }

    /// Queues the turn again in a thread on its message, or where it is if none can be opened.
    pub(super) async fn move_to_thread(&self, config: &Config, turn: &Turn) -> Result<()> {
        let place = &turn.request.place;
        let thread = match self.directory.platform(place.address) {
            Some(platform) => {
                platform.open_thread(place, turn.request.message, &thread_title(config, turn)).await
            }
            None => None,
        };
        self.store.write(|db| {
            let Some(Turn { mut request, .. }) = db.turn(turn.id)? else { return Ok(()) };
            request.wants_thread = false;
            request.place.address = thread.unwrap_or(place.address);
            let opener = Author::from(&request.requester.sender);
            let transcript = db.ensure_transcript(&request.place, &opener, &config.persona)?;
            db.end_turn(turn.id)?;
            db.enqueue(Lane::of_session(request.place.address), transcript, &request)
        })
    }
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
    let (request, bound) = (&turn.request, db.transcript(turn.transcript)?);
    // Begun again elsewhere, a turn would repeat the calls that it has made.
    let under_way = turn.started && db.entries_of_turn(bound.id, turn.id)?.len() > 1;
    let opener = Author::from(&request.requester.sender);
    let transcript = match bound.standing {
        _ if under_way || bound.persona == config.persona.fingerprint() => bound.id,
        Standing::Side => db.side_transcript(&request.place, &opener, &config.persona)?,
        Standing::Current | Standing::Closed => {
            retire_old_identity(db, config, request.place.address)?;
            db.ensure_transcript(&request.place, &opener, &config.persona)?
        }
    };
    let begun = Turn { transcript, started: true, ..turn.clone() };
    if !turn.started || transcript != turn.transcript {
        let id = db.append(begun.page(), request.message, entry, &request.voices)?;
        images.iter().try_for_each(|image| db.add_image(transcript, id, image))?;
        db.start_turn(begun.page())?;
    }
    Ok(begun)
}

fn retire_old_identity(db: &Db<'_>, config: &Config, session: Address) -> Result<()> {
    let Some(current) = db.current_transcript(session)? else { return Ok(()) };
    if db.transcript(current)?.persona == config.persona.fingerprint() {
        return Ok(());
    }
    db.close_transcript(session)?;
    db.post(NewPost::notice(session, None), &Body::text(config.language.say(Phrase::NewIdentity)))
}
