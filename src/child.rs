//! Starts the operator's programs without the gateway's own secrets.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use tokio::process::{Child, Command};

/// All that a child inherits, besides the proxies.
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
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "NODE_USE_SYSTEM_CA",
    "NODE_USE_ENV_PROXY",
    "SYSTEMROOT",
    "PATHEXT",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TEMP",
];
const PROXIES: [&str; 3] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
const THIS_MACHINE: &str = "localhost,127.0.0.1,::1";

/// Runs in `folder`, and is killed when dropped.
pub fn command(program: &str, arguments: &[String], folder: &Path) -> Command {
    // Systems differ on which folder a relative program is looked for in.
    let is_path = Path::new(program).components().count() > 1;
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.args(arguments).current_dir(folder).kill_on_drop(true).env_clear();
    command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.envs(proxy_variables(|name| std::env::var(name).ok()));
    command
}

/// The proxies in both cases, since programs differ on which they read. Like the gateway, a child
/// reaches this machine directly.
fn proxy_variables(variable: impl Fn(&str) -> Option<String>) -> Vec<(String, String)> {
    let cases = |name: &str| [name.to_owned(), name.to_lowercase()];
    let value = |name| cases(name).iter().filter_map(|it| variable(it)).find(|it| !it.is_empty());
    let mut found: Vec<_> = PROXIES.iter().filter_map(|&name| Some((name, value(name)?))).collect();
    if !found.is_empty() {
        let exempt = match value("NO_PROXY") {
            // Most programs take the star only when it stands alone.
            Some(all) if all.trim() == "*" => all,
            Some(listed) => format!("{listed},{THIS_MACHINE}"),
            None => THIS_MACHINE.to_owned(),
        };
        found.push(("NO_PROXY", exempt));
    }
    found.iter().flat_map(|(name, value)| cases(name).map(|it| (it, value.clone()))).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn inherited(set: &[(&str, &str)]) -> Vec<String> {
        let variable = |name: &str| set.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        proxy_variables(variable).iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    #[test]
    fn a_child_gets_the_proxy_in_both_cases_and_reaches_this_machine_directly() {
        let expected = [
            "HTTPS_PROXY=http://a:81",
            "https_proxy=http://a:81",
            "NO_PROXY=b.test,localhost,127.0.0.1,::1",
            "no_proxy=b.test,localhost,127.0.0.1,::1",
        ];
        assert_eq!(inherited(&[("https_proxy", "http://a:81"), ("NO_PROXY", "b.test")]), expected);
        assert_eq!(inherited(&[("ALL_PROXY", "a"), ("no_proxy", "*")])[2], "NO_PROXY=*");
        assert!(inherited(&[("NO_PROXY", "b.test")]).is_empty());
    }
}
