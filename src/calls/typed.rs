//! A call that a person made with `/run`. It takes the same way through the gate as a model's.

use super::runner::CallRunner;
use crate::chat::text::shorten;
use crate::chat::{Body, Untrusted};
use crate::domain::{Capacity, Origin, Turn};
use crate::gate::{Proposal, Refusal, Submission, Verdict};
use crate::i18n::Phrase;
use crate::services::Services;
use crate::store::{Db, Result};
use crate::tools::Subtasks;

/// Reads `line` as a call, submits it, and ends `turn` with whatever comes of it.
pub async fn run_typed(
    runner: &CallRunner,
    services: &Services,
    turn: &Turn,
    line: &Untrusted,
    subtasks: &dyn Subtasks,
) -> Result<()> {
    let config = &services.config;
    let store = &runner.store;
    let (name, rest) = super::typed_arguments::split(line.raw());
    let (submission, refusal) = submission(services, turn, name, rest).await;
    store.write(|db| db.turns().start(turn.page()))?;
    match runner.submit(services, turn, submission, refusal).await? {
        Verdict::Run(permit) => {
            let outcome = runner.execute(services, *permit, subtasks).await;
            let close = |db: &Db<'_>| {
                outcome.record(db, config)?;
                outcome.post(db, config)?;
                db.turns().end(turn.id)
            };
            store.write_retrying(close).await
        }
        Verdict::Wait => store.write(|db| db.turns().end(turn.id)),
        Verdict::Refuse(refusal) => {
            let language = config.at(turn.address()).language;
            let name = config.masker.mask(name);
            let notice = language
                .say(Phrase::NotRun { tool: &shorten(&name, 64), why: &refusal.explain(language) });
            store.write(|db| {
                db.outbox().post(turn.reply(), &Body::text(notice))?;
                db.turns().end(turn.id)
            })
        }
    }
}

async fn submission(
    services: &Services,
    turn: &Turn,
    name: &str,
    rest: &str,
) -> (Submission, Option<Refusal>) {
    let arguments = match services.tools.find(name).await {
        Some(tool) => super::typed_arguments::arguments(rest, &tool.spec().schema)
            .map_err(|mistake| Refusal::invalid(mistake.phrase())),
        None => Err(no_such_tool(services, turn).await),
    };
    let written = arguments.clone().unwrap_or_default();
    let proposed = match arguments {
        Ok(arguments) => services.tools.propose(name, arguments).await,
        Err(refusal) => Err(refusal),
    };
    let refusal = proposed.as_ref().err().cloned();
    let proposal = proposed.unwrap_or_else(|_| Proposal::attempt(name, written));
    (Submission::alone(Origin::Command, proposal), refusal)
}

async fn no_such_tool(services: &Services, turn: &Turn) -> Refusal {
    let offered = services.tools.offered(services.config.at(turn.address()), &Capacity::Chat).await;
    let names = offered.iter().map(|spec| spec.name.as_str()).collect::<Vec<_>>().join(", ");
    Refusal::invalid(match &*shorten(&names, 1000) {
        "" => Phrase::ErrorNoToolAtAll,
        names => Phrase::ErrorNoToolBut { names },
    })
}
