//! The binary in a folder of its own.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;

/// Far longer than anything takes, so that only a fault reaches it.
pub const DEADLINE: Duration = Duration::from_secs(45);

pub struct Install {
    /// With `PATH`, `HOME` and `NO_COLOR`, the whole environment: no proxy or real token gets in.
    pub env: BTreeMap<String, String>,
    folder: TempDir,
    running: Mutex<Option<Child>>,
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    /// Standard output, then standard error.
    pub output: String,
}

impl Install {
    pub const CONFIG: &str = "config/doorkeep.toml";

    pub fn new() -> Self {
        Self { env: BTreeMap::new(), folder: TempDir::new().unwrap(), running: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// What every `start` so far has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("log")).unwrap_or_default()).into_owned()
    }

    /// Starts `doorkeep run`, after killing any earlier one.
    pub fn start(&self) {
        self.start_with(&["run", "--config", Self::CONFIG]);
    }

    pub fn start_with(&self, arguments: &[&str]) {
        self.start_program(&binary(), arguments);
    }

    /// As `start_with`, for a program that starts doorkeep in its turn.
    pub fn start_program(&self, program: &Path, arguments: &[&str]) {
        self.kill();
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        let mut command = self.command(program, arguments);
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).process_group(0);
        *self.running.lock() = Some(command.spawn().unwrap());
    }

    /// `kill -9`, for its children too.
    pub fn kill(&self) {
        if let Some(mut child) = self.running.lock().take()
            && child.try_wait().unwrap().is_none()
        {
            send_signal("KILL", &format!("-{}", child.id()));
            child.wait().unwrap();
        }
    }

    /// `name` is without its `SIG`.
    pub fn signal(&self, name: &str) {
        send_signal(name, &self.pid());
    }

    /// Writes past 32 KiB of any file fail, which leaves room for the log but none for the WAL.
    pub fn fill_disk(&self) {
        self.limit_files(Some(32 << 10));
    }

    pub fn free_disk(&self) {
        self.limit_files(None);
    }

    #[cfg(target_os = "linux")]
    fn limit_files(&self, bytes: Option<u64>) {
        use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
        let maximum = getrlimit(Resource::Fsize).maximum;
        let limit = Rlimit { current: bytes.or(maximum), maximum };
        prlimit(Pid::from_raw(self.pid().parse().unwrap()), Resource::Fsize, limit).unwrap();
    }

    #[cfg(not(target_os = "linux"))]
    fn limit_files(&self, _: Option<u64>) {
        panic!("only Linux can change the limits of a running process");
    }

    fn pid(&self) -> String {
        self.running.lock().as_ref().expect("it is running").id().to_string()
    }

    /// Whether the database holds no turn, post or call that is under way.
    pub fn is_idle(&self) -> bool {
        let sql = "SELECT NOT EXISTS (SELECT 1 FROM inbox UNION ALL
                   SELECT 1 FROM arrivals UNION ALL SELECT 1 FROM erasures UNION ALL
                   SELECT 1 FROM outbox WHERE shown_revision < revision UNION ALL
                   SELECT 1 FROM calls WHERE state IN ('approved', 'running'))";
        self.database().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("config/data/doorkeep.db")).unwrap()
    }

    /// How the process ended, if it did so by itself.
    pub fn exited(&self) -> Option<ExitStatus> {
        self.running.lock().as_mut()?.try_wait().unwrap()
    }

    /// Runs a subcommand to its end, with `input` piped in.
    pub async fn run(&self, arguments: &[&str], input: &str) -> Finished {
        let mut command = tokio::process::Command::from(self.command(&binary(), arguments));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        // It may exit without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes()).await;
        let done = tokio::time::timeout(DEADLINE, child.wait_with_output()).await;
        let done = done.unwrap_or_else(|_| panic!("{arguments:?} did not exit")).unwrap();
        let output = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        Finished { code: done.status.code(), output }
    }

    pub async fn check(&self) -> Finished {
        self.run(&["check", "--config", Self::CONFIG], "").await
    }

    fn command(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.folder()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.folder()).env("NO_COLOR", "1").envs(&self.env);
        command
    }
}

fn binary() -> PathBuf {
    std::env::var_os("DOORKEEP").unwrap_or(env!("CARGO_BIN_EXE_doorkeep").into()).into()
}

impl Drop for Install {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("--- the gateway's log ---\n{}", self.log());
        }
    }
}

pub fn send_signal(name: &str, target: &str) {
    let script = format!("kill -s {name} -- {target}");
    Command::new("sh").args(["-c", &script]).status().unwrap();
}
