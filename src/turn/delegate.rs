//! The tool `delegate`: a subtask in a transcript of its own, of which only the result comes back.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::Semaphore;

use super::Gateway;
use super::conversation::{Conversation, Ending};
use crate::chat::{Address, Untrusted};
use crate::context::{Author, Entry, ToolSpec};
use crate::gate::Permit;
use crate::json::Fields;
use crate::store::{
    Capacity, Db, Request, Result, StoreError, StoredCall, TranscriptId, Turn, Work,
};
use crate::tools::{Output, Retry, Tool, ToolError};

pub(super) const NAME: &str = "delegate";
const AT_ONCE: usize = 3;
const BRIEFING: &str = "this is a subtask. Nobody reads along and nobody can answer a question. \
    Do it, and reply with only its result:";

pub(super) struct Delegate {
    spec: Arc<ToolSpec>,
    /// Empty where tools are only listed.
    gateway: Arc<OnceLock<Weak<Gateway>>>,
    /// For each session that has a delegate at work.
    slots: Mutex<HashMap<Address, Weak<Semaphore>>>,
}

impl Delegate {
    pub fn new(gateway: Arc<OnceLock<Weak<Gateway>>>) -> Self {
        let spec = ToolSpec {
            name: NAME.into(),
            description:
                "Hand a subtask to a helper that sees nothing of this chat, and get only its \
                          result. Several calls at once run side by side."
                    .into(),
            schema: json!({
                "type": "object",
                "properties": {"task": {"type": "string", "minLength": 1, "description": "With all that is needed to do it"}},
                "required": ["task"],
                "additionalProperties": false,
            }),
        };
        Self { spec: Arc::new(spec), gateway, slots: Mutex::default() }
    }

    fn slots_of(&self, session: Address) -> Arc<Semaphore> {
        let mut all = self.slots.lock();
        all.retain(|_, slots| slots.strong_count() > 0);
        let slots = all
            .get(&session)
            .and_then(Weak::upgrade)
            .unwrap_or_else(|| Arc::new(Semaphore::new(AT_ONCE)));
        all.insert(session, Arc::downgrade(&slots));
        slots
    }
}

#[async_trait]
impl Tool for Delegate {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let gateway = self.gateway.get().and_then(Weak::upgrade);
        let gateway = gateway
            .ok_or_else(|| ToolError::new("start", "no gateway is running", "do it yourself"))?;
        let (setup, call) = (gateway.setup(), permit.call());
        let slots = self.slots_of(call.place.address);
        let _slot = slots.acquire().await;
        let turn = gateway.store.write(|db| {
            let opener = Author::from(&call.requester.sender);
            let transcript = db.side_transcript(&call.place, &opener, &setup.config.persona)?;
            brief(db, call, transcript)
        })?;
        let worked = async {
            let ending = Conversation::new(&gateway, &setup, &turn)?.run(|_, _| Ok(())).await?;
            Result::Ok((ending, gateway.store.read(|db| db.voices(turn.transcript))?))
        };
        // Some of its own calls may have run.
        let (ending, voices) = worked
            .await
            .map_err(|error: StoreError| ToolError::from(error).retry(Retry::OutcomeUnknown))?;
        Ok(Output { voices, ..Output::own(result(ending)?) })
    }
}

/// The turn keeps its parent's id, so that whatever interrupts the parent also closes its calls.
fn brief(db: &Db<'_>, call: &StoredCall, transcript: TranscriptId) -> Result<Turn> {
    let task = call.arguments.text("task").map(Untrusted::new);
    let entry = Entry::Note { text: BRIEFING.into(), detail: task };
    db.append((transcript, call.turn), None, &entry, &call.voices)?;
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
