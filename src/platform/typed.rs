//! A command typed as an ordinary message.

use crate::chat::{Command, CommandName, Incoming, Untrusted};

/// What a message turns out to be.
pub enum Heard {
    Message(Incoming),
    Command(Command),
}

/// `/name@bot argument`. The name need not be one of ours.
#[derive(Debug, PartialEq)]
pub struct Typed<'a> {
    pub name: &'a str,
    pub bot: Option<&'a str>,
    pub argument: &'a str,
}

impl<'a> Typed<'a> {
    /// Splits `/name@bot argument` into its parts. `None` if `text` is not a command.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim().strip_prefix('/')?;
        let (head, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (name, bot) = head.split_once('@').map_or((head, None), |(a, b)| (a, Some(b)));
        let is_word = |it: &str| !it.is_empty() && it.chars().all(is_word_char);
        let typed = Self { name, bot, argument: argument.trim_start() };
        (is_word(name) && bot.is_none_or(is_word)).then_some(typed)
    }

    /// The command `name`, as typed in `message`.
    pub fn command(&self, name: CommandName, message: &Incoming) -> Heard {
        Heard::Command(Command {
            name,
            argument: Untrusted::new(self.argument),
            place: message.place.clone(),
            sender: message.sender.clone(),
            message: Some(message.id),
            // No other command reads it, and a command may be stored while it waits.
            quote: message.quote.clone().filter(|_| {
                matches!(name, CommandName::Save | CommandName::Report | CommandName::Why)
            }),
            sent_at: message.sent_at,
        })
    }
}

/// What commands and usernames are made of.
pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
