//! Finds Hermes's skills, and copies them. One that was turned off arrives archived.

use std::io;
use std::path::{Path, PathBuf};

use super::home::{Home, strings};
use super::plan::Plan;
use crate::cli::files;
use crate::skills::{FormatError, Skill, SkillText};
use crate::text_file;

/// The name of the folder of skills, in Hermes and here.
pub const FOLDER: &str = "skills";

/// A skill that can be loaded.
pub struct Found {
    pub name: String,
    pub is_on: bool,
    folder: PathBuf,
}

/// Every skill that can be loaded. The others are noted in `plan`.
pub fn find(home: &Home, plan: &mut Plan) -> Vec<Found> {
    let disabled = disabled(home);
    let mut found = Vec::<Found>::new();
    let mut left = vec![home.folder.join(FOLDER)];
    while let Some(folder) = left.pop() {
        let file = folder.join(Skill::FILE);
        if !file.exists() {
            left.extend(subfolders(&folder, plan));
            continue;
        }
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match read_name(&file, &folder_name) {
            Ok(name) if found.iter().any(|it| it.name == name) => {
                plan.leave(format!("{}: another skill is named {name}", file.display()));
            }
            Ok(name) => {
                let is_on = !disabled.contains(&name) && !disabled.contains(&folder_name);
                if !is_on {
                    plan.leave(format!(
                        "skill {name}: it was turned off, so it is archived; `doorkeep skill restore` turns it on"
                    ));
                }
                found.push(Found { name, is_on, folder });
            }
            Err(cause) => plan.leave(format!("{}: {cause}", file.display())),
        }
    }
    found
}

/// Why a skill's file cannot be loaded.
#[derive(Debug, thiserror::Error)]
enum Skipped {
    #[error(transparent)]
    Read(#[from] text_file::ReadError),
    #[error(transparent)]
    Format(#[from] FormatError),
}

/// The name of the skill in `file`, if it can be loaded.
fn read_name(file: &Path, folder_name: &str) -> Result<String, Skipped> {
    Ok(SkillText::read(&text_file::read(file)?, folder_name)?.text.name)
}

impl Found {
    /// Copies the skill into the new set-up at `out`.
    pub fn copy(&self, out: &Path, plan: &mut Plan) -> io::Result<()> {
        let copy = out.join(FOLDER).join(&self.name);
        // The mark comes first, so that a copy that is cut off is not on.
        if !self.is_on {
            std::fs::create_dir_all(&copy)?;
            std::fs::write(copy.join(Skill::ARCHIVE_MARK), "")?;
        }
        for path in files::copy_tree(&self.folder, &copy)? {
            plan.leave(format!("{}: it is a link", path.display()));
        }
        Ok(())
    }
}

/// The skills that Hermes has turned off. Skills are on or off for all platforms here, so one that
/// was off on either is off.
fn disabled(home: &Home) -> Vec<String> {
    let places = [
        &["skills", "disabled"][..],
        &["skills", "platform_disabled", "telegram"],
        &["skills", "platform_disabled", "discord"],
    ];
    places.into_iter().flat_map(|path| strings(home.at(path))).collect()
}

/// The folders in `folder`, in reverse order of name, for a stack.
fn subfolders(folder: &Path, plan: &mut Plan) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.')) {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => folders.push(entry.path()),
            Ok(kind) if kind.is_symlink() => {
                plan.leave(format!("{}: it is a link", entry.path().display()));
            }
            _ => {}
        }
    }
    folders.sort_by(|a, b| b.cmp(a));
    folders
}
