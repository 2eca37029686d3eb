//! Finds the skills in a folder and in its category folders.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::format::{FormatError, FormatWarning, ParsedSkill};
use super::{Archived, Broken, Skill, SkillText, Skills};
use crate::text_file::{self, ReadError};

/// Why a skill's file cannot be loaded.
#[derive(Debug, thiserror::Error)]
enum LoadError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: {cause}", .file.display())]
    Format { file: PathBuf, cause: FormatError },
}

const DEFAULT_FOLDER: &str = "../skills";

impl Skills {
    /// Reads the skills in the folder that the config has `written`, or else in the usual one if it
    /// is there. None may lie in `workspaces`.
    pub fn load(written: Option<&Path>, config_folder: &Path, workspaces: &Path) -> Self {
        let folder = resolve(&config_folder.join(written.unwrap_or(DEFAULT_FOLDER.as_ref())));
        if written.is_none() && !folder.is_dir() {
            return Self { folder, ..Self::default() };
        }
        scan(folder, workspaces)
    }
}

/// Loads the skills under `folder`, except any that overlap `workspaces`.
pub(super) fn scan(folder: PathBuf, workspaces: &Path) -> Skills {
    let workspaces = resolve(workspaces);
    let mut skills = Skills { folder: folder.clone(), ..Skills::default() };
    // Installers link skills into place, so links are followed, but each folder is read once.
    let mut met = BTreeSet::new();
    let mut waiting = vec![folder];
    while let Some(folder) = waiting.pop() {
        if !met.insert(folder.clone()) || !skills.admit(&folder, &workspaces) {
            continue;
        }
        let is_top = folder == skills.folder;
        let entries = entries(&folder).unwrap_or_else(|error| {
            let cause = format!("cannot read {}: {error}", folder.display());
            if is_top { &mut skills.faults } else { &mut skills.warnings }.push(cause);
            BTreeSet::new()
        });
        let file = entries.iter().find(|path| is_skill_file(path));
        if let Some(file) = file.filter(|file| skills.admit(&resolve(file), &workspaces)) {
            skills.add(file, &folder);
        }
        if file.is_none() || is_top {
            waiting.extend(entries.iter().rev().filter(|it| it.is_dir()).map(|it| resolve(it)));
        }
    }
    skills
}

impl Skills {
    /// Whether `path` is clear of the workspaces; if not, a fault is recorded. Members write to the
    /// workspaces, and must neither read a skill there nor plant one.
    fn admit(&mut self, path: &Path, workspaces: &Path) -> bool {
        let overlaps = path.starts_with(workspaces) || workspaces.starts_with(path);
        if overlaps {
            let path = path.display();
            let workspaces = workspaces.display();
            self.faults.push(format!("{path} overlaps the members' workspaces in {workspaces}"));
        }
        !overlaps
    }

    fn add(&mut self, file: &Path, folder: &Path) {
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let read = read(file, folder, &folder_name);
        let name = read.as_ref().map_or(&*folder_name, |(skill, _)| &skill.name).to_owned();
        if folder.join(Skill::ARCHIVE_MARK).exists() {
            return self.archived.push(Archived { name, file: file.to_owned() });
        }
        let path = file.display();
        let cause = match (read, self.active.get(&name)) {
            (Err(cause), _) => cause.to_string(),
            (Ok(_), _) if folder == self.folder => {
                format!("{path} needs a folder of its own within `skills_dir`")
            }
            (Ok(_), Some(twin)) => {
                let first = twin.file.display();
                format!("{first} and {path} are both named `{name}`, and the first is used")
            }
            (Ok((skill, warnings)), None) => {
                self.warnings.extend(warnings.iter().map(|it| format!("{path} is used, but {it}")));
                self.active.insert(name, skill);
                return;
            }
        };
        self.broken.push(Broken { name, file: file.to_owned(), cause });
    }
}

fn read(
    file: &Path,
    folder: &Path,
    folder_name: &str,
) -> Result<(Skill, Vec<FormatWarning>), LoadError> {
    let text = text_file::read(file)?;
    let ParsedSkill { text: SkillText { name, description, body }, opts_out, warnings } =
        SkillText::read(&text, folder_name)
            .map_err(|cause| LoadError::Format { file: file.into(), cause })?;
    let skill =
        Skill { name, description, body, text, file: file.into(), folder: folder.into(), opts_out };
    Ok((skill, warnings))
}

/// What `folder` holds, in order and without hidden entries such as `.git`.
fn entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let all = std::fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let shown = all.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    Ok(shown.map(|it| it.path()).collect())
}

fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(Skill::FILE))
}

/// Where `path` really is, or will be once it is made.
pub(super) fn resolve(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut so_far, part| {
        if part == Component::ParentDir {
            so_far.pop();
        } else {
            so_far.push(part);
        }
        so_far.canonicalize().unwrap_or(so_far)
    })
}
