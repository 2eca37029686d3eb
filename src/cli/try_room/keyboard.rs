//! Lines from standard input.

use std::io::{self, BufRead};

use tokio::sync::mpsc::{Receiver, channel};

/// Each line, trimmed. A read cannot be cancelled, so it has a thread that no exit waits for.
pub fn lines() -> Receiver<io::Result<String>> {
    let (sender, lines) = channel(1);
    std::thread::spawn(move || {
        for line in io::stdin().lock().split(b'\n') {
            if sender.blocking_send(line.and_then(decode)).is_err() {
                break;
            }
        }
    });
    lines
}

fn decode(line: Vec<u8>) -> io::Result<String> {
    match String::from_utf8(line) {
        Ok(text) if !text.contains('\0') => Ok(text.trim_start_matches('\u{FEFF}').trim().into()),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
