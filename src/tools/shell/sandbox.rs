//! The bubblewrap command that confines a line, and whether it works on this host.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::mounts;
use crate::config::{Config, ShellConfig};

const WORKSPACE: &str = "/workspace";
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

const ISOLATION: [&str; 9] = [
    "--unshare-all",
    "--unshare-user",
    // In a user namespace of its own, a command could mount memory without limit.
    "--disable-userns",
    "--cap-drop",
    "ALL",
    "--die-with-parent",
    "--new-session",
    "--hostname",
    "sandbox",
];
const ENVIRONMENT: [(&str, &str); 3] =
    [("PATH", "/usr/local/bin:/usr/bin:/bin"), ("HOME", WORKSPACE), ("LANG", "C.UTF-8")];

/// Why commands cannot be confined on this host.
#[derive(Debug, thiserror::Error)]
pub enum NoSandbox {
    #[error("`bwrap` is not on the PATH; install bubblewrap 0.8 or later, which needs Linux")]
    Missing,
    #[error(
        "the sandbox does not start ({0}); it needs bubblewrap 0.8 or later, bash, and a kernel or \
         container that allows unprivileged user namespaces"
    )]
    Broken(String),
}

/// One that has been seen to work.
pub struct Sandbox {
    bwrap: PathBuf,
    private: Vec<PathBuf>,
    limits: ShellConfig,
}

impl Sandbox {
    /// Runs an empty command just as a real one would run. It blocks.
    pub fn probe(config: &Config) -> Result<Self, NoSandbox> {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let bwrap = std::env::split_paths(&folders)
            .map(|folder| folder.join("bwrap"))
            .find(|path| path.is_absolute() && path.is_file())
            .ok_or(NoSandbox::Missing)?;
        let sandbox = Self { bwrap, private: config.private_paths(), limits: config.shell.clone() };
        sandbox.rehearse().map_err(|error| NoSandbox::Broken(error.to_string()))?;
        Ok(sandbox)
    }

    fn rehearse(&self) -> io::Result<()> {
        let workspace = tempfile::tempdir()?;
        let mut child = self.command(workspace.path(), ":").spawn()?;
        let started = Instant::now();
        while child.try_wait()?.is_none() {
            if started.elapsed() > PROBE_TIMEOUT {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::ErrorKind::TimedOut.into());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let status = child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut said = String::new();
        if let Some(mut errors) = child.stderr {
            errors.read_to_string(&mut said)?;
        }
        Err(io::Error::other(said.lines().next().map_or(status.to_string(), str::to_owned)))
    }

    /// The limits that a command runs under.
    pub(super) fn limits(&self) -> &ShellConfig {
        &self.limits
    }

    /// All that `line` prints goes to standard output, so standard error is bubblewrap's own.
    pub(super) fn command(&self, workspace: &Path, line: &str) -> Command {
        let file_bytes = u64::from(self.limits.file_mib.get()) << 20;
        let mut command = Command::new(&self.bwrap);
        // Cleared here and not by `--clearenv`, or `/proc/1/environ` would still hold ours.
        command.env_clear().envs(ENVIRONMENT).args(ISOLATION);
        command.args(mounts::read_only(&mounts::SYSTEM, &self.private));
        command.args(["--proc", "/proc", "--dev", "/dev"]);
        command.args(["--size", &file_bytes.to_string(), "--tmpfs", "/tmp"]);
        command.arg("--bind").arg(workspace).args([WORKSPACE, "--chdir", WORKSPACE]);
        command.args(["/proc", "/dev", "/"].into_iter().flat_map(|path| ["--remount-ro", path]));
        command.args(["bash", "--norc", "-c", &self.launcher(), "bash", line]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `ulimit` fails only where the host's own limit is lower, and then that one stands.
    fn launcher(&self) -> String {
        let kib = |mib: std::num::NonZeroU32| u64::from(mib.get()) << 10;
        let file = kib(self.limits.file_mib);
        let memory = kib(self.limits.memory_mib);
        let processes = self.limits.processes;
        format!(
            "{{ ulimit -c 0; ulimit -f {file}; ulimit -d {memory}; ulimit -u {processes}; }} 2>/dev/null; \
             exec bash --norc -c -- \"$1\" 2>&1"
        )
    }
}
