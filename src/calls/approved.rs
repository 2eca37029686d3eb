//! Runs a call whose card was approved, apart from the turn that asked for it.

use super::outcome::Outcome;
use super::recovery::close_as_unknown;
use super::runner::CallRunner;
use crate::config::Config;
use crate::context::Entry;
use crate::domain::{Call, CallState, NewPost, Origin, RunOutcome, Work};
use crate::gate::{Event, Permit, Proposal, finish};
use crate::services::Services;
use crate::store::{Db, Result};

/// Claims the approved call `id`. There is no permit if nothing is left to run.
pub async fn claim_approved(
    runner: &CallRunner,
    services: &Services,
    id: &str,
) -> Result<Option<Permit>> {
    let store = &runner.store;
    let config = &services.config;
    // Only one worker runs the call, so it is running only if how it ended could not be stored.
    if let Some(call) = store.read(|db| db.calls().get(id, CallState::Running))? {
        return store.write(|db| close_as_unknown(db, config, &call)).map(|()| None);
    }
    let Some(call) = store.read(|db| db.calls().get(id, CallState::Approved))? else {
        return Ok(None);
    };
    // The calls on one card run in their order, since each may depend on the one before it.
    if store.read(|db| db.calls().must_wait(&call))? {
        return Ok(None);
    }
    if call.origin == Origin::Draft {
        return post_draft(runner, call).await.map(|()| None);
    }
    let current = services.tools.propose(&call.tool, call.arguments.clone()).await.ok();
    runner.gate.redeem(&*runner.services, call, current.as_ref()).await
}

async fn post_draft(runner: &CallRunner, call: Call) -> Result<()> {
    let unchanged = Proposal::attempt(&call.tool, call.arguments.clone());
    let Some(permit) = runner.gate.redeem(&*runner.services, call, Some(&unchanged)).await? else {
        return Ok(());
    };
    let call = permit.call();
    let head = NewPost::written(call.address(), call.transcript, call.requester.id());

    runner.store.write(|db| {
        db.job_posts().publish(
            call.capacity.job().unwrap_or_default(),
            head,
            call.draft().unwrap_or_default(),
        )?;
        db.jobs().decide_run(call.turn, RunOutcome::Posted)?;
        finish(db, call, Event::Done)
    })
}

/// Closes an approved call, and hands its result to whoever made it.
pub fn pass_on(db: &Db<'_>, config: &Config, outcome: &Outcome) -> Result<()> {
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
    let work =
        if outcome.call.is_last_on_its_card(db)? { Work::Answer(note) } else { Work::Record(note) };
    outcome.call.follow_up_with_pictures(db, work, &outcome.voices, &outcome.images)
}
