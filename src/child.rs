//! Starts the operator's programs without the gateway's own secrets.

use std::path::Path;

use tokio::process::Command;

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
