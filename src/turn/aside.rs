//! Work that no message asked for and that speaks to nobody: what a job needs of the core.

use std::time::Duration;

use super::activity::Attended;
use super::checks::Checked;
use super::conversation::{Conversation, Ending, Flaw};
use super::outcome::report_unknown;
use super::{Gateway, Setup};
use crate::backend::Model;
use crate::config::Config;
use crate::context::{Prompt, without_reasoning};
use crate::gate::{Withdrawal, withdraw};
use crate::store::{CallState, Db, Result, Turn, TurnId};

impl Gateway {
    /// Runs `work` so that `/stop` can end it and a shutdown waits for it. The error says why it was cut off.
    pub async fn attend<T>(
        &self,
        turn: &Turn,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Result<T, String> {
        let (session, requester) = (turn.request.place.address, turn.request.requester.id());
        match self.activities.run(session, requester, tokio::time::timeout(limit, work)).await {
            Attended::Finished(Ok(done)) => Ok(done),
            Attended::Finished(Err(_)) => {
                Err(format!("it took longer than its `timeout` of {limit:?}"))
            }
            Attended::Stopped => Err("it was stopped with /stop".into()),
            Attended::Panicked => Err("doorkeep failed; the log has the details".into()),
        }
    }

    /// Has the model work on `turn`'s transcript until it answers, waiting out any cards.
    pub async fn work_aside(&self, setup: &Setup, turn: &Turn) -> Result<Result<Checked, String>> {
        let cause = loop {
            break match Conversation::new(self, setup, turn)?.run(|_, _| Ok(())).await? {
                Ending::Answered { reply, flaw: None } => return Ok(Ok(reply)),
                Ending::Waiting => {
                    self.cards_settled(turn.id, |_| true).await?;
                    continue;
                }
                Ending::Answered { flaw: Some(Flaw::CutShort), .. } => {
                    "the answer hit the model's length limit".into()
                }
                Ending::Answered { flaw: Some(Flaw::UnparsedCall), .. } => {
                    "the model's server passed a tool call on as text".into()
                }
                Ending::OutOfRounds { rounds, .. } => {
                    format!("it used up its {rounds} rounds of tool calls")
                }
                Ending::OutOfTokens => "its tokens for today are used up".into(),
                Ending::Failed(error) => setup.config.masker.mask(&error.to_string()).into_owned(),
            };
        };
        Ok(Err(cause))
    }

    /// One question to `model` in a context of its own, at the cost of `turn`'s requester.
    pub async fn consult(
        &self,
        model: &Model,
        turn: &Turn,
        prompt: &Prompt,
    ) -> Result<Result<String, String>> {
        let completion = match model.complete(prompt, &mut |_| ()).await {
            Ok(completion) => completion,
            Err(error) => {
                tracing::error!(model = model.name(), %error, "the model gave no answer");
                return Ok(Err("the model gave no answer".into()));
            }
        };
        let tally = super::asking::tally(prompt, &completion);
        self.store.write(|db| db.charge(turn.request.requester.id(), &completion.model, &tally))?;
        Ok(Ok(without_reasoning(&completion.text).trim().to_owned()))
    }
}

/// Closes the calls of work that was cut off. An approved one that is running ends by itself.
pub fn abandon(db: &Db<'_>, config: &Config, turn: TurnId) -> Result<()> {
    db.open_calls(turn)?.iter().try_for_each(|(state, call)| match state {
        CallState::Running if call.card.is_some() => Ok(()),
        CallState::Running => report_unknown(db, config, call),
        _ => withdraw(db, config, call, &Withdrawal::Expired),
    })
}
