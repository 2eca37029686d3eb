//! The README and the pages under `docs/`: their links lead somewhere, and their examples are valid.

mod examples;
mod links;
mod page;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The root of the checkout.
fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap()
}

/// Every file under `folder`, at any depth.
fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path())
}
