//! Takes the turns of a lane, one at a time.

use std::time::Duration;

use super::activity::Ending;
use super::conversation::Conversation;
use super::interruption::{Interruption, mend};
use super::throttle::Topic;
use super::{Gateway, Setup};
use crate::chat::{Address, Body, Phrase};
use crate::config::Config;
use crate::context::{Attention, Author, Entry, Said};
use crate::store::{Db, Lane, NewPost, Result, Standing, Turn, Work};

/// A quick answer needs no announcing, and each announcement is a request to the platform.
const TYPING_AFTER: Duration = Duration::from_millis(250);
const TYPING_EVERY: Duration = Duration::from_millis(4500);

impl Gateway {
    /// Returns whether there was one.
    pub(super) async fn take_next_turn(&self, lane: &Lane) -> Result<bool> {
        let Some(turn) = self.store.read(|db| db.next_turn(lane))? else { return Ok(false) };
        let (setup, id) = (self.setup(), turn.id);
        let (session, requester) = (turn.request.place.address, turn.request.requester.id());
        let why = match self.activities.run(session, requester, self.take(&setup, turn)).await {
            Ending::Finished(result) => return result.map(|()| true),
            Ending::Stopped => Interruption::Stop,
            Ending::Panicked => Interruption::Fault,
        };
        self.store.write(|db| match db.turn(id)? {
            Some(turn) => mend(db, &setup.config, &turn, why).map(|_| true),
            None => Ok(true),
        })
    }

    async fn take(&self, setup: &Setup, turn: Turn) -> Result<()> {
        let config = &setup.config;
        if turn.started && !self.store.write(|db| mend(db, config, &turn, Interruption::Restart))? {
            return Ok(());
        }
        let entry = match &turn.request.work {
            Work::Answer(entry) => entry,
            Work::Record(entry) => {
                return self.store.write(|db| db.end_turn(begin(db, config, &turn, entry)?.id));
            }
            Work::TestIdentity => return self.test_identity(setup, &turn).await,
            Work::Run(line) => {
                let _slot = setup.slots.acquire().await;
                return self.run_directly(setup, &turn, line).await;
            }
        };
        let _slot = setup.slots.acquire().await;
        let begun = self.store.write(|db| {
            // A call's result is kept even then, or the model would think that it never came.
            if matches!(entry, Entry::Said(_)) && self.end_if_out_of_tokens(db, config, &turn)? {
                return Ok(None);
            }
            begin(db, config, &turn, entry).map(Some)
        })?;
        let Some(turn) = begun else { return Ok(()) };
        let optional = matches!(entry, Entry::Said(Said { attention: Attention::Optional, .. }));
        let at = turn.request.place.address;
        tokio::select! {
            result = Conversation::new(self, setup, turn, optional)?.run() => result,
            () = self.keep_typing(at), if !optional => Ok(()),
        }
    }

    pub(super) fn end_if_out_of_tokens(
        &self,
        db: &Db<'_>,
        config: &Config,
        turn: &Turn,
    ) -> Result<bool> {
        let person = turn.request.requester.id();
        if !config.limits.tokens_per_day.is_reached_by(db.spent_today(person)?) {
            return Ok(false);
        }
        self.say_once(db, config, Topic::OutOfTokens(person), Phrase::OutOfTokens, turn.reply())?;
        db.end_turn(turn.id).map(|()| true)
    }

    /// Never ends.
    async fn keep_typing(&self, at: Address) {
        tokio::time::sleep(TYPING_AFTER).await;
        loop {
            if let Some(platform) = self.directory.platform(at) {
                platform.typing(at).await;
            }
            tokio::time::sleep(TYPING_EVERY).await;
        }
    }
}

/// Puts the turn's first entry in its transcript, which is a clean one if the persona has changed.
fn begin(db: &Db<'_>, config: &Config, turn: &Turn, entry: &Entry) -> Result<Turn> {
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
        db.append(begun.page(), request.message, entry, &request.voices)?;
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
