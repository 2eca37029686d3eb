//! The process under measurement, and what `/proc` says of it.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::peers::{ADMIN, Peers};

const CONSOLE_TOKEN: &str = "for-the-benchmark";
const MIB: f64 = 1024.0 * 1024.0;

pub struct Gateway {
    /// From the start of the process to its first poll.
    pub start: Duration,
    child: Child,
    proc: PathBuf,
    folder: PathBuf,
}

impl Gateway {
    /// `extra` is more of the config, in dotted keys.
    pub async fn start(peers: &Peers, folder: &Path, extra: &str) -> Result<Self> {
        let url = &peers.url;
        let file = folder.join("doorkeep.toml");
        let config = format!(
            "persona.name = 'Juniper'\nmodel.url = '{url}'\nmodel.name = 'fake'\n\
             telegram = {{ api_url = '{url}', chats = 'any', pace = false }}\n\
             roles.admin = ['telegram:{ADMIN}']\n\
             limits.messages_per_minute = 0\nlimits.tokens_per_day = 0\n{extra}"
        );
        fs::write(&file, config)?;
        let binary = std::env::var_os("DOORKEEP");
        let mut command = Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_doorkeep").into()));
        command.args(["run", "--config"]).arg(file).stdin(Stdio::null()).kill_on_drop(true);
        command.env("TELEGRAM_BOT_TOKEN", "9:bench").env("RUST_LOG", "warn");
        command.env("DOORKEEP_CONSOLE_TOKEN", CONSOLE_TOKEN);
        let mut polls = peers.polls.subscribe();
        let began = Instant::now();
        let mut child = command.spawn()?;
        let proc = format!("/proc/{}", child.id().context("it has ended")?).into();
        tokio::select! {
            polled = polls.changed() => polled?,
            status = child.wait() => bail!("the gateway ended: {}", status?),
        }
        Ok(Self { start: began.elapsed(), child, proc, folder: folder.to_owned() })
    }

    pub async fn kill(mut self) -> Result<()> {
        Ok(self.child.kill().await?)
    }

    /// Of all its threads that are still alive. Only those that look up names and files ever end.
    pub fn cpu(&self) -> Result<Duration> {
        let mut total = Duration::ZERO;
        for thread in fs::read_dir(self.proc.join("task"))? {
            let Ok(stat) = fs::read_to_string(thread?.path().join("schedstat")) else { continue };
            total += Duration::from_nanos(stat.split(' ').next().unwrap_or_default().parse()?);
        }
        Ok(total)
    }

    pub fn memory_mib(&self) -> Result<f64> {
        self.status_mib("VmRSS:")
    }

    /// Leaves out the pages of the binary, which the system drops and loads as it likes.
    pub fn heap_mib(&self) -> Result<f64> {
        self.status_mib("RssAnon:")
    }

    pub fn handles(&self) -> Result<usize> {
        Ok(fs::read_dir(self.proc.join("fd"))?.count())
    }

    pub fn journal_mib(&self) -> Result<f64> {
        Ok(fs::metadata(self.folder.join("data/doorkeep.db-wal"))?.len() as f64 / MIB)
    }

    fn status_mib(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(self.proc.join("status"))?;
        let line = status.lines().find_map(|line| line.strip_prefix(field));
        let kib: f64 = line.context("it has ended")?.trim_end_matches("kB").trim().parse()?;
        Ok(kib * 1024.0 / MIB)
    }
}

/// The whole response to a request for `path` on the console.
pub async fn console_page(console: SocketAddr, path: &str) -> Result<String> {
    let mut socket = tokio::net::TcpStream::connect(console).await?;
    let request = format!(
        "GET {path} HTTP/1.0\r\nHost: {console}\r\nAuthorization: Bearer {CONSOLE_TOKEN}\r\n\r\n"
    );
    socket.write_all(request.as_bytes()).await?;
    let mut response = String::new();
    socket.read_to_string(&mut response).await?;
    anyhow::ensure!(response.starts_with("HTTP/1.0 200"), "{path}: {response}");
    Ok(response)
}
