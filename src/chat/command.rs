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

            /// The names of its arguments, each with whether it is required. They reach the core as one text.
            pub fn arguments(self) -> &'static [(&'static str, bool)] {
                match self { $(Self::$variant => &$argument,)* }
            }
        }
    };
}

commands! {
    Help "help" [];
    New "new" [];
    Stop "stop" [];
    Whoami "whoami" [];
    Approve "approve" [("id", true)];
    Deny "deny" [("id", true), ("reason", false)];
    Pending "pending" [];
    Run "run" [("call", true)];
    Solo "solo" [("text", true)];
    Catchup "catchup" [("duration", false)];
    Identity "identity" [];
    Context "context" [];
    Memory "memory" [("action", false)];
    Reminders "reminders" [("action", false)];
    Save "save" [("text", false)];
    Saved "saved" [("action", false)];
    Report "report" [("reason", false)];
    Undo "undo" [("id", false)];
    Why "why" [("message", false)];
    Forget "forget" [];
    Status "status" [];
    Grants "grants" [];
    Revoke "revoke" [("id", true)];
    Settings "settings" [("key", false), ("value", false)];
    Usage "usage" [("by", false)];
    Pause "pause" [];
    Resume "resume" [];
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
