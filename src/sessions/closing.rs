//! The last step of a turn in a chat: what people are shown.

use crate::agent::{Checked, Ending, Flaw};
use crate::backend::ModelError;
use crate::chat::Span;
use crate::config::Config;
use crate::domain::{Fate, Turn};
use crate::i18n::Phrase;
use crate::services::{NoticeLimiter, why_out_of_tokens};
use crate::store::{Db, Result};

/// Posts what `ending` leaves to say, and ends the turn.
pub(super) fn close_turn(
    db: &Db<'_>,
    config: &Config,
    notices: &NoticeLimiter,
    turn: &Turn,
    ending: &Ending,
) -> Result<()> {
    let language = config.at(turn.address()).language;
    let say = |phrase| Some(language.say(phrase));
    let nothing = &Checked::default();
    let (reply, notice) = match ending {
        Ending::OutOfTokens => return end_for_lack_of_tokens(db, config, notices, turn),
        Ending::Waiting => (nothing, None),
        Ending::OutOfRounds { reply, rounds } => {
            (reply, Some(language.say(Phrase::TooManyRounds { count: &rounds.to_string() })))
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
                ModelError::Rejected(_) | ModelError::Permanent(_) => Phrase::ModelMisconfigured,
            }),
        ),
    };
    let mut body = reply.body();
    let gap = if reply.is_empty() { "" } else { "\n\n" };
    body.spans.extend(notice.map(|notice| Span::Text(format!("{gap}{notice}"))));
    db.turns().finish_live_post(turn, &body)?;
    let (fate, detail) = fate_after(ending);
    db.fates().note_for(&turn.request, fate, detail);
    db.turns().end(turn.id)
}

fn fate_after(ending: &Ending) -> (Fate, Option<String>) {
    match ending {
        Ending::Answered { reply, flaw: None } if reply.is_empty() => (Fate::Silent, None),
        Ending::Answered { reply, .. } if reply.is_empty() => (Fate::ModelFailed, None),
        Ending::Answered { .. } | Ending::OutOfRounds { .. } => (Fate::Answered, None),
        Ending::Waiting => (Fate::OnCard, None),
        Ending::OutOfTokens => (Fate::OverBudget, None),
        Ending::Failed(error) => (Fate::ModelFailed, Some(error.in_brief())),
    }
}

/// Ends a turn whose requester has used up the day's tokens, and tells them once.
pub(super) fn end_for_lack_of_tokens(
    db: &Db<'_>,
    config: &Config,
    notices: &NoticeLimiter,
    turn: &Turn,
) -> Result<()> {
    let (topic, phrase) = why_out_of_tokens(db, config, &turn.request)?;
    notices.post_once(db, config, topic, phrase, turn.reply())?;
    db.turns().end_as(turn, Fate::OverBudget)
}
