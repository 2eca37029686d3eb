//! Line editing and history, for a person at a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor, ExternalPrinter};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use super::keyboard::is_quit;
use crate::chat::Name;
use crate::cli::logs;

/// How long an exit waits for the last lines to be printed.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Reads one line each time that it is asked to. Dropping it restores the terminal.
pub struct Editor {
    prompts: mpsc::Sender<String>,
    /// An empty text ends the printing.
    output: mpsc::Sender<String>,
    /// Closed once the printing has ended.
    printed: mpsc::Receiver<()>,
    #[cfg(unix)]
    settings: rustix::termios::Termios,
}

impl Editor {
    /// The editor and its lines, as `keyboard::lines` gives them. Ctrl-C is an `Interrupted` error.
    /// Starts the editor. `None` unless both the input and the output are a terminal that can be
    /// drawn on.
    pub fn start() -> Option<(Self, Receiver<io::Result<String>>)> {
        #[cfg(unix)]
        let settings = rustix::termios::tcgetattr(io::stdin()).ok()?;
        let config = Config::builder().auto_add_history(true).build();
        let mut editor = DefaultEditor::with_config(config).ok()?;
        let mut printer = editor.create_external_printer().ok()?;
        let (prompts, asked) = mpsc::channel();
        let (output, texts) = mpsc::channel::<String>();
        let (printing, printed) = mpsc::channel();
        let (sender, lines) = channel(1);
        // Neither can be cancelled, so each has a thread that no exit waits for.
        std::thread::spawn(move || read(&mut editor, &asked, &sender));
        std::thread::spawn(move || {
            let _printing = printing;
            texts
                .iter()
                .take_while(|text| !text.is_empty())
                .try_for_each(|text| printer.print(text))
        });
        let editor = Self {
            prompts,
            output,
            printed,
            #[cfg(unix)]
            settings,
        };
        if io::stderr().is_terminal() {
            logs::divert(Some(Box::new(editor.output())));
        }
        Some((editor, lines))
    }

    /// Asks for the next line, from `speaker`.
    pub fn prompt(&self, speaker: &Name) {
        // Once the input has ended there is nobody to ask.
        let _ = self.prompts.send(format!("{}> ", speaker.as_str()));
    }

    /// A writer whose lines appear above the one that is being typed.
    pub fn output(&self) -> Above {
        Above { unfinished: Vec::new(), editor: self.output.clone() }
    }
}

impl Drop for Editor {
    /// A signal may end the room in the middle of a line, while the terminal is raw.
    fn drop(&mut self) {
        logs::divert(None);
        if self.output.send(String::new()).is_ok() {
            let _ = self.printed.recv_timeout(LAST_WORDS);
        }
        #[cfg(unix)]
        {
            use rustix::termios::{OptionalActions, tcsetattr};
            const END_BRACKETED_PASTE: &str = "\u{1B}[?2004l";
            // A terminal that has gone needs no restoring.
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.settings);
            let _ = write!(io::stdout(), "{END_BRACKETED_PASTE}").and(io::stdout().flush());
        }
    }
}

fn read(
    editor: &mut DefaultEditor,
    prompts: &mpsc::Receiver<String>,
    lines: &Sender<io::Result<String>>,
) {
    for prompt in prompts {
        let line = match editor.readline(&prompt) {
            Ok(line) if is_quit(line.trim()) => return,
            Ok(line) => Ok(line.trim().to_owned()),
            Err(ReadlineError::Eof) => return,
            Err(ReadlineError::Interrupted) => Err(io::ErrorKind::Interrupted.into()),
            Err(ReadlineError::Io(error)) => Err(error),
            Err(other) => Err(io::Error::other(other)),
        };
        if lines.blocking_send(line).is_err() {
            return;
        }
    }
}

/// A writer for the lines above the editor. Holds text back until its line is whole, since the
/// editor redraws the last line of the screen.
pub struct Above {
    unfinished: Vec<u8>,
    editor: mpsc::Sender<String>,
}

impl Write for Above {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unfinished.extend(bytes);
        if let Some(end) = self.unfinished.iter().rposition(|byte| *byte == b'\n') {
            let lines: Vec<_> = self.unfinished.drain(..=end).collect();
            let lines = String::from_utf8_lossy(&lines).into_owned();
            self.editor.send(lines).map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_reach_the_editor() {
        let (editor, printed) = mpsc::channel();
        let mut above = Above { unfinished: Vec::new(), editor };
        for piece in ["Bot: One", " more.\n  Two", ".\n", "Three"] {
            above.write_all(piece.as_bytes()).unwrap();
        }
        assert_eq!(printed.try_iter().collect::<Vec<_>>(), ["Bot: One more.\n", "  Two.\n"]);
    }
}
