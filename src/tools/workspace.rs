//! A folder for each audience, which no path can leave. All of it blocks.
//!
//! Links are not followed even within a workspace: they would give a file a second name, and a
//! rule on `path` knows only one.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, FileType, OpenOptions};

use crate::chat::text::is_invisible;
use crate::chat::{Audience, ChatId};
use crate::token;

const MAX_PATH_BYTES: usize = 1024;

/// The folder that holds every audience's workspace.
pub struct Workspaces {
    root: PathBuf,
}

impl Workspaces {
    /// The workspaces under `root`.
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// Gives a group that has a new id its old workspace.
    pub fn follow_move(&self, from: ChatId, to: ChatId) {
        let old = self.folder(from);
        let new = self.folder(to);
        if old.exists()
            && let Err(error) = std::fs::rename(&old, &new)
        {
            tracing::warn!(%error, "move the files in {} to {} by hand", old.display(), new.display());
        }
    }

    fn folder(&self, audience: impl ToString) -> PathBuf {
        // Windows allows no colon in a name.
        self.root.join(audience.to_string().replace(':', "_"))
    }

    /// The workspace of `audience`, made if need be.
    pub(super) fn open(&self, audience: Audience) -> io::Result<Workspace> {
        Workspace::at(&self.create(audience)?)
    }

    /// The audience's folder, made if need be.
    pub(super) fn create(&self, audience: Audience) -> io::Result<PathBuf> {
        let path = self.folder(audience);
        std::fs::create_dir_all(&path)?;
        Ok(path)
    }
}

/// Why a text is not a path within a workspace.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum BadPath {
    #[error("the path is too long")]
    TooLong,
    #[error("the path is absolute")]
    Absolute,
    #[error("the path holds a backslash or an invisible character")]
    OddCharacter,
    #[error("the path leaves the workspace")]
    Escapes,
}

/// A path within a workspace, in the only form that it has.
#[derive(Debug)]
pub(super) struct WorkspacePath(Vec<String>);

impl WorkspacePath {
    /// Reads a relative path, and resolves `.` and `..` in it.
    pub fn parse(text: &str) -> Result<Self, BadPath> {
        if text.len() > MAX_PATH_BYTES {
            return Err(BadPath::TooLong);
        }
        if text.starts_with('/') {
            return Err(BadPath::Absolute);
        }
        if text.contains(|c| c == '\\' || is_invisible(c)) {
            return Err(BadPath::OddCharacter);
        }
        let mut names = Vec::new();
        for name in text.split('/') {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or(BadPath::Escapes)?),
                _ => names.push(name.to_owned()),
            }
        }
        Ok(Self(names))
    }

    fn file_and_folders(&self) -> io::Result<(&String, &[String])> {
        self.0.split_last().ok_or_else(|| ErrorKind::IsADirectory.into())
    }
}

impl fmt::Display for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str(".") } else { f.write_str(&self.0.join("/")) }
    }
}

/// One open workspace, which no path or link can leave.
pub(super) struct Workspace(Dir);

impl Workspace {
    /// Gives any folder the same edges.
    pub fn at(folder: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(folder, ambient_authority()).map(Self)
    }

    /// The first `limit` bytes of a file, and its whole size.
    pub fn read(&self, path: &WorkspacePath, limit: u64) -> io::Result<(Vec<u8>, u64)> {
        let (name, folders) = path.file_and_folders()?;
        let folder = self.descend(folders, false)?;
        require_file(folder.symlink_metadata(name)?.file_type())?;
        // It may have been swapped since, for a link or for a pipe that would never open.
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file = folder.open_with(name, &options)?;
        let metadata = file.metadata()?;
        require_file(metadata.file_type())?;
        let mut bytes = Vec::new();
        file.take(limit).read_to_end(&mut bytes)?;
        Ok((bytes, metadata.len()))
    }

    /// Replaces the file whole or not at all.
    pub fn write(&self, path: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        let (name, folders) = path.file_and_folders()?;
        let folder = self.descend(folders, true)?;
        match folder.symlink_metadata(name) {
            Ok(old) => require_file(old.file_type())?,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        let draft = format!(".{}.tmp", token::random(12));
        let mut file = folder.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        drop(file);
        written.and_then(|()| folder.rename(&draft, &folder, name)).inspect_err(|_| {
            // The first error is the one worth reporting.
            let _ = folder.remove_file(&draft);
        })
    }

    /// Deletes a file.
    pub fn remove(&self, path: &WorkspacePath) -> io::Result<()> {
        let (name, folders) = path.file_and_folders()?;
        self.descend(folders, false)?.remove_file(name)
    }

    /// The first `limit` names in order, folders with a final slash, and how many there are.
    pub fn list(&self, path: &WorkspacePath, limit: usize) -> io::Result<(Vec<String>, usize)> {
        let mut first = std::collections::BinaryHeap::new();
        let mut count = 0;
        for entry in self.descend(&path.0, false)?.entries()? {
            let entry = entry?;
            let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
            first.push(format!("{}{slash}", entry.file_name().display()));
            count += 1;
            if first.len() > limit {
                first.pop();
            }
        }
        Ok((first.into_sorted_vec(), count))
    }

    fn descend(&self, names: &[String], create: bool) -> io::Result<Dir> {
        names.iter().try_fold(self.0.try_clone()?, |parent, name| {
            if create
                && let Err(error) = parent.create_dir(name)
                && error.kind() != ErrorKind::AlreadyExists
            {
                return Err(error);
            }
            refuse_link(parent.symlink_metadata(name)?.file_type())?;
            parent.open_dir_nofollow(name)
        })
    }
}

fn refuse_link(kind: FileType) -> io::Result<()> {
    if kind.is_symlink() { Err(io::Error::other("links are not followed")) } else { Ok(()) }
}

fn require_file(kind: FileType) -> io::Result<()> {
    refuse_link(kind)?;
    if kind.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    if kind.is_file() { Ok(()) } else { Err(io::Error::other("it is not a regular file")) }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// For tests: an empty workspace, which lasts as long as the folder.
    pub fn scratch() -> (tempfile::TempDir, Workspace) {
        let folder = tempfile::tempdir().unwrap();
        let dir = Dir::open_ambient_dir(folder.path(), ambient_authority()).unwrap();
        (folder, Workspace(dir))
    }

    /// For tests: the path `text`, which must be valid.
    pub fn at(text: &str) -> WorkspacePath {
        WorkspacePath::parse(text).unwrap()
    }

    #[test]
    fn a_path_has_one_form() {
        for (text, form) in [("a/./b//c", "a/b/c"), ("a/../b/", "b"), ("", "."), ("a/..", ".")] {
            assert_eq!(at(text).to_string(), form);
        }
        for text in ["..", "a/../../b", "/a", "a\\b", "a\0", "a\nb", &"a".repeat(2000)] {
            assert!(WorkspacePath::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_write_makes_its_folders_and_leaves_no_draft() {
        let (_folder, workspace) = scratch();
        workspace.write(&at("a/b/c"), b"old").unwrap();
        workspace.write(&at("a/b/c"), b"newer").unwrap();
        assert_eq!(workspace.read(&at("a/b/c"), 3).unwrap(), (b"new".to_vec(), 5));
        assert_eq!(workspace.list(&at("a/b"), 9).unwrap(), (vec!["c".into()], 1));
        assert_eq!(workspace.write(&at("a"), b"").unwrap_err().kind(), ErrorKind::IsADirectory);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_special_files_are_refused() {
        use std::os::unix::fs::symlink;
        use std::os::unix::net::UnixListener;

        let (folder, workspace) = scratch();
        let (elsewhere, other) = scratch();
        other.write(&at("file"), b"kept").unwrap();
        workspace.write(&at("real/file"), b"kept").unwrap();
        symlink(elsewhere.path(), folder.path().join("out")).unwrap();
        symlink("real", folder.path().join("in")).unwrap();
        symlink("real/file", folder.path().join("alias")).unwrap();
        let _socket = UnixListener::bind(folder.path().join("socket")).unwrap();

        for path in ["out/file", "in/file", "alias", "socket"] {
            assert!(workspace.read(&at(path), 9).is_err(), "{path}");
            assert!(workspace.write(&at(path), b"lost").is_err(), "{path}");
        }
        assert!(workspace.list(&at("out"), 9).is_err());
        assert_eq!(other.read(&at("file"), 9).unwrap().0, b"kept");
        assert_eq!(workspace.read(&at("real/file"), 9).unwrap().0, b"kept");
    }
}
