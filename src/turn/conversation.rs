//! The loop of one turn: ask the model, run what it calls, and ask again until it answers.

use std::time::Duration;

use super::asking::{Answer, Asking};
use super::checks::Checked;
use super::draft::Draft;
use super::tool_calls::Failures;
use super::{Gateway, Setup};
use crate::backend::{Completion, ModelError};
use crate::chat::{Body, Phrase, Span};
use crate::context::{Entry, ToolCall};
use crate::store::{Db, Result, Turn};

pub(super) struct Conversation<'a> {
    pub gateway: &'a Gateway,
    pub setup: &'a Setup,
    pub turn: &'a Turn,
    pub draft: Draft<'a>,
    pub failures: Failures,
    asking: Asking<'a>,
}

impl<'a> Conversation<'a> {
    pub fn new(gateway: &'a Gateway, setup: &'a Setup, turn: &'a Turn) -> Result<Self> {
        let asking = Asking::new(gateway, setup, turn.transcript, &turn.request)?;
        let at = turn.request.place.address;
        let edit_interval =
            gateway.directory.platform(at).map_or(Duration::MAX, |it| it.edit_interval(at));
        let draft = Draft { store: &gateway.store, config: &setup.config, turn, edit_interval };
        Ok(Self { gateway, setup, turn, draft, failures: Failures::default(), asking })
    }

    pub async fn run(mut self) -> Result<()> {
        let (gateway, config) = (self.gateway, &self.setup.config);
        for round in 0_u32.. {
            if round > 0
                && gateway.store.write(|db| gateway.end_if_out_of_tokens(db, config, self.turn))?
            {
                break;
            }
            // An answer that may turn out to be silence is not shown as it grows.
            let draft = Some(&self.draft).filter(|_| !self.turn.request.is_optional());
            let Answer { reply, completion, .. } = match self.asking.answer(draft).await? {
                Ok(answer) => answer,
                Err(error) => return self.give_up(&error),
            };
            if completion.calls.is_empty() {
                return self.conclude(&reply, completion.cut_short);
            }
            if config.limits.tool_rounds.is_reached_by(round) {
                let notice = config.language.fill(Phrase::TooManyRounds, &[&round.to_string()]);
                return self.end(&reply, Some(notice));
            }
            self.announce(&reply, &completion)?;
            if self.call_tools(&completion.calls).await? {
                return gateway.store.write(|db| db.end_turn(self.turn.id));
            }
        }
        Ok(())
    }

    /// Stores the calls before any of them runs, and shows the words that came with them.
    fn announce(&mut self, reply: &Checked, completion: &Completion) -> Result<()> {
        let masker = &self.setup.config.masker;
        let masked = |call: &ToolCall| ToolCall {
            id: call.id.clone(),
            name: masker.mask(&call.name).into_owned(),
            arguments: masker.mask(&call.arguments).into_owned(),
        };
        let entry = Entry::Reply {
            text: reply.as_str().to_owned(),
            calls: completion.calls.iter().map(masked).collect(),
            opaque: completion.opaque.clone(),
        };
        self.gateway.store.write(|db| {
            db.append(self.turn.page(), None, &entry, &[])?;
            self.show(db, reply.body())
        })
    }

    fn conclude(self, reply: &Checked, cut_short: bool) -> Result<()> {
        let phrase = match reply.is_empty() {
            true if self.turn.request.is_optional() => None,
            true => Some(Phrase::ModelSaidNothing),
            false => cut_short.then_some(Phrase::CutShort),
        };
        let notice = phrase.map(|phrase| self.setup.config.language.say(phrase).to_owned());
        self.end(reply, notice)
    }

    fn give_up(self, error: &ModelError) -> Result<()> {
        tracing::error!(model = self.asking.model.name(), %error, "the model gave no answer");
        let phrase = match error {
            ModelError::Overflow(_) => Phrase::ModelOverflow,
            ModelError::Transient { .. } | ModelError::Permanent(_) => Phrase::ModelFailed,
        };
        // Nobody asked, so nobody is told.
        let notice = (!self.turn.request.is_optional())
            .then(|| self.setup.config.language.say(phrase).to_owned());
        self.end(&Checked::default(), notice)
    }

    /// One transaction, so that a crash leaves the turn either answered or still to answer.
    fn end(mut self, reply: &Checked, notice: Option<String>) -> Result<()> {
        self.gateway.store.write(|db| {
            let mut body = reply.body();
            if !reply.is_empty() {
                let text = reply.as_str().to_owned();
                let entry = Entry::Reply { text, calls: Vec::new(), opaque: None };
                db.append(self.turn.page(), None, &entry, &[])?;
            }
            if let Some(notice) = notice {
                let gap = if reply.is_empty() { "" } else { "\n\n" };
                body = body.and(Span::Text(format!("{gap}{notice}")));
            }
            self.show(db, body)?;
            db.end_turn(self.turn.id)
        })
    }

    fn show(&mut self, db: &Db<'_>, body: Body) -> Result<()> {
        self.asking.settle(db)?;
        db.finish_draft(self.turn, &body)
    }
}
