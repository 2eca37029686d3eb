//! The subcommands that change a skill. A text is in the database before its file is replaced.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::diff::show_change;
use super::{Failure, SkillFolder};
use crate::cli::files::replace;
use crate::cli::output::print;
use crate::skills::{Skill, SkillText};

const RELOAD: &str = "A running gateway takes it up on SIGHUP.";

impl SkillFolder {
    /// Writes the draft `id` to its skill's file.
    pub(super) fn accept(&self, id: &str) -> Result<(), Failure> {
        let draft = self.draft(id)?;
        let name = &draft.name;
        if self.is_stale(&draft) {
            return Err(Failure::fault(format!(
                "{name} has changed since this draft was made; send the gateway SIGHUP and have it \
                 propose again, or edit the skill by hand. `doorkeep skill reject {id}` clears the draft"
            )));
        }
        let file = match self.config.skills.get(name) {
            Some(skill) => {
                self.write(|db| db.skills().keep_version(name, &skill.text))?;
                skill.file.clone()
            }
            None => self.make_folder(name)?.join(Skill::FILE),
        };
        replace(&file, &draft.text).map_err(cannot_write(&file))?;
        let version = self.write(|db| {
            db.skill_drafts().accept(id)?;
            db.skills().renew(name)?;
            db.skills().keep_version(name, &draft.text)
        })?;
        print(format_args!("Wrote version {} to {}. {RELOAD}", version.number, file.display()));
        Ok(())
    }

    /// Turns the draft `id` down.
    pub(super) fn reject(&self, id: &str) -> Result<(), Failure> {
        let draft = self.draft(id)?;
        self.write(|db| db.skill_drafts().reject(id))?;
        print(format_args!("Rejected the draft {id} of {}.", draft.name));
        Ok(())
    }

    /// Brings back an earlier version of the skill `name`.
    pub(super) fn roll_back(&self, name: &str, to: Option<i64>) -> Result<(), Failure> {
        let file = self.file_of(name)?;
        let text = self.text_of(name)?;
        let present = self.write(|db| db.skills().keep_version(name, &text))?;
        let number = to.or(present.previous).ok_or_else(|| {
            Failure::fault(format!(
                "{name} has no earlier version; `doorkeep skill archive` takes it out of use"
            ))
        })?;
        let wanted = self.version(name, number)?;
        SkillText::read(&wanted.text, name).map_err(|cause| {
            Failure::fault(format!("version {number} is broken: {cause}; choose another with --to"))
        })?;
        replace(file, &wanted.text).map_err(cannot_write(file))?;
        self.write(|db| db.skills().use_version(name, number))?;
        show_change(&text, &wanted.text);
        let kept = present.number;
        print(format_args!("{name} is at version {number}, and version {kept} is kept. {RELOAD}"));
        Ok(())
    }

    /// Takes the skill `name` out of use, and keeps its files.
    pub(super) fn archive(&self, name: &str) -> Result<(), Failure> {
        let mark = self.file_of(name)?.with_file_name(Skill::ARCHIVE_MARK);
        if self.is_required(name) {
            return Err(Failure::fault(format!(
                "a rule or a job requires {name}; remove its `skill` first"
            )));
        }
        fs::write(&mark, "").map_err(cannot_write(&mark))?;
        print(format_args!("Archived {name}. {RELOAD}"));
        Ok(())
    }

    /// Puts the archived skill `name` back in use.
    pub(super) fn restore(&self, name: &str) -> Result<(), Failure> {
        let skills = &self.config.skills;
        if let Some(active) = skills.get(name) {
            let file = active.file.display();
            return Err(Failure::fault(format!("a skill named {name} is in use, from {file}")));
        }
        let archived = skills.get_archived(name).ok_or_else(|| {
            Failure::fault(format!("no archived skill is named {name}; see `doorkeep skill list`"))
        })?;
        let mark = archived.file.with_file_name(Skill::ARCHIVE_MARK);
        fs::remove_file(&mark).map_err(cannot_write(&mark))?;
        if self.store.is_some() {
            self.write(|db| db.skills().renew(name))?;
        }
        print(format_args!("Restored {name}. {RELOAD}"));
        Ok(())
    }

    /// Makes the folder of a new skill. A `SKILL.md` in a category's folder would hide the skills
    /// below it.
    fn make_folder(&self, name: &str) -> Result<PathBuf, Failure> {
        let folder = self.config.skills.folder.join(name);
        if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
            let folder = folder.display();
            return Err(Failure::fault(format!("{folder} holds something else; rename it first")));
        }
        fs::create_dir_all(&folder).map_err(cannot_write(&folder))?;
        Ok(folder)
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    let path = path.display().to_string();
    move |error| Failure::fault(format!("cannot write {path}: {error}; check its permissions"))
}
