//! Takes one turn, or one approved call, from the store to its end.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::Instrument;

use super::activities::{Activities, CutOff};
use super::attachments::{download_size, open_attachments};
use super::backlog::{is_missed, sum_up_backlog};
use super::closing::close_turn;
use super::identity_test::test_identity;
use super::opening::{Fetched, open_turn, record_turn};
use super::outage::put_off;
use super::threads::move_to_thread;
use crate::agent::{Agent, Ending};
use crate::backend::ModelError;
use crate::calls::{
    Interruption, Recovery, claim_approved, close_as_unknown, pass_on, recover_turn, run_typed,
};
use crate::chat::{Address, Place, Platform};
use crate::config::Config;
use crate::context::Entry;
use crate::domain::{Capacity, Fate, Lane, Turn, Work};
use crate::gate::Directory;
use crate::room::{Room, Spoken};
use crate::services::{
    CurrentServices, FollowUps, NoticeLimiter, Services, Slot, Slots, Tasks, Topic,
};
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
    pub follow_ups: Arc<FollowUps>,
    pub tasks: Tasks,
    /// One for each turn that may use a model at once.
    pub slots: Slots,
}

/// What came of taking a turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Taken {
    Done,
    /// It has not begun, since its chat is behind with posts or the gateway is stopping.
    HeldBack,
}

impl Sessions {
    /// How many turns may run at once under the config of this moment.
    pub(super) fn most_running(&self) -> usize {
        let limit = self.services.get().config.gateway_limits().concurrent_turns;
        limit.get().map_or(usize::MAX, |most| most.get() as usize)
    }

    /// Takes `turn`, which is next in `lane`.
    pub(super) async fn take_turn(&self, lane: &Lane, turn: &Turn) -> Result<Taken> {
        let services = self.services.get();
        let config = &services.config;
        if is_missed(config, turn) {
            return sum_up_backlog(&self.store, config, lane).await.map(|()| Taken::Done);
        }
        let work = self.work_on(&services, turn).instrument(turn.span());
        let why = match self.activities.run(turn.address(), turn.request.requester.id(), work).await
        {
            // Trying again would fail in the same way, and block the session for good.
            Ok(Err(error)) if !error.may_pass() => {
                tracing::error!(parent: turn.span(), %error, "a turn is given up");
                Interruption::Fault
            }
            Ok(result) => return result,
            Err(CutOff::Stopped) => Interruption::Stop,
            Err(CutOff::Panicked) => Interruption::Fault,
        };
        self.store.write(|db| match db.turns().get(turn.id)? {
            Some(turn) => recover_turn(db, config, &turn, why).map(|_| Taken::Done),
            None => Ok(Taken::Done),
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
            Ok(outcome) => self.store.write_retrying(|db| pass_on(db, config, &outcome)).await,
            Err(_) => self.store.write(|db| close_as_unknown(db, config, &call)),
        }
    }

    /// Until it has a slot a turn is small and silent, so that thousands can wait for one.
    async fn work_on(&self, services: &Services, turn: &Turn) -> Result<Taken> {
        let config = &services.config;
        let recover = |db: &Db<'_>| recover_turn(db, config, turn, Interruption::Restart);
        if turn.started && self.store.write(recover)? == Recovery::Ended {
            return Ok(Taken::Done);
        }
        let platform = self.directory.platform(turn.address());
        match &turn.request.work {
            Work::Record(entry) => {
                self.store.write(|db| record_turn(db, config, turn, entry))?;
            }
            Work::Answer(_) if turn.request.wants_thread => {
                Box::pin(move_to_thread(&self.store, platform, config, turn)).await?;
            }
            Work::Answer(_) => {
                let Some(slot) = self.slot_for(turn).await? else { return Ok(Taken::HeldBack) };
                tokio::select! {
                    biased;
                    answered = Box::pin(self.answer(services, platform, turn, &slot)) => answered?,
                    never = keep_typing(platform, turn.address()),
                        if !turn.request.is_optional() => match never {},
                }
            }
            Work::TestIdentity => {
                let Some(_slot) = self.slot_for(turn).await? else { return Ok(Taken::HeldBack) };
                Box::pin(test_identity(&self.agent, services, platform, turn)).await?;
            }
            Work::CatchUp(since) => {
                let Some(_slot) = self.slot_for(turn).await? else { return Ok(Taken::HeldBack) };
                tokio::select! {
                biased;
                done = Box::pin(self.agent.catch_up(services, turn, *since)) => done?,
                never = keep_typing(platform, turn.address()) => match never {},
                }
            }
            Work::Run(line) => {
                let Some(slot) = self.slot_for(turn).await? else { return Ok(Taken::HeldBack) };
                let run = run_typed(&self.agent.runner, services, turn, line, &*self.agent);
                slot.lend_if_slow(Box::pin(run)).await?;
            }
        }
        Ok(Taken::Done)
    }

    /// Waits for a slot. There is none while the gateway is stopping, or while the chat is so far
    /// behind that an answer would be paid for long before it could be sent.
    async fn slot_for(&self, turn: &Turn) -> Result<Option<Slot<'_>>> {
        self.slots.resize(self.most_running());
        let slot = self.slots.take(turn.request.urgent).await;
        let is_paced = !turn.request.urgent && self.directory.platform(turn.address()).is_some();
        let is_behind = is_paced && self.store.read(|db| db.outbox().is_behind(turn.address()))?;
        Ok((!is_behind && !self.tasks.is_draining()).then_some(slot))
    }

    async fn answer(
        &self,
        services: &Services,
        platform: Option<&dyn Platform>,
        queued: &Turn,
        slot: &Slot<'_>,
    ) -> Result<()> {
        let Some(turn) = self.open(services, platform, queued).await? else { return Ok(()) };
        let config = &services.config;
        let began = Instant::now();
        let close = |db: &Db<'_>, ending: &Ending| match ending {
            Ending::Failed(error @ ModelError::Transient { .. }) if !turn.request.is_optional() => {
                db.fates().note_for(&turn.request, Fate::ModelDown, Some(error.in_brief()));
                put_off(db, config, &self.notices, &turn, began.elapsed())
            }
            _ => close_turn(db, config, &self.notices, &turn, ending),
        };
        let ending = self.agent.run_turn(services, &turn, Some(slot), close).await?;
        if matches!(&ending, Ending::Answered { reply, .. } if !reply.is_empty()) {
            self.follow_ups.open(config.at(turn.address()), turn.request.requester.id());
        }
        // The first answer after an outage shows that the others need not wait out their pauses.
        if matches!(ending, Ending::Answered { .. })
            && self.notices.end(Topic::ModelDown(turn.address()))
        {
            self.store.write(|db| db.turns().make_due(Lane::of_session(turn.address())))?;
        }
        Ok(())
    }

    /// Fetches what goes with the turn's message, and puts it all in the transcript. `None` if the
    /// turn has ended instead.
    async fn open(
        &self,
        services: &Services,
        platform: Option<&dyn Platform>,
        queued: &Turn,
    ) -> Result<Option<Turn>> {
        if queued.started {
            return self
                .store
                .write(|db| open_turn(db, services, &self.notices, queued.id, Fetched::default()));
        }
        let settles = !services.config.at(queued.address()).settle().is_zero();
        let additions = if settles {
            self.store.read(|db| db.turns().additions_to(queued))?
        } else {
            Vec::new()
        };
        let messages = || std::iter::once(queued).chain(&additions);
        let bytes = messages().map(|it| download_size(&it.request)).fold(0, usize::saturating_add);
        let _memory = self.agent.pictures.reserve(bytes).await;
        let mut fetched = Fetched {
            recent: Box::pin(self.recent(&services.config, queued)).await?,
            tools: services
                .tools
                .offered(services.config.at(queued.address()), &Capacity::Chat)
                .await,
            files: Vec::new(),
        };
        for message in messages() {
            fetched
                .files
                .push((message.id, open_attachments(services, platform, &message.request).await));
        }
        self.store.write(|db| open_turn(db, services, &self.notices, queued.id, fetched))
    }

    /// The messages before the one that `turn` answers, unless its transcript hears them anyway.
    async fn recent(&self, config: &Config, turn: &Turn) -> Result<Vec<Spoken>> {
        let request = &turn.request;
        let settings = config.at(turn.address());
        let hears_all = settings.listens(&request.place) && !request.opened_its_thread;
        let is_said = matches!(request.work, Work::Answer(Entry::Said(_)));
        let Some(mention) =
            request.message.filter(|_| is_said && settings.recent() > 0 && !hears_all)
        else {
            return Ok(Vec::new());
        };
        let address =
            if request.opened_its_thread { turn.address().chat.into() } else { turn.address() };
        let place = &Place { address, ..request.place.clone() };
        Room { store: &self.store, directory: &self.directory, config, place }
            .recent(mention, turn.transcript)
            .await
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
