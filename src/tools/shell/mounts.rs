//! What the sandbox shows of the host, as options for bubblewrap.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Enough to start programs. Of `/etc`, only what the loader and Debian's links need.
pub(super) const SYSTEM: [&str; 8] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];

/// Shows `system` read-only, with whatever of `private` lies in it covered up.
pub(super) fn read_only(system: &[&str], private: &[PathBuf]) -> Vec<OsString> {
    let mut options = Vec::new();
    let mut add = |flag: &str, paths: &[&Path]| {
        options.push(flag.into());
        options.extend(paths.iter().map(OsString::from));
    };
    let private = outermost(private);
    for shown in system.iter().map(Path::new) {
        let Ok(real) = shown.canonicalize() else { continue };
        if shown.is_symlink() && real.starts_with("/usr") {
            add("--symlink", &[&real, shown]);
            continue;
        }
        add("--ro-bind", &[&real, shown]);
        for path in private.iter().filter(|path| path.starts_with(&real)) {
            let below = path.components().skip(real.components().count());
            let inside: PathBuf = shown.components().chain(below).collect();
            if path.is_dir() {
                add("--tmpfs", &[&inside]);
                add("--remount-ro", &[&inside]);
            } else {
                add("--ro-bind", &[Path::new("/dev/null"), &inside]);
            }
        }
    }
    options
}

/// Where the paths really are, less those that another one covers.
fn outermost(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut real: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    // A config in `/` cannot be covered by its folder, so it must not stand in for the rest.
    real.retain(|path| path.parent().is_some());
    real.sort();
    real.dedup_by(|inner, outer| inner.starts_with(outer));
    real
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    #[ignore = "needs bubblewrap"]
    fn private_paths_under_a_shown_folder_are_covered() {
        let folder = tempfile::tempdir().unwrap();
        let at = |path: &str| folder.path().join(path);
        fs::create_dir_all(at("config/data")).unwrap();
        for file in ["config/.env", "config/data/db", "soul", "public"] {
            fs::write(at(file), "words").unwrap();
        }
        std::os::unix::fs::symlink(at("soul"), at("config/link")).unwrap();
        let private = ["config/data", "config", "config/link", "missing"].map(at);
        let shown = folder.path().to_str().unwrap();

        let options = read_only(&[&SYSTEM[..], &[shown]].concat(), &private);
        let mut search = std::process::Command::new("bwrap");
        let found = search.args(options).args(["grep", "-rl", "words", shown]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&found.stdout), format!("{shown}/public\n"));
    }
}
