//! `doorkeep backup`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::files::{copy_tree, private_folder};
use super::output::{harmless, print};
use super::{ConfigFile, Failure};

/// The arguments of `doorkeep backup`.
#[derive(Args)]
pub struct Options {
    /// A new or empty folder, which becomes a data folder of its own
    to: PathBuf,
    #[command(flatten)]
    file: ConfigFile,
}

/// Copies the data to a new folder.
pub fn run(Options { to, file }: &Options) -> Result<(), Failure> {
    let (config, store) = file.inspect()?;
    let failed = |error| Failure::fault(format!("cannot back up to {}: {error}", to.display()));
    if to.read_dir().map_or(to.exists(), |mut entries| entries.next().is_some()) {
        return Err(Failure::fault(format!(
            "{} exists already; name a new or empty folder",
            to.display()
        )));
    }
    private_folder(to).map_err(failed)?;
    if to
        .canonicalize()
        .map_err(failed)?
        .starts_with(config.data_dir.canonicalize().map_err(failed)?)
    {
        return Err(Failure::fault(
            "a backup cannot lie inside the data folder; name another place",
        ));
    }
    store.back_up(to)?;
    copy_folders(&config.data_dir, to).map_err(failed)?;
    print(format_args!(
        "Backed up to {}. To restore, stop doorkeep and put that folder in place of {}.",
        to.display(),
        config.data_dir.display()
    ));
    Ok(())
}

/// Copies the workspaces and the reports.
fn copy_folders(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            for path in copy_tree(&entry.path(), &to.join(entry.file_name()))? {
                eprintln!(
                    "left out {}, which is not a plain file",
                    harmless(&path.to_string_lossy())
                );
            }
        }
    }
    Ok(())
}
