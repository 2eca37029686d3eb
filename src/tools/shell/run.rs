//! Runs a sandboxed command under the caps on time and output.

use std::io;
use std::process::ExitStatus;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};

use crate::config::ShellConfig;
use crate::i18n::plain_io_cause;
use crate::tools::{Output, Retry, ToolError};

/// Output past the cap is thrown away, so that a chatty command can finish, but not without end.
const DISCARDED_BYTES: u64 = 16 << 20;
const COMPLAINT_BYTES: u64 = 1024;

#[derive(Default)]
struct Printed {
    kept: Vec<u8>,
    discarded: u64,
}

impl Printed {
    async fn read(&mut self, mut pipe: impl AsyncRead + Unpin, cap: u64) -> io::Result<()> {
        (&mut pipe).take(cap).read_to_end(&mut self.kept).await?;
        let mut rest = pipe.take(DISCARDED_BYTES);
        let mut chunk = vec![0; 64 * 1024];
        while let count @ 1.. = rest.read(&mut chunk).await? {
            self.discarded += count as u64;
        }
        Ok(())
    }

    fn under(&self, heading: &str) -> String {
        let text = String::from_utf8_lossy(&self.kept).replace('\0', "\u{FFFD}");
        if self.discarded == 0 {
            return format!("{heading}\n{text}");
        }
        // The cut may have split a character.
        let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
        format!("{heading}\n{text}\n[cut: these are the first {} bytes]", self.kept.len())
    }
}

/// Runs the command until it ends. Dropping the future kills bubblewrap, and with it every process
/// in the sandbox.
pub(super) async fn to_the_end(
    command: std::process::Command,
    limits: &ShellConfig,
) -> Result<Output, ToolError> {
    let mut child = Command::from(command).kill_on_drop(true).spawn().map_err(|error| {
        ToolError::of_machine("start", error, "the operator must check the sandbox")
            .retry(Retry::MayHelp)
    })?;
    let mut printed = Printed::default();
    let cap = u64::from(limits.output_kib.get()) << 10;
    let ended = tokio::time::timeout(limits.timeout, watch(&mut child, &mut printed, cap)).await;
    let (cause, hint) = match ended {
        Ok(Ok(Ended::Exited(status))) => {
            return Ok(Output::new(printed.under(&status.to_string()), true));
        }
        Ok(Ok(Ended::Flooded)) => ("stopped for printing too much".into(), "make it print less"),
        Ok(Ok(Ended::Complained(words))) => {
            return Err(ToolError::of_machine("run", words, "the operator must check the sandbox"));
        }
        Ok(Err(error)) => (plain_io_cause(&error), "look at what it did before trying again"),
        Err(_) => (format!("timed out after {:?}", limits.timeout), "do less in one command"),
    };
    Err(ToolError { outside: true, ..ToolError::new("run", printed.under(&cause), hint) })
}

enum Ended {
    Exited(ExitStatus),
    Flooded,
    /// Bubblewrap itself failed, with these words.
    Complained(String),
}

async fn watch(child: &mut Child, printed: &mut Printed, cap: u64) -> io::Result<Ended> {
    let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let errors = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
    printed.read(output, cap).await?;
    if printed.discarded >= DISCARDED_BYTES {
        return Ok(Ended::Flooded);
    }
    let status = child.wait().await?;
    let mut complaint = Vec::new();
    errors.take(COMPLAINT_BYTES).read_to_end(&mut complaint).await?;
    if status.success() || complaint.is_empty() {
        return Ok(Ended::Exited(status));
    }
    Ok(Ended::Complained(String::from_utf8_lossy(&complaint).trim().to_owned()))
}
