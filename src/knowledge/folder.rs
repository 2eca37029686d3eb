//! Finds the documents in a source's folder.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// How a document is read, which its extension decides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Markdown,
    Text,
    Html,
    Pdf,
}

impl Kind {
    fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_lowercase().as_str() {
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "txt" | "text" | "rst" | "adoc" => Some(Self::Text),
            "html" | "htm" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// A document on the disk.
pub(super) struct Listed {
    pub file: PathBuf,
    /// Relative to the source's folder, with `/` between the parts.
    pub path: String,
    pub kind: Kind,
    pub stamp: String,
}

/// What a folder holds.
#[derive(Default)]
pub(super) struct Contents {
    pub documents: Vec<Listed>,
    /// The paths that cannot be looked at, each with the cause.
    pub problems: Vec<(String, String)>,
    /// How many files are links, or of a kind that is not read.
    pub passed_over: usize,
}

/// Lists `folder`, but for hidden files and those of `excluded` that are inside it. It follows no
/// link, and it blocks.
pub(super) fn list(folder: &Path, excluded: &[PathBuf]) -> Contents {
    let root = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let excluded: Vec<_> = excluded.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || excluded.iter().any(|it| it == entry.path()))
    };
    let relative = |file: &Path| {
        let parts = file.strip_prefix(&root).unwrap_or(file).iter().map(|it| it.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let mut contents = Contents::default();
    for entry in WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
            Ok((about, _)) if about.is_dir() => {}
            Ok((about, file)) => match Kind::of(&file).filter(|_| about.is_file()) {
                Some(kind) => contents.documents.push(Listed {
                    path: relative(&file),
                    file,
                    kind,
                    stamp: stamp(&about),
                }),
                None => contents.passed_over += 1,
            },
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                contents.problems.push((relative(error.path().unwrap_or(&root)), cause));
            }
        }
    }
    contents
}

/// It differs whenever the file has changed. The time of its inode also shows new permissions, and
/// a copy that kept its date.
fn stamp(about: &Metadata) -> String {
    let modified =
        about.modified().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    #[cfg(unix)]
    let changed = std::os::unix::fs::MetadataExt::ctime(about);
    #[cfg(not(unix))]
    let changed = 0;
    format!("{} {} {changed}", about.len(), modified.unwrap_or_default().as_nanos())
}
