//! A call that a person made with `/run`. It takes the same way through the gate as a model's.

use super::outcome::Outcome;
use super::typed_call;
use super::{Gateway, Setup};
use crate::chat::text::shorten;
use crate::chat::{Body, Phrase, Untrusted};
use crate::gate::{Arguments, Proposal, Refusal, Verdict};
use crate::store::{Db, Origin, Result, Turn};

impl Gateway {
    pub(super) async fn run_directly(
        &self,
        setup: &Setup,
        turn: &Turn,
        line: &Untrusted,
    ) -> Result<()> {
        let config = &setup.config;
        let (name, rest) = typed_call::split(line.raw());
        let arguments = match setup.tools.find(name).await {
            Some(tool) => {
                typed_call::arguments(rest, &tool.spec().schema).map_err(Refusal::Invalid)
            }
            None => Err(no_such_tool(setup, turn).await),
        };
        let written = arguments.clone().unwrap_or_else(|_| Arguments::new());
        let proposed = match arguments {
            Ok(arguments) => setup.tools.propose(name, arguments).await,
            Err(refusal) => Err(refusal),
        };
        let refusal = proposed.as_ref().err().cloned();
        let call = proposed.unwrap_or_else(|_| Proposal::attempt(name, written));
        self.store.write(|db| db.start_turn(turn.page()))?;
        match self.put_to_gate(setup, turn, Origin::Command, call, refusal).await? {
            Verdict::Run(permit) => {
                let outcome = Outcome::of(setup, *permit).await;
                let close = |db: &Db<'_>| {
                    outcome.record(db, config)?;
                    outcome.post(db, config)?;
                    db.end_turn(turn.id)
                };
                self.store.keep(close).await;
                Ok(())
            }
            Verdict::Wait => self.store.write(|db| db.end_turn(turn.id)),
            Verdict::Refuse(refusal) => {
                let (name, why) = (config.masker.mask(name), refusal.explain(config.language));
                let notice = config.language.fill(Phrase::NotRun, &[&shorten(&name, 64), &why]);
                self.store.write(|db| {
                    db.post(turn.reply(), &Body::text(notice))?;
                    db.end_turn(turn.id)
                })
            }
        }
    }
}

async fn no_such_tool(setup: &Setup, turn: &Turn) -> Refusal {
    let offered = setup.tools.offered(&setup.config.rules, turn.request.place.address).await;
    let names = offered.iter().map(|spec| spec.name.as_str()).collect::<Vec<_>>().join(", ");
    Refusal::Invalid(match shorten(&names, 1000) {
        names if names.is_empty() => "there is no such tool, and no rule permits any here.".into(),
        names => format!("there is no such tool. These may be asked for here: {names}"),
    })
}
