//! Writing the operator's files, so that none that exists is lost.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Failure;

pub const CONFIG: &str = "config/doorkeep.toml";
pub const ENV: &str = "config/.env";
pub const PERSONA: &str = "persona/SOUL.md";
pub const DEFAULT_PERSONA: &str = include_str!("../../persona/SOUL.md");

/// Refuses if any of `names` is in `folder` already.
pub fn require_absent(folder: &Path, names: &[&str]) -> Result<(), Failure> {
    match names.iter().map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(Failure::fault(format!(
            "{} exists already, and nothing was written; name another folder",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// Writes the new file `name` in `folder`. Only the owner may read the `.env`.
pub fn create(folder: &Path, name: &str, text: &str) -> Result<(), Failure> {
    let path = folder.join(name);
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if name == ENV { 0o600 } else { 0o666 });
    let made = std::fs::create_dir_all(path.parent().unwrap_or(folder));
    let written = made.and_then(|()| {
        options.write(true).create_new(true).open(&path)?.write_all(text.as_bytes())
    });
    written.map_err(|error| Failure::fault(format!("cannot write {}: {error}", path.display())))
}

/// The line of a `.env` that sets `name` to `value`.
pub fn env_line(name: &str, value: &str) -> String {
    let mark = if value.contains('\'') { '"' } else { '\'' };
    if value.contains([' ', '#', '"', '\'']) {
        format!("{name}={mark}{value}{mark}\n")
    } else {
        format!("{name}={value}\n")
    }
}

/// Makes a folder that only its owner may open.
pub fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Copies folders and plain files. Returns what it passed over, such as links, which may lead anywhere.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<Vec<PathBuf>> {
    let mut left = vec![(from.to_owned(), to.to_owned())];
    let mut passed_over = Vec::new();
    while let Some((from, to)) = left.pop() {
        let kind = from.symlink_metadata()?.file_type();
        if kind.is_dir() {
            std::fs::create_dir_all(&to)?;
            for entry in std::fs::read_dir(&from)? {
                let name = entry?.file_name();
                left.push((from.join(&name), to.join(&name)));
            }
        } else if kind.is_file() {
            std::fs::copy(&from, &to)?;
        } else {
            passed_over.push(from);
        }
    }
    Ok(passed_over)
}

/// Replaces `file` whole or not at all, and through a link if it is one.
pub fn replace(file: &Path, text: &str) -> io::Result<()> {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    // Made as any file is, since the gateway may run as another user.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&file) {
        // Only root may give a file away, and whoever else runs this most likely owns it already.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&file)?;
    Ok(())
}
