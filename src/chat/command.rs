//! The chat commands, which each platform registers in its own way.

use serde::{Deserialize, Serialize};

macro_rules! commands {
    ($($variant:ident $name:literal $argument:expr;)*) => {
        /// Which chat command was given.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum CommandName {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl CommandName {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name as people type it, without the slash.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The name of its one free-text argument, and whether that is required.
            pub fn argument(self) -> Option<(&'static str, bool)> {
                match self { $(Self::$variant => $argument,)* }
            }
        }
    };
}

commands! {
    Help "help" None;
    New "new" None;
    Stop "stop" None;
    Whoami "whoami" None;
    Approve "approve" Some(("id", true));
    Deny "deny" Some(("id", true));
    Pending "pending" None;
    Run "run" Some(("call", true));
    Solo "solo" Some(("text", true));
    Identity "identity" None;
    Context "context" None;
    Memory "memory" Some(("action", false));
    Forget "forget" None;
    Status "status" None;
    Grants "grants" None;
    Revoke "revoke" Some(("id", true));
    Pause "pause" None;
    Resume "resume" None;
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
