//! One question in a transcript of its own, with the answer handed back instead of posted.

use super::asking::Asking;
use super::{Gateway, Setup};
use crate::backend::ModelError;
use crate::chat::{Place, Untrusted};
use crate::context::{Author, Entry, Said};
use crate::policy::{Member, Voice};
use crate::store::{Request, Result, TurnId, Work};

pub struct Probed {
    /// What a chat would have been shown.
    pub delivered: String,
    /// The drafts before it that the guard turned down.
    pub rejected: Vec<String>,
    /// No draft passed, so the gateway put the introduction in.
    pub repaired: bool,
}

impl Gateway {
    /// The prompt and the checks are those of a turn. A tool that the model calls is not run.
    pub async fn probe(
        &self,
        setup: &Setup,
        place: &Place,
        asker: &Member,
        question: &str,
    ) -> Result<Result<Probed, ModelError>> {
        let author = Author::from(&asker.sender);
        let entry = Entry::Said(Said::addressed(author.clone(), Untrusted::new(question)));
        let voices = vec![Voice::from(asker)];
        let _slot = setup.slots.running.acquire().await;
        let transcript = self.store.write(|db| {
            let transcript = db.side_transcript(place, &author, &setup.config.persona)?;
            db.append((transcript, TurnId::NONE), None, &entry, &voices).map(|_| transcript)
        })?;
        let request = Request::new(asker.clone(), place.clone(), None, Work::Answer(entry));
        let mut asking = Asking::new(self, setup, transcript, &request)?;
        let answer = asking.answer(None).await?;
        asking.settle(|_| Ok(())).await;
        Ok(answer.map(|answer| Probed {
            delivered: answer.reply.as_str().to_owned(),
            rejected: answer.rejected,
            repaired: answer.repaired,
        }))
    }
}
