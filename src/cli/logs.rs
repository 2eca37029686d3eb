//! The log: on standard error, filtered by `RUST_LOG`, and with no secret in it.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use parking_lot::{Mutex, RwLock};
use tracing::{Level, Metadata};
use tracing_subscriber::filter::{ParseError, Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::net;
use crate::policy::Masker;

/// These log whole payloads, with secrets that no masker knows, such as an interaction's token.
const SILENCED: [&str; 2] = ["serenity", "rmcp"];

static MASKER: LazyLock<RwLock<Masker>> = LazyLock::new(RwLock::default);

/// Adds the secrets of `masker` to those that the log hides. The secrets of an earlier config stay
/// masked, since work under it may still be in progress.
pub fn mask_too(masker: &Masker) {
    MASKER.write().learn_from(masker);
}

/// Starts the log. `usual` is the level for whatever `RUST_LOG` does not name.
pub fn start(masker: &Masker, usual: Level) {
    let asked = std::env::var("RUST_LOG").unwrap_or_default();
    let (targets, mistake) = match targets(&asked, usual) {
        Ok(targets) => (targets, None),
        Err(mistake) => (Targets::new().with_default(usual), Some(mistake)),
    };
    let colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    mask_too(masker);
    // A child inherits the proxies, and what it prints can reach the log.
    mask_too(&Masker::new(&net::proxy_passwords()));
    let lines = tracing_subscriber::fmt::layer().with_ansi(colour).with_writer(|| MaskedStderr);
    tracing_subscriber::registry().with(lines).with(targets).with(filter_fn(may_log)).init();
    if let Some(mistake) = mistake {
        tracing::warn!("RUST_LOG is ignored ({mistake}); write a level, such as RUST_LOG=debug");
    }
}

fn targets(asked: &str, usual: Level) -> Result<Targets, ParseError> {
    let usual = usual.as_str();
    // Of two directives for one target, the later stands.
    let directives = [usual].into_iter().chain(asked.split(',').map(str::trim));
    directives.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(",").parse()
}

/// Whether an event may be logged. In `Targets`, naming one of a silenced crate's modules would
/// win.
fn may_log(metadata: &Metadata<'_>) -> bool {
    metadata.target().split("::").next().is_none_or(|name| !SILENCED.contains(&name))
}

static DIVERSION: Mutex<Option<Box<dyn Write + Send>>> = Mutex::new(None);

/// Sends the log to `writer`, or back to standard error, so that it does not garble a line being typed.
pub fn divert(writer: Option<Box<dyn Write + Send>>) {
    *DIVERSION.lock() = writer;
}

struct MaskedStderr;

impl Write for MaskedStderr {
    /// Each event arrives in one piece, so no secret spans two writes.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let masked = MASKER.read().mask(&String::from_utf8_lossy(event)).into_owned();
        // A log that nobody reads any more is no reason to stop.
        let _ = match DIVERSION.lock().as_mut() {
            Some(writer) => writer.write_all(masked.as_bytes()),
            None => io::stderr().write_all(masked.as_bytes()),
        };
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_named_keeps_the_usual_level() {
        let logs = |asked, target, level| {
            targets(asked, Level::INFO).unwrap().would_enable(target, &level)
        };
        assert!(logs("", "doorkeep", Level::INFO) && !logs("", "doorkeep", Level::DEBUG));
        assert!(!logs("WARN", "doorkeep", Level::INFO));
        assert!(logs("h2=off, doorkeep::turn=debug", "doorkeep::turn", Level::DEBUG));
        assert!(logs("h2=off, doorkeep::turn=debug", "doorkeep::gate", Level::INFO));
    }
}
