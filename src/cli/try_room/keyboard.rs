//! Lines from standard input.

use std::io::{self, BufRead};

use tokio::sync::mpsc::{Receiver, channel};

const QUIT: &str = "/quit";

/// Each line before any `/quit`, trimmed. A read cannot be cancelled, so it has a thread that no exit waits for.
pub fn lines() -> Receiver<io::Result<String>> {
    let (sender, lines) = channel(1);
    std::thread::spawn(move || {
        for line in io::stdin().lock().split(b'\n') {
            let line = line.and_then(decode);
            if line.as_deref().is_ok_and(is_quit) || sender.blocking_send(line).is_err() {
                break;
            }
        }
    });
    lines
}

/// Whether `line` asks to leave the room.
pub fn is_quit(line: &str) -> bool {
    line.eq_ignore_ascii_case(QUIT)
}

fn decode(line: Vec<u8>) -> io::Result<String> {
    match String::from_utf8(line) {
        Ok(text) if !text.contains('\0') => Ok(text.trim_start_matches('\u{FEFF}').trim().into()),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
