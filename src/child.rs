//! Starts the operator's programs without the gateway's own secrets.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use tokio::process::{Child, Command};

/// All that a child inherits.
const INHERITED: &[&str] = &[
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LC_ALL",
    "TZ",
    "TMPDIR",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "SYSTEMROOT",
    "PATHEXT",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TEMP",
];

/// Runs in `folder`, and is killed when dropped.
pub fn command(program: &str, arguments: &[String], folder: &Path) -> Command {
    // Systems differ on which folder a relative program is looked for in.
    let is_path = Path::new(program).components().count() > 1;
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.args(arguments).current_dir(folder).kill_on_drop(true).env_clear();
    command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command
}

/// A child in a process group of its own. Dropping it ends the whole group, since a launcher such
/// as `npx` leaves the real program running when only the launcher is killed.
pub struct Group {
    leader: Child,
    /// Kept apart, since a child forgets its id once it has been waited for.
    id: Option<u32>,
}

impl Group {
    /// Starts `command` as the leader of a new group.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let leader = command.spawn()?;
        Ok(Self { id: leader.id(), leader })
    }
}

impl Deref for Group {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.leader
    }
}

impl DerefMut for Group {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.leader
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(group) = self.id.and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            // It fails only if the group is empty already.
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
