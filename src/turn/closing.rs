//! The last step of a turn in a chat: what people are shown.

use super::Gateway;
use super::checks::Checked;
use super::conversation::{Ending, Flaw};
use crate::backend::ModelError;
use crate::chat::{Phrase, Span};
use crate::config::Config;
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
        let (reply, notice) = match ending {
            Ending::OutOfTokens => {
                return self.end_if_out_of_tokens(db, config, turn).and(db.end_turn(turn.id));
            }
            Ending::Waiting => (nothing, None),
            Ending::OutOfRounds { reply, rounds } => {
                (reply, Some(config.language.fill(Phrase::TooManyRounds, &[&rounds.to_string()])))
            }
            Ending::Answered { reply, flaw } if !reply.is_empty() => match flaw {
                None => (reply, None),
                Some(Flaw::CutShort) => (reply, say(Phrase::CutShort)),
                Some(Flaw::UnparsedCall) => (reply, say(Phrase::CallUnparsed)),
            },
            // Nobody asked, so nobody is told.
            _ if turn.request.is_optional() => (nothing, None),
            Ending::Answered { flaw, .. } => (
                nothing,
                say(match flaw {
                    None => Phrase::ModelSaidNothing,
                    Some(Flaw::CutShort) => Phrase::ModelOutOfRoom,
                    Some(Flaw::UnparsedCall) => Phrase::CallUnparsed,
                }),
            ),
            Ending::Failed(error) => (
                nothing,
                say(match error {
                    ModelError::Transient { .. } => Phrase::ModelFailed,
                    ModelError::Overflow(_) => Phrase::ModelOverflow,
                    ModelError::Refused(_) => Phrase::ModelRefused,
                    ModelError::Rejected(_) | ModelError::Permanent(_) => {
                        Phrase::ModelMisconfigured
                    }
                }),
            ),
        };
        let (mut body, gap) = (reply.body(), if reply.is_empty() { "" } else { "\n\n" });
        body.spans.extend(notice.map(|notice| Span::Text(format!("{gap}{notice}"))));
        db.finish_draft(turn, &body)?;
        db.end_turn(turn.id)
    }
}
