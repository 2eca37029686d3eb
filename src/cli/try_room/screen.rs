//! Shows messages that change on a screen that can only be added to.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::chat::{Button, MessageId, Name, Part};

/// Before a message's later lines, so that none can pass for another speaker's.
const MARGIN: &str = "\n  ";

/// The room's output, with what it has shown of each message.
pub struct Screen<W> {
    out: W,
    bot: String,
    shown: BTreeMap<MessageId, Part>,
    cursor: Cursor,
}

/// What the unfinished last line holds.
#[derive(Clone, Copy, PartialEq)]
enum Cursor {
    Nothing,
    Prompt,
    Message(MessageId),
}

impl<W: Write> Screen<W> {
    /// A screen that writes to `out`, and calls the agent `bot`.
    pub fn new(out: W, bot: &str) -> Self {
        Self { out, bot: bot.to_owned(), shown: BTreeMap::new(), cursor: Cursor::Nothing }
    }

    /// Shows a new or edited message. A message that grows is continued in place. Of any other
    /// edit, the new lines are shown.
    pub fn show(&mut self, id: MessageId, part: Option<Part>) -> io::Result<()> {
        let before = self.shown.remove(&id).map(|it| it.text).unwrap_or_default();
        let Some(part) = part else { return Ok(()) };
        let text = match part.text.strip_prefix(&before) {
            Some(more) if self.cursor == Cursor::Message(id) => more.to_owned(),
            _ => {
                self.end_line()?;
                let is_new = |line: &&str| before.lines().all(|old| old != *line);
                let lines: Vec<_> = part.text.lines().filter(is_new).collect();
                format!("{}: {}", self.bot, lines.join("\n"))
            }
        };
        self.shown.insert(id, part);
        self.write(&text.replace('\n', MARGIN), Cursor::Message(id))
    }

    /// The buttons that are still there, oldest first.
    pub fn buttons(&self) -> impl DoubleEndedIterator<Item = &Button> {
        self.shown.values().flat_map(|part| &part.buttons)
    }

    /// The room's own words, which are nobody's message.
    pub fn note(&mut self, text: &str) -> io::Result<()> {
        self.end_line()?;
        self.write(&format!("{text}\n"), Cursor::Nothing)
    }

    /// Shows the prompt for a line from `speaker`.
    pub fn prompt(&mut self, speaker: &Name) -> io::Result<()> {
        self.end_line()?;
        self.write(&format!("{}> ", speaker.as_str()), Cursor::Prompt)
    }

    /// Shows a piped line as if it had been typed.
    pub fn echo(&mut self, speaker: &Name, line: &str) -> io::Result<()> {
        self.prompt(speaker)?;
        self.write(&format!("{line}\n"), Cursor::Nothing)
    }

    /// The terminal has shown a typed line, and its end.
    pub fn entered(&mut self) {
        self.cursor = Cursor::Nothing;
    }

    /// Ends the last line, if it is unfinished.
    pub fn end_line(&mut self) -> io::Result<()> {
        if self.cursor == Cursor::Nothing { Ok(()) } else { self.write("\n", Cursor::Nothing) }
    }

    fn write(&mut self, text: &str, cursor: Cursor) -> io::Result<()> {
        self.cursor = cursor;
        self.out.write_all(text.as_bytes())?;
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(versions: &[(i64, &str)], expected: &str) {
        let mut screen = Screen::new(Vec::new(), "Bot");
        for &(id, text) in versions {
            screen
                .show(MessageId(id.into()), Some(Part { text: text.into(), ..Part::default() }))
                .unwrap();
        }
        assert_eq!(String::from_utf8(screen.out).unwrap(), expected);
    }

    #[test]
    fn a_growing_reply_is_written_once() {
        check(&[(1, "One."), (1, "One. Two.\n\nThree.")], "Bot: One. Two.\n  \n  Three.");
    }

    #[test]
    fn any_other_edit_shows_its_new_lines() {
        let versions = [(1, "Tool\nWaiting"), (2, "Hello"), (1, "Tool\nApproved")];
        check(&versions, "Bot: Tool\n  Waiting\nBot: Hello\nBot: Approved");
    }
}
