//! The chat commands, which each platform registers in its own way.

use serde::{Deserialize, Serialize};

macro_rules! commands {
    ($($variant:ident $name:literal $argument:expr, $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum CommandName {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl CommandName {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The name of its one free-text argument, and whether that is required.
            pub fn argument(self) -> Option<(&'static str, bool)> {
                match self { $(Self::$variant => $argument,)* }
            }

            /// One line for the platform's menu.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }
    };
}

commands! {
    Help "help" None, "List the commands";
    New "new" None, "Start a clean conversation";
    Stop "stop" None, "Stop the answer in progress";
    Whoami "whoami" None, "Show your id and roles";
    Approve "approve" Some(("id", true)), "Approve a waiting call";
    Deny "deny" Some(("id", true)), "Deny a waiting call";
    Pending "pending" None, "List the calls that wait for approval";
    Run "run" Some(("call", true)), "Ask for a tool directly: TOOL key=value";
    Solo "solo" Some(("text", true)), "Ask without the conversation, so that only your words count";
    Identity "identity" None, "Test that the agent keeps its name, in a fresh thread";
    Context "context" None, "Show the size of what the model is sent";
    Memory "memory" Some(("action", false)), "Show the agent's notes here, or with delete N remove one";
    Forget "forget" None, "Erase your messages and memories, in every chat";
    Status "status" None, "Show the model, the queue and your tokens";
    Grants "grants" None, "List what is allowed for an hour";
    Revoke "revoke" Some(("id", true)), "End such an allowance";
    Pause "pause" None, "Stop all tools, everywhere";
    Resume "resume" None, "Let tools run again";
}

impl CommandName {
    /// Whether it erases something for good, so that no single tap should give it.
    pub fn is_irreversible(self) -> bool {
        self == Self::Forget
    }

    /// `name` is without its slash, in any case.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|command| command.as_str().eq_ignore_ascii_case(name))
    }
}
