//! The short texts of `/help` and the platforms' menus.
//!
//! Discord's menu needs them in every language at each start. So they are read straight from the
//! last lines of a file, and a language that no chat uses is never parsed.

use super::Language;
use crate::chat::CommandName;

impl Language {
    /// One line on what `command` does.
    pub fn command_summary(self, command: CommandName) -> &'static str {
        self.label("command-", command.as_str())
    }

    /// What to call one of `CommandName::arguments`.
    pub fn argument_name(self, argument: &'static str) -> &'static str {
        self.label("argument-", argument)
    }

    /// The entry in a message's menu that reports it.
    pub fn report_entry(self) -> &'static str {
        self.label("menu-", "report")
    }

    fn label(self, kind: &str, name: &'static str) -> &'static str {
        let written = |language: Self| {
            let mut lines = language.source().lines().rev();
            lines.find_map(|it| it.strip_prefix(kind)?.strip_prefix(name)?.strip_prefix(" = "))
        };
        written(self).or_else(|| written(Self::English)).unwrap_or(name)
    }
}
