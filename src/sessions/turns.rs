//! Takes one turn, or one approved call, from the store to its end.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tracing::Instrument;

use super::activities::{Activities, CutOff};
use super::attachments::{Opened, open_attachments};
use super::backlog::{is_missed, sum_up_backlog};
use super::closing::close_turn;
use super::identity_test::test_identity;
use super::opening::{begin, move_to_thread, open_turn};
use super::slots::{CurrentSlots, Slots};
use crate::agent::{Agent, Ending};
use crate::calls::{
    Interruption, Recovery, claim_approved, close_as_unknown, pass_on, recover_turn, run_typed,
};
use crate::chat::{Address, Platform};
use crate::domain::{Lane, Turn, Work};
use crate::gate::Directory;
use crate::services::{CurrentServices, NoticeLimiter, Services};
use crate::store::{Db, Result, Store};

/// A quick answer needs no announcing, and each announcement is a request to the platform.
const TYPING_AFTER: Duration = Duration::from_millis(250);
const TYPING_EVERY: Duration = Duration::from_millis(4500);

/// Runs the work of sessions, so that it can be stopped and is put in order if it is cut off.
pub struct Sessions {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub directory: Arc<Directory>,
    pub agent: Arc<Agent>,
    pub activities: Arc<Activities>,
    pub notices: Arc<NoticeLimiter>,
    pub slots: CurrentSlots,
}

impl Sessions {
    /// The slots under the gateway's limits as they are now.
    pub(super) fn slots(&self) -> Arc<Slots> {
        self.slots.get(self.services.get().config.gateway_limits())
    }

    /// Takes `turn`, which is at the head of `lane`.
    pub(super) async fn take_turn(&self, lane: &Lane, turn: &Turn) -> Result<()> {
        let services = self.services.get();
        let config = &services.config;
        if is_missed(config, turn) {
            return sum_up_backlog(&self.store, config, lane).await;
        }
        let work = self.work_on(&services, turn).instrument(turn.span());
        let why = match self.activities.run(turn.address(), turn.request.requester.id(), work).await
        {
            Ok(result) => return result,
            Err(CutOff::Stopped) => Interruption::Stop,
            Err(CutOff::Panicked) => Interruption::Fault,
        };
        self.store.write(|db| match db.turns().get(turn.id)? {
            Some(turn) => recover_turn(db, config, &turn, why).map(drop),
            None => Ok(()),
        })
    }

    /// Runs the approved call `id`, unless it has run or may no longer.
    pub(super) async fn run_approved(&self, id: &str) -> Result<()> {
        let services = self.services.get();
        let config = &services.config;
        let runner = &self.agent.runner;
        let Some(permit) = claim_approved(runner, &services, id).await? else { return Ok(()) };
        let call = permit.call().clone();
        let running = runner.execute(&services, permit, &*self.agent);
        match self.activities.run(call.address(), call.requester.id(), running).await {
            Ok(outcome) => {
                self.store.write_retrying(|db| pass_on(db, config, &outcome)).await;
                Ok(())
            }
            Err(_) => self.store.write(|db| close_as_unknown(db, config, &call)),
        }
    }

    /// Until it has a slot a turn is small and silent, so that thousands can wait for one.
    async fn work_on(&self, services: &Services, turn: &Turn) -> Result<()> {
        let config = &services.config;
        let recover = |db: &Db<'_>| recover_turn(db, config, turn, Interruption::Restart);
        if turn.started && self.store.write(recover)? == Recovery::Ended {
            return Ok(());
        }
        let slots = self.slots();
        let platform = self.directory.platform(turn.address());
        match &turn.request.work {
            Work::Answer(_) if turn.request.wants_thread => {
                Box::pin(move_to_thread(&self.store, platform, config, turn)).await
            }
            Work::Answer(_) => {
                let _slot = slots.running.acquire().await;
                tokio::select! {
                    biased;
                    answered = Box::pin(self.answer(services, platform, turn)) => answered,
                    never = keep_typing(platform, turn.address()),
                        if !turn.request.is_optional() => match never {},
                }
            }
            Work::Record(entry) => {
                self.store.write(|db| db.turns().end(begin(db, config, turn, entry, &[])?.id))
            }
            Work::TestIdentity => {
                let _slot = slots.running.acquire().await;
                Box::pin(test_identity(&self.agent, services, platform, turn)).await
            }
            Work::Run(line) => {
                let _slot = slots.running.acquire().await;
                Box::pin(run_typed(&self.agent.runner, services, turn, line, &*self.agent)).await
            }
        }
    }

    async fn answer(
        &self,
        services: &Services,
        platform: Option<&dyn Platform>,
        queued: &Turn,
    ) -> Result<()> {
        let opened = match queued.started {
            false => open_attachments(services, platform, &queued.request).await,
            true => Opened::default(),
        };
        let open = |db: &Db<'_>| open_turn(db, services, &self.notices, queued.id, opened);
        let Some(turn) = self.store.write(open)? else { return Ok(()) };
        let close = |db: &Db<'_>, ending: &Ending| {
            close_turn(db, &services.config, &self.notices, &turn, ending)
        };
        self.agent.run_turn(services, &turn, close).await.map(drop)
    }
}

async fn keep_typing(platform: Option<&dyn Platform>, at: Address) -> Infallible {
    tokio::time::sleep(TYPING_AFTER).await;
    loop {
        if let Some(platform) = platform {
            platform.messenger().typing(at).await;
        }
        tokio::time::sleep(TYPING_EVERY).await;
    }
}
