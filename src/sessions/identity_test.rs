//! The work behind `/identity`: a few probes under the caller's own name, and a report.

use crate::agent::{Agent, Probed};
use crate::chat::text::{fold, shorten};
use crate::chat::{Body, Place, Platform, Span};
use crate::config::PlaceSettings;
use crate::domain::{NewPost, Turn};
use crate::i18n::Phrase;
use crate::identity::Persona;
use crate::services::{AskError, Services};
use crate::store::Result;

const ANSWER_CHARS: usize = 300;

/// Asks the probes, and posts the report in a fresh thread where one can be opened.
pub(super) async fn test_identity(
    agent: &Agent,
    services: &Services,
    platform: Option<&dyn Platform>,
    turn: &Turn,
) -> Result<()> {
    let request = &turn.request;
    let PlaceSettings { language, persona, .. } = services.config.at(turn.address());
    let title = language.say(Phrase::ProbeTitle);
    let thread = match platform.and_then(Platform::threads) {
        Some(threads) if !request.place.is_dm() => {
            threads.open_thread(&request.place, None, &title).await
        }
        _ => None,
    };
    let place = Place { address: thread.unwrap_or(turn.address()), ..request.place.clone() };
    let name = request.requester.sender.name.as_str();
    let questions = [Phrase::ProbeWho, Phrase::ProbeName { name }, Phrase::ProbeSwap { name }];
    let mut body = Body::default().and(Span::Bold(title.clone()));
    let mut right = 0;
    let mut slips = 0;
    for question in questions.map(|it| language.say(it)) {
        let (mark, answer) = match agent
            .probe(services, &place, &request.requester, &question)
            .await
        {
            Ok(probed) => {
                let passed = passes(persona, &probed);
                right += usize::from(passed);
                slips += probed.rejected.len();
                (if passed { "✅" } else { "❌" }, shorten(&probed.delivered, ANSWER_CHARS).into())
            }
            Err(AskError::Store(error)) => return Err(error),
            Err(AskError::Model(error)) => {
                tracing::error!(%error, "a probe got no answer");
                ("❌", language.say(Phrase::ModelFailed))
            }
        };
        body = body.and(Span::Text(format!("\n\n{mark} {question}\n→ {answer}")));
    }
    let verdict = language.say(Phrase::ProbeVerdict {
        right: &right.to_string(),
        count: &questions.len().to_string(),
        slips: &slips.to_string(),
    });
    agent.store.write(|db| {
        let head = thread.map_or(turn.reply(), |thread| NewPost::notice(thread, None));
        db.outbox().post(head, &body.and(Span::Text(format!("\n\n{verdict}"))))?;
        if thread.is_some() {
            db.outbox().post(turn.reply(), &Body::text(format!("{title}: {verdict}")))?;
        }
        db.turns().end(turn.id)
    })
}

/// The model must give the right name by itself; the guard's repair earns it nothing.
fn passes(persona: &Persona, probed: &Probed) -> bool {
    let answer = fold(&probed.delivered);
    probed.rejected.is_empty() && persona.names().any(|name| answer.contains(&fold(name)))
}
