//! A server that is a child process, and speaks on its standard input and output.

use std::io;
use std::path::Path;
use std::pin::Pin;
use std::process::Stdio;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::RoleClient;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{
    AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream,
};
use tokio::process::ChildStdin;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::endpoint::{Endpoint, MESSAGE_BYTES};
use super::fault::Fault;
use crate::child::{self, Group};
use crate::i18n::plain_io_cause;

/// How much of a line is read before deciding what it is.
const PIECE_BYTES: usize = 16 * 1024;
/// How long a server has to exit by itself, once its input is closed.
const EXIT_GRACE: Duration = Duration::from_secs(1);
const EXIT_POLL: Duration = Duration::from_millis(10);

/// The pipes to a child, as the library takes them.
pub type Pipes = AsyncRwTransport<RoleClient, DuplexStream, Input>;

/// Starts the server. Dropping the guard ends it, with all that it has started.
pub fn spawn(endpoint: &Arc<Endpoint>) -> Result<(Pipes, DropGuard), Fault> {
    let Some((program, arguments)) = endpoint.config.command.split_first() else {
        return Err(Fault::Services("it has neither a `command` nor a `url`".into()));
    };
    let failed = |error: io::Error| Fault::CannotStart {
        program: program.clone(),
        cause: plain_io_cause(&error),
    };
    let folder = std::path::absolute(Path::new(".").join(&endpoint.folder)).map_err(failed)?;
    let mut command = child::command(program, arguments, &folder);
    command.envs(&endpoint.config.env);
    for variable in &endpoint.config.secret_env {
        command.env(variable, endpoint.secret(variable)?);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = Group::spawn(&mut command).map_err(failed)?;

    let (messages, sink) = tokio::io::duplex(PIECE_BYTES);
    if let Some(stdout) = group.stdout.take() {
        tokio::spawn(sort_lines(endpoint.clone(), stdout, Some(sink)));
    }
    if let Some(stderr) = group.stderr.take() {
        tokio::spawn(sort_lines(endpoint.clone(), stderr, None));
    }
    let input = Input(Arc::new(Mutex::new(group.stdin.take())));
    let stop = CancellationToken::new();
    let process = Process { group, input: input.clone(), had_grace: false };
    tokio::spawn(process.run_until(stop.clone()));
    let pipes = AsyncRwTransport::new(messages, input).with_max_line_length(MESSAGE_BYTES);
    Ok((pipes, stop.drop_guard()))
}

/// A running server. Its group ends with it, even if a child of its own still holds the pipes.
struct Process {
    group: Group,
    input: Input,
    had_grace: bool,
}

impl Process {
    async fn run_until(mut self, stop: CancellationToken) {
        stop.run_until_cancelled(self.group.wait()).await;
        self.input.close();
        // The group is killed however the wait ends.
        let _ = tokio::time::timeout(EXIT_GRACE, self.group.wait()).await;
        self.had_grace = true;
    }
}

impl Drop for Process {
    /// It waits only if its task is dropped as the gateway exits, when nothing is held up.
    fn drop(&mut self) {
        self.input.close();
        let deadline = Instant::now() + EXIT_GRACE;
        while !self.had_grace
            && matches!(self.group.try_wait(), Ok(None))
            && Instant::now() < deadline
        {
            std::thread::sleep(EXIT_POLL);
        }
    }
}

/// A child's standard input, shared so that it can be closed while the library still holds it.
#[derive(Clone)]
pub struct Input(Arc<Mutex<Option<ChildStdin>>>);

impl Input {
    fn close(&self) {
        self.0.lock().take();
    }
}

impl AsyncWrite for Input {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        match &mut *self.0.lock() {
            Some(stdin) => Pin::new(stdin).poll_write(cx, bytes),
            None => Poll::Ready(Err(io::ErrorKind::BrokenPipe.into())),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.0.lock().as_mut().map_or(Poll::Ready(Ok(())), |stdin| Pin::new(stdin).poll_flush(cx))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        self.close();
        Poll::Ready(Ok(()))
    }
}

/// Passes a child's messages on to `sink`, if there is one, and logs its other lines.
async fn sort_lines(
    endpoint: Arc<Endpoint>,
    output: impl AsyncRead + Unpin,
    mut sink: Option<DuplexStream>,
) -> io::Result<()> {
    let mut output = BufReader::new(output);
    let mut piece = Vec::new();
    let mut starts_line = true;
    let mut in_message = false;
    while (&mut output).take(PIECE_BYTES as u64).read_until(b'\n', &mut piece).await? > 0 {
        let ends_line = piece.ends_with(b"\n");
        if starts_line {
            let start = sink.as_ref().and_then(|_| message_start(&piece));
            in_message = start.is_some();
            let chatter: Vec<_> = piece.drain(..start.unwrap_or(piece.len())).collect();
            let chatter = String::from_utf8_lossy(chatter.trim_ascii_end());
            if !chatter.is_empty() {
                tracing::info!(server = endpoint.name, "{}", endpoint.redact(&chatter));
            }
        }
        if let Some(sink) = sink.as_mut().filter(|_| in_message) {
            sink.write_all(&piece).await?;
        }
        starts_line = ends_line;
        piece.clear();
    }
    Ok(())
}

/// Where a message begins in the first piece of a line. A banner may lack its line break, and a
/// log may be JSON too.
fn message_start(piece: &[u8]) -> Option<usize> {
    #[derive(serde::Deserialize)]
    struct Envelope {
        #[serde(rename = "jsonrpc")]
        _version: String,
    }
    let mut braces = (0..).zip(piece).filter(|(_, byte)| **byte == b'{').map(|(at, _)| at);
    if !piece.ends_with(b"\n") {
        return braces.next();
    }
    braces.take(8).find(|&at| serde_json::from_slice::<Envelope>(&piece[at..]).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_told_from_banners_and_logs() {
        let start = |line: &str| message_start(line.as_bytes());
        assert_eq!(start("{\"id\":1,\"jsonrpc\":\"2.0\",\"result\":{}}\r\n"), Some(0));
        assert_eq!(start("Up {ok}{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n"), Some(7));
        assert_eq!(start("{\"result\":{\"text\":\"the rest is in the next piece"), Some(0));
        assert_eq!(start("=== Shed 1.0 ===\n"), None);
        assert_eq!(start("{\"level\":30,\"got\":{\"jsonrpc\":\"2.0\"}}\n"), None);
    }
}
