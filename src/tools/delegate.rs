//! `delegate`: a subtask for a helper, of which only the result comes back.

use std::sync::{Arc, Weak};

use dashmap::DashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::{BuiltIn, Output, Tool, ToolContext, ToolError};
use crate::chat::{Address, Untrusted};
use crate::domain::{Call, Effect, Effects};

const AT_ONCE: usize = 3;

/// The tool.
pub fn delegate_tool() -> Arc<dyn Tool> {
    Delegate::default().into_tool()
}

#[derive(Default)]
struct Delegate {
    /// For each session that has a delegate at work.
    slots: DashMap<Address, Weak<Semaphore>>,
}

impl Delegate {
    fn slots_of(&self, session: Address) -> Arc<Semaphore> {
        self.slots.retain(|_, slots| slots.strong_count() > 0);
        let mut entry = self.slots.entry(session).or_default();
        let slots = entry.upgrade().unwrap_or_else(|| Arc::new(Semaphore::new(AT_ONCE)));
        *entry = Arc::downgrade(&slots);
        slots
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Subtask {
    /// With all that is needed to do it
    #[schemars(length(min = 1))]
    task: String,
}

impl BuiltIn for Delegate {
    type Arguments = Subtask;
    const NAME: &str = "delegate";
    const EFFECTS: Effects = Effects::of(&[Effect::Delegates]);

    fn description(&self) -> String {
        "Hand a subtask to a helper that sees nothing of this chat, and get only its \
         result. Several calls at once run side by side."
            .into()
    }

    async fn run(
        &self,
        arguments: Subtask,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let slots = self.slots_of(call.address());
        let _slot = slots.acquire().await;
        context.subtasks.run(call, Untrusted::new(arguments.task)).await
    }
}
