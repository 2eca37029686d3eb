//! One question in a transcript of its own, with the answer handed back instead of posted.

use super::answerer::Answerer;
use super::parts::Agent;
use super::scope::Scope;
use crate::chat::{Place, Untrusted};
use crate::context::{Author, Entry, Said};
use crate::domain::{Request, Turn, TurnId, Work};
use crate::policy::{Member, Voice};
use crate::services::{AskError, Services};
use crate::store::{Result, Speakers};

/// What came of one question.
pub struct Probed {
    /// What a chat would have been shown.
    pub delivered: String,
    /// The attempts before it that the guard turned down.
    pub rejected: Vec<String>,
    /// No attempt passed, so the gateway put the introduction in.
    pub repaired: bool,
}

impl Agent {
    /// Asks `question` as `asker`. The prompt and the checks are those of a turn. A tool that the model calls is not run.
    pub async fn probe(
        &self,
        services: &Services,
        place: &Place,
        asker: &Member,
        question: &str,
    ) -> Result<Probed, AskError> {
        let author = Author::from(&asker.sender);
        let entry = Entry::Said(Said::addressed(author.clone(), Untrusted::new(question)));
        let voices = vec![Voice::from(asker)];
        let persona = services.config.at(place.address).persona;
        let transcript = self.store.write(|db| {
            let transcript = db.transcripts().begin_side(place, &author, persona)?;
            db.entries()
                .append((transcript, TurnId::NONE), None, &entry, Speakers::Named(&voices))
                .map(|_| transcript)
        })?;
        let request = Request::new(asker.clone(), place.clone(), None, Work::Answer(entry));
        let turn = Turn { id: TurnId::NONE, transcript, started: true, request };
        let scope = Scope::new(self, services, &turn)?;
        let mut answerer = Answerer::new(&scope);
        let answer = answerer.answer(None).await;
        answerer.meter.settle(|_| Ok(())).await?;
        answer.map(|answer| Probed {
            delivered: answer.reply.as_str().to_owned(),
            rejected: answer.rejected,
            repaired: answer.repaired,
        })
    }
}
