//! Finds the skills in a folder and in its category folders.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::{Shelved, Skill, SkillText, Skills};
use crate::config::text_file;

pub(super) fn scan(folder: PathBuf, workspaces: &Path) -> Skills {
    let workspaces = resolve(workspaces);
    let mut skills = Skills { folder: folder.clone(), ..Skills::default() };
    // Installers link skills into place, so links are followed, but each folder is read once.
    let (mut waiting, mut met) = (vec![folder], BTreeSet::new());
    while let Some(folder) = waiting.pop() {
        if !met.insert(folder.clone()) {
            continue;
        }
        match apart_from(&workspaces, &folder).and_then(|()| entries(&folder)) {
            Err(fault) => skills.faults.push(fault),
            Ok(entries) => match entries.iter().find(|path| is_skill_file(path)) {
                Some(file) => skills.add(file, &folder, &workspaces),
                None => waiting
                    .extend(entries.iter().rev().filter(|it| it.is_dir()).map(|it| resolve(it))),
            },
        }
    }
    skills
}

impl Skills {
    fn add(&mut self, file: &Path, folder: &Path, workspaces: &Path) {
        let read = apart_from(workspaces, &resolve(file)).and_then(|()| read(file, folder));
        let name = match &read {
            Ok(skill) => skill.name.clone(),
            Err(_) => folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let shelved = Shelved { name, file: file.to_owned() };
        if folder.join(Skill::ARCHIVE_MARK).exists() {
            return self.archived.push(shelved);
        }
        let fault = match (read, self.active.get(&shelved.name)) {
            (Err(fault), _) => fault,
            (Ok(_), _) if folder == self.folder => {
                format!("{} needs a folder of its own within `skills_dir`", file.display())
            }
            (Ok(skill), Some(twin)) => {
                let (first, second) = (twin.file.display(), file.display());
                format!("{first} and {second} are both named `{}`", skill.name)
            }
            (Ok(skill), None) => return drop(self.active.insert(shelved.name, skill)),
        };
        self.faults.push(fault);
        self.broken.push(shelved);
    }
}

fn read(file: &Path, folder: &Path) -> Result<Skill, String> {
    let text = text_file::read(file)?;
    let SkillText { name, description, body } =
        SkillText::parse(&text).map_err(|cause| format!("{}: {cause}", file.display()))?;
    Ok(Skill { name, description, body, text, file: file.to_owned(), folder: folder.to_owned() })
}

/// In order, and without hidden ones such as `.git`.
fn entries(folder: &Path) -> Result<BTreeSet<PathBuf>, String> {
    let all = std::fs::read_dir(folder).and_then(|it| it.collect::<Result<Vec<_>, _>>());
    let all = all.map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let shown = all.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    Ok(shown.map(|it| it.path()).collect())
}

fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(Skill::FILE))
}

/// Members write to the workspaces, and must neither read a skill there nor plant one.
fn apart_from(workspaces: &Path, path: &Path) -> Result<(), String> {
    if path.starts_with(workspaces) || workspaces.starts_with(path) {
        let (path, workspaces) = (path.display(), workspaces.display());
        return Err(format!("{path} overlaps the members' workspaces in {workspaces}"));
    }
    Ok(())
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
