//! A subtask in a transcript of its own, of which only the result comes back.

use async_trait::async_trait;

use super::ending::Ending;
use super::parts::Agent;
use crate::chat::Untrusted;
use crate::context::{Author, Entry};
use crate::domain::{Call, Capacity, Request, TranscriptId, Turn, Work};
use crate::store::{Db, Result, Speakers, StoreError};
use crate::tools::{Output, OutputKind, Retry, Subtasks, ToolError};

const BRIEFING: &str = "this is a subtask. Nobody reads along and nobody can answer a question. \
    Do it, and reply with only its result:";

#[async_trait]
impl Subtasks for Agent {
    async fn run(&self, call: &Call, task: Untrusted) -> Result<Output, ToolError> {
        let services = self.services.get();
        let persona = services.config.at(call.address()).persona;
        let turn = self.store.write(|db| {
            let opener = Author::from(&call.requester.sender);
            let transcript = db.transcripts().begin_side(&call.place, &opener, persona)?;
            brief(db, call, task, transcript)
        })?;
        // Some of its own calls may have run.
        let unknown = |error: StoreError| ToolError::from(error).retry(Retry::OutcomeUnknown);
        let ending = self.run_turn(&services, &turn, None, |_, _| Ok(())).await.map_err(unknown)?;
        let voices = self.store.read(|db| db.voices().of(turn.transcript)).map_err(unknown)?;
        Ok(Output { voices, kind: OutputKind::ModelsWords, ..Output::own(result(ending)?) })
    }
}

/// The turn keeps its parent's id, so that whatever interrupts the parent also closes its calls.
fn brief(db: &Db<'_>, call: &Call, task: Untrusted, transcript: TranscriptId) -> Result<Turn> {
    let entry = Entry::Note { text: BRIEFING.into(), detail: Some(task) };
    db.entries().append((transcript, call.turn), None, &entry, Speakers::Named(&call.voices))?;
    let request = Request {
        capacity: Capacity::Delegate { parent: call.transcript },
        ..Request::new(
            call.requester.clone(),
            call.place.clone(),
            call.message,
            Work::Answer(entry),
        )
    };
    Ok(Turn { id: call.turn, transcript, started: true, request })
}

fn result(ending: Ending) -> Result<String, ToolError> {
    let failed =
        |cause| Err(ToolError::new("delegate", cause, "do it yourself, or say that it failed"));
    match ending {
        Ending::Answered { reply, .. } if !reply.is_empty() => Ok(reply.as_str().to_owned()),
        Ending::Waiting => Ok("The helper stopped at a call that waits for approval on a card. \
                               You will be told that call's result."
            .into()),
        Ending::OutOfRounds { .. } => failed("the helper ran out of tool rounds"),
        Ending::OutOfTokens => failed("the requester's tokens for today are used up"),
        Ending::Answered { .. } | Ending::Failed(_) => {
            failed("the helper's model gave no answer").map_err(|error| error.retry(Retry::MayHelp))
        }
    }
}
