//! Takes the turns of a lane, one at a time.

use std::convert::Infallible;
use std::time::Duration;

use super::activity::Attended;
use super::backlog::is_missed;
use super::conversation::{Conversation, Ending};
use super::interruption::{Interruption, mend};
use super::opening::begin;
use super::throttle::Topic;
use super::{Gateway, Setup};
use crate::chat::{Address, Phrase};
use crate::config::Config;
use crate::store::{Db, Lane, Request, Result, Turn, Work};

/// A quick answer needs no announcing, and each announcement is a request to the platform.
const TYPING_AFTER: Duration = Duration::from_millis(250);
const TYPING_EVERY: Duration = Duration::from_millis(4500);

impl Gateway {
    /// Returns whether there was one.
    pub(super) async fn take_next_turn(&self, lane: &Lane) -> Result<bool> {
        let next = self.store.read(|db| db.next_turn(lane))?;
        let Some(turn) = next.filter(|_| !self.is_draining()) else { return Ok(false) };
        let (setup, id) = (self.setup(), turn.id);
        let Some(_hold) = self.workers.hold(id) else {
            self.workers.rested.notified().await;
            return Ok(true);
        };
        if is_missed(&setup.config, &turn) {
            return self.sum_up_backlog(&setup.config, lane).await.map(|()| true);
        }
        let (session, requester) = (turn.request.place.address, turn.request.requester.id());
        let why = match self.activities.run(session, requester, self.take(&setup, &turn)).await {
            Attended::Finished(result) => return result.map(|()| true),
            Attended::Stopped => Interruption::Stop,
            Attended::Panicked => Interruption::Fault,
        };
        self.store.write(|db| match db.turn(id)? {
            Some(turn) => mend(db, &setup.config, &turn, why).map(|_| true),
            None => Ok(true),
        })
    }

    /// Until it has a slot a turn is small and silent, so that thousands can wait for one.
    async fn take(&self, setup: &Setup, turn: &Turn) -> Result<()> {
        let config = &setup.config;
        if turn.started && !self.store.write(|db| mend(db, config, turn, Interruption::Restart))? {
            return Ok(());
        }
        match &turn.request.work {
            Work::Answer(_) if turn.request.wants_thread => {
                Box::pin(self.move_to_thread(config, turn)).await
            }
            Work::Answer(_) => {
                let _slot = setup.slots.running.acquire().await;
                tokio::select! {
                    biased;
                    answered = Box::pin(self.answer(setup, turn)) => answered,
                    never = self.keep_typing(turn.request.place.address),
                        if !turn.request.is_optional() => match never {},
                }
            }
            Work::Record(entry) => {
                self.store.write(|db| db.end_turn(begin(db, config, turn, entry, &[])?.id))
            }
            Work::TestIdentity => Box::pin(self.test_identity(setup, turn)).await,
            Work::Run(line) => {
                let _slot = setup.slots.running.acquire().await;
                Box::pin(self.run_directly(setup, turn, line)).await
            }
        }
    }

    async fn answer(&self, setup: &Setup, turn: &Turn) -> Result<()> {
        let Some(turn) = self.open_turn(setup, turn).await? else { return Ok(()) };
        let close =
            |db: &Db<'_>, ending: &Ending| self.close_turn(db, &setup.config, &turn, ending);
        Conversation::new(self, setup, &turn)?.run(close).await.map(drop)
    }

    pub(super) fn end_if_out_of_tokens(
        &self,
        db: &Db<'_>,
        config: &Config,
        turn: &Turn,
    ) -> Result<bool> {
        let person = turn.request.requester.id();
        if !is_out_of_tokens(db, config, &turn.request)? {
            return Ok(false);
        }
        self.say_once(db, config, Topic::OutOfTokens(person), Phrase::OutOfTokens, turn.reply())?;
        db.end_turn(turn.id).map(|()| true)
    }

    async fn keep_typing(&self, at: Address) -> Infallible {
        tokio::time::sleep(TYPING_AFTER).await;
        loop {
            if let Some(platform) = self.directory.platform(at) {
                platform.typing(at).await;
            }
            tokio::time::sleep(TYPING_EVERY).await;
        }
    }
}

pub(super) fn is_out_of_tokens(db: &Db<'_>, config: &Config, request: &Request) -> Result<bool> {
    let limit = config.limits.tokens_per_day;
    Ok(limit.get().is_some() && limit.is_reached_by(db.spent_today(request.requester.id())?))
}
