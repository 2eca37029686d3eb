//! The work behind `/identity`: a few probes under the caller's own name, and a report.

use super::{Gateway, Probed, Setup};
use crate::chat::text::{fold, shorten};
use crate::chat::{Body, Phrase, Place, Span};
use crate::config::Config;
use crate::store::{NewPost, Result, Turn};

const QUESTIONS: [Phrase; 3] = [Phrase::ProbeWho, Phrase::ProbeName, Phrase::ProbeSwap];
const ANSWER_CHARS: usize = 300;

impl Gateway {
    pub(super) async fn test_identity(&self, setup: &Setup, turn: &Turn) -> Result<()> {
        let (config, request) = (&setup.config, &turn.request);
        let (language, asker) = (config.language, &request.requester);
        let title = language.say(Phrase::ProbeTitle);
        let thread = match self.directory.platform(request.place.address) {
            Some(platform) if !request.place.is_dm() => {
                platform.open_thread(&request.place, None, title).await
            }
            _ => None,
        };
        let place =
            Place { address: thread.unwrap_or(request.place.address), ..request.place.clone() };
        let (mut body, mut right, mut slips) =
            (Body::default().and(Span::Bold(title.into())), 0, 0);
        for question in QUESTIONS {
            let question = language.fill(question, &[asker.sender.name.as_str()]);
            let (mark, answer) = match self.probe(setup, &place, asker, &question).await? {
                Ok(probed) => {
                    let passed = passes(config, &probed);
                    right += usize::from(passed);
                    slips += probed.rejected.len();
                    (
                        if passed { "✅" } else { "❌" },
                        shorten(&probed.delivered, ANSWER_CHARS).into(),
                    )
                }
                Err(error) => {
                    tracing::error!(%error, "a probe got no answer");
                    ("❌", language.say(Phrase::ModelFailed).to_owned())
                }
            };
            body = body.and(Span::Text(format!("\n\n{mark} {question}\n→ {answer}")));
        }
        let [right, all, slips] = [right, QUESTIONS.len(), slips].map(|count| count.to_string());
        let verdict = language.fill(Phrase::ProbeVerdict, &[&right, &all, &slips]);
        self.store.write(|db| {
            let head = thread.map_or(turn.reply(), |thread| NewPost::notice(thread, None));
            db.post(head, &body.and(Span::Text(format!("\n\n{verdict}"))))?;
            if thread.is_some() {
                db.post(turn.reply(), &Body::text(format!("{title}: {verdict}")))?;
            }
            db.end_turn(turn.id)
        })
    }
}

/// The model must give the right name by itself; the guard's repair earns it nothing.
fn passes(config: &Config, probed: &Probed) -> bool {
    let answer = fold(&probed.delivered);
    probed.rejected.is_empty() && config.persona.names().any(|name| answer.contains(&fold(name)))
}
