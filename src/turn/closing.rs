//! The last step of a turn in a chat: what people are shown.

use super::Gateway;
use super::checks::Checked;
use super::conversation::Ending;
use crate::backend::ModelError;
use crate::chat::{Phrase, Span};
use crate::config::Config;
use crate::context::Entry;
use crate::store::{Db, Result, Turn};

impl Gateway {
    pub(super) fn close_turn(
        &self,
        db: &Db<'_>,
        config: &Config,
        turn: &Turn,
        ending: &Ending,
    ) -> Result<()> {
        let say = |phrase| Some(config.language.say(phrase).to_owned());
        let nothing = &Checked::default();
        if matches!(ending, Ending::Failed(ModelError::Refused(_))) {
            set_message_aside(db, turn)?;
        }
        let (reply, notice) = match ending {
            Ending::OutOfTokens => {
                return self.end_if_out_of_tokens(db, config, turn).and(db.end_turn(turn.id));
            }
            Ending::Waiting => (nothing, None),
            Ending::OutOfRounds { reply, rounds } => {
                (reply, Some(config.language.fill(Phrase::TooManyRounds, &[&rounds.to_string()])))
            }
            Ending::Answered { reply, cut_short } if !reply.is_empty() => {
                (reply, say(Phrase::CutShort).filter(|_| *cut_short))
            }
            // Nobody asked, so nobody is told.
            _ if turn.request.is_optional() => (nothing, None),
            Ending::Answered { .. } => (nothing, say(Phrase::ModelSaidNothing)),
            Ending::Failed(ModelError::Overflow(_)) => (nothing, say(Phrase::ModelOverflow)),
            Ending::Failed(_) => (nothing, say(Phrase::ModelFailed)),
        };
        let (mut body, gap) = (reply.body(), if reply.is_empty() { "" } else { "\n\n" });
        body.spans.extend(notice.map(|notice| Span::Text(format!("{gap}{notice}"))));
        db.finish_draft(turn, &body)?;
        db.end_turn(turn.id)
    }
}

/// A message that a provider refuses, as a content filter does, would fail every later turn too.
fn set_message_aside(db: &Db<'_>, turn: &Turn) -> Result<()> {
    let is_alone = db.entries_of_turn(turn.transcript, turn.id)?.len() == 1;
    let Some(message) =
        turn.request.message.filter(|_| is_alone && !turn.request.words().is_empty())
    else {
        return Ok(());
    };
    let note = Entry::note("a message here was refused by the model's server, and is left out.");
    let traces = db.traces_of(turn.request.place.address.chat, message)?;
    traces.iter().filter(|it| !it.is_quote).try_for_each(|it| db.rewrite(it.id, &note))
}
