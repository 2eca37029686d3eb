//! Takes the turns of a lane, one at a time.

use std::convert::Infallible;
use std::time::Duration;

use super::activity::Ending;
use super::backlog::is_missed;
use super::conversation::Conversation;
use super::interruption::{Interruption, mend};
use super::opening::begin;
use super::throttle::Topic;
use super::{Gateway, Setup};
use crate::chat::{Address, Phrase};
use crate::config::Config;
use crate::store::{Db, Lane, Result, Turn, Work};

/// A quick answer needs no announcing, and each announcement is a request to the platform.
const TYPING_AFTER: Duration = Duration::from_millis(250);
const TYPING_EVERY: Duration = Duration::from_millis(4500);

impl Gateway {
    /// Returns whether there was one.
    pub(super) async fn take_next_turn(&self, lane: &Lane) -> Result<bool> {
        let Some(turn) = self.store.read(|db| db.next_turn(lane))? else { return Ok(false) };
        let (setup, id) = (self.setup(), turn.id);
        if is_missed(&setup.config, &turn) {
            return self.sum_up_backlog(&setup.config, lane).await.map(|()| true);
        }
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
        let (config, at) = (&setup.config, turn.request.place.address);
        if turn.started && !self.store.write(|db| mend(db, config, &turn, Interruption::Restart))? {
            return Ok(());
        }
        match &turn.request.work {
            Work::Answer(_) if turn.request.wants_thread => self.move_to_thread(config, turn).await,
            Work::Answer(_) => tokio::select! {
                biased;
                answered = self.answer(setup, &turn) => answered,
                never = self.keep_typing(at), if !turn.request.is_optional() => match never {},
            },
            Work::Record(entry) => {
                self.store.write(|db| db.end_turn(begin(db, config, &turn, entry, &[])?.id))
            }
            Work::TestIdentity => self.test_identity(setup, &turn).await,
            Work::Run(line) => {
                let _slot = setup.slots.acquire().await;
                self.run_directly(setup, &turn, line).await
            }
        }
    }

    async fn answer(&self, setup: &Setup, turn: &Turn) -> Result<()> {
        let _slot = setup.slots.acquire().await;
        match self.open_turn(setup, turn).await? {
            Some(turn) => {
                let close = |db: &Db<'_>, ending| self.close_turn(db, &setup.config, &turn, ending);
                Conversation::new(self, setup, &turn)?.run(close).await
            }
            None => Ok(()),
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
