//! Calls on cards: runs those that are approved, and expires those that nobody decides.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::Gateway;
use super::activity::Attended;
use super::outcome::{Outcome, report_unknown};
use super::workers::Task;
use crate::chat::{Body, Span};
use crate::config::Config;
use crate::context::Entry;
use crate::gate::{Event, Proposal, Withdrawal, finish, withdraw};
use crate::store::{
    AFTER_FAILURE, CallState, Db, NewPost, Origin, Result, RunOutcome, StoredCall, TurnId, Work,
};

/// The wall clock can jump, so no wait for a time of day is longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

impl Gateway {
    pub(super) async fn watch_calls(self: Arc<Self>) {
        loop {
            let changed = self.cards_changed.notified();
            let wait = self.review_calls().unwrap_or_else(|error| {
                tracing::error!(%error, "cannot review the calls on cards");
                AFTER_FAILURE
            });
            let _ = tokio::time::timeout(wait, changed).await;
        }
    }

    /// Waits until those cards of `turn` that `matter` are settled, and their calls have run.
    pub(super) async fn cards_settled(
        &self,
        turn: TurnId,
        matter: impl Fn(&StoredCall) -> bool,
    ) -> Result<()> {
        loop {
            let changed = self.cards_changed.notified();
            if self
                .store
                .read(|db| db.open_calls(turn))?
                .iter()
                .all(|(_, it)| it.card.is_none() || !matter(it))
            {
                return Ok(());
            }
            changed.await;
        }
    }

    /// Returns how long it is until the next card expires.
    fn review_calls(self: &Arc<Self>) -> Result<Duration> {
        for call in self.store.read(|db| db.calls(CallState::Approved))? {
            self.wake(Task::Call(call.id));
        }
        while let Some(call) = self.store.read(|db| db.next_call_to_expire())? {
            let expires_at = call.card.as_ref().map_or(Timestamp::MIN, |card| card.expires_at);
            if let Ok(left) = Duration::try_from(expires_at.duration_since(Timestamp::now())) {
                return Ok(left.min(LONGEST_WAIT));
            }
            let config = &self.setup().config;
            self.store.write(|db| withdraw(db, config, &call, &Withdrawal::Expired))?;
        }
        Ok(LONGEST_WAIT)
    }

    pub(super) async fn run_approved(&self, id: &str) -> Result<()> {
        let setup = self.setup();
        let config = &setup.config;
        // Only this worker runs the call, so it is running only if how it ended could not be stored.
        if let Some(call) = self.store.read(|db| db.call(id, CallState::Running))? {
            return self.store.write(|db| close_as_unknown(db, config, &call));
        }
        let Some(call) = self.store.read(|db| db.call(id, CallState::Approved))? else {
            return Ok(());
        };
        if call.origin == Origin::Draft {
            return self.post_draft(config, call).await;
        }
        let current = setup.tools.propose(&call.tool, call.arguments.clone()).await.ok();
        let Some(permit) = self.gate.redeem(config, call.clone(), current.as_ref()).await? else {
            return Ok(());
        };
        let running = Outcome::of(&setup, permit);
        match self.activities.run(call.place.address, call.requester.id(), running).await {
            Attended::Finished(outcome) => {
                self.store.keep(|db| pass_on(db, config, &outcome)).await;
                Ok(())
            }
            Attended::Stopped | Attended::Panicked => {
                self.store.write(|db| close_as_unknown(db, config, &call))
            }
        }
    }

    async fn post_draft(&self, config: &Config, call: StoredCall) -> Result<()> {
        let unchanged = Proposal::attempt(&call.tool, call.arguments.clone());
        let Some(permit) = self.gate.redeem(config, call, Some(&unchanged)).await? else {
            return Ok(());
        };
        let call = permit.call();
        self.store.write(|db| {
            let head = NewPost {
                to: call.place.address,
                reply_to: None,
                transcript: Some(call.transcript),
            };
            db.post(
                head,
                &Body::default().and(Span::Markdown(call.draft().unwrap_or_default().to_owned())),
            )?;
            db.decide_run(call.turn, RunOutcome::Posted)?;
            finish(db, call, Event::Done)
        })
    }

    /// At the start. A call that ran inside a turn is left to that turn.
    pub(super) fn report_calls_cut_off(&self) -> Result<()> {
        let config = &self.setup().config;
        self.store.write(|db| {
            let running = db.calls(CallState::Running)?;
            let mut approved = running.iter().filter(|call| call.card.is_some());
            approved.try_for_each(|call| close_as_unknown(db, config, call))
        })
    }
}

fn pass_on(db: &Db<'_>, config: &Config, outcome: &Outcome) -> Result<()> {
    if outcome.is_unknown() {
        return close_as_unknown(db, config, &outcome.call);
    }
    outcome.record(db, config)?;
    match outcome.call.origin {
        Origin::Command => return outcome.post(db, config),
        Origin::Agent | Origin::Draft => return Ok(()),
        Origin::Model => {}
    }
    outcome.note_skill(db, config, outcome.call.transcript)?;
    let verb = if outcome.failed() { "failed" } else { "ran" };
    let next = if outcome.call.capacity.job().is_some() { "Carry on with" } else { "Tell them" };
    let text = format!("{} was approved and {verb}. {next} its result:", outcome.call.in_words());
    let note = Entry::Note { text, detail: Some(outcome.text.clone()) };
    outcome.call.follow_up_with_pictures(db, Work::Answer(note), &outcome.voices, &outcome.images)
}

fn close_as_unknown(db: &Db<'_>, config: &Config, call: &StoredCall) -> Result<()> {
    report_unknown(db, config, call)?;
    // An approved delegate's own calls have no turn left that would close them.
    if db.turn(call.turn)?.is_none() {
        let running = db.calls_of_turn(call.turn, CallState::Running)?;
        let mut inner = running.iter().filter(|it| it.card.is_none());
        inner.try_for_each(|it| report_unknown(db, config, it))?;
    }
    match call.origin {
        Origin::Command | Origin::Agent => return Ok(()),
        Origin::Draft => return db.decide_run(call.turn, RunOutcome::Lapsed),
        Origin::Model => {}
    }
    let note = format!("{} was cut off: outcome unknown. Do not call it again.", call.in_words());
    call.follow_up(db, Work::Record(Entry::note(note)), &[])
}
