//! `doorkeep skill`: review drafts, and keep the skills in order.

mod change;
mod diff;
mod list;

use std::path::Path;

use clap::{Args, Subcommand};

use super::{ConfigFile, Failure, Listing};
use crate::config::{Config, Purpose};
use crate::skills::Skill;
use crate::store::{Db, SkillDraft, SkillVersion, Store, StoreError};
use crate::text_file;

/// The subcommands of `doorkeep skill`.
#[derive(Subcommand)]
pub enum Action {
    /// List the skills with their uses, and the drafts that wait
    List(Listing),
    /// Show a draft, or each draft of a skill, and who is behind it
    Diff {
        /// A draft's id, or a skill's name
        name: String,
        /// Compare the skill with this kept version instead
        #[arg(long, value_name = "VERSION")]
        to: Option<i64>,
        #[command(flatten)]
        file: ConfigFile,
    },
    /// Write a draft to the skills folder, and keep the text that it replaces
    Accept(Draft),
    /// Take a draft off the list
    Reject(Draft),
    /// Go back to the version before, and keep the present one
    Rollback {
        #[command(flatten)]
        skill: Named,
        /// Go to this version instead
        #[arg(long, value_name = "VERSION")]
        to: Option<i64>,
    },
    /// Take a skill out of use, and leave its files where they are
    Archive(Named),
    /// Bring an archived skill back
    Restore(Named),
}

/// The arguments that name a skill draft.
#[derive(Args)]
pub struct Draft {
    /// The draft's id, as `doorkeep skill list` shows it
    id: String,
    #[command(flatten)]
    file: ConfigFile,
}

/// The arguments that name a skill.
#[derive(Args)]
pub struct Named {
    /// The skill's name
    name: String,
    #[command(flatten)]
    file: ConfigFile,
}

/// Does what the subcommand asks for.
pub fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::List(Listing { file, format }) => SkillFolder::open(&file)?.list(format),
        Action::Diff { name, to: None, file } => SkillFolder::open(&file)?.show_drafts(&name),
        Action::Diff { name, to: Some(to), file } => {
            SkillFolder::open(&file)?.show_version(&name, to)
        }
        Action::Accept(draft) => SkillFolder::open(&draft.file)?.accept(&draft.id),
        Action::Reject(draft) => SkillFolder::open(&draft.file)?.reject(&draft.id),
        Action::Rollback { skill, to } => {
            SkillFolder::open(&skill.file)?.roll_back(&skill.name, to)
        }
        Action::Archive(skill) => SkillFolder::open(&skill.file)?.archive(&skill.name),
        Action::Restore(skill) => SkillFolder::open(&skill.file)?.restore(&skill.name),
    }
}

/// The skills on the disk, and what the database knows of them.
struct SkillFolder {
    config: Config,
    /// `None` until the gateway has run.
    store: Option<Store>,
}

impl SkillFolder {
    fn open(file: &ConfigFile) -> Result<Self, Failure> {
        let config = Config::load(&file.config, Purpose::Inspect)?;
        let store = match Store::open_shared(&config.data_dir) {
            Err(StoreError::Missing(_)) => None,
            store => Some(store?),
        };
        Ok(Self { config, store })
    }

    fn read<T: Default>(
        &self,
        work: impl FnOnce(&Db<'_>) -> Result<T, StoreError>,
    ) -> Result<T, Failure> {
        Ok(self.store.as_ref().map(|store| store.read(work)).transpose()?.unwrap_or_default())
    }

    fn write<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T, StoreError>) -> Result<T, Failure> {
        let missing = || StoreError::Missing(self.config.data_dir.clone());
        Ok(self.store.as_ref().ok_or_else(missing)?.write_synced(work)?)
    }

    /// Finds a draft. By id alone: under a name, another draft could slip in between `diff` and
    /// `accept`.
    fn draft(&self, id: &str) -> Result<SkillDraft, Failure> {
        self.read(|db| db.skill_drafts().waiting())?.into_iter().find(|it| it.id == id).ok_or_else(
            || {
                Failure::fault(format!(
                    "no waiting draft has the id {id}; see `doorkeep skill list`"
                ))
            },
        )
    }

    fn is_stale(&self, draft: &SkillDraft) -> bool {
        let skills = &self.config.skills;
        let present = skills.get(&draft.name).map(Skill::digest);
        present != draft.base || (present.is_none() && skills.get_archived(&draft.name).is_some())
    }

    /// The file of the skill `name`. A broken skill counts, since these commands can repair it.
    fn file_of(&self, name: &str) -> Result<&Path, Failure> {
        let skills = &self.config.skills;
        let broken = skills.broken.iter().find(|it| it.name == name).map(|it| &*it.file);
        skills.get(name).map(|it| &*it.file).or(broken).ok_or_else(|| {
            Failure::fault(match skills.get_archived(name) {
                Some(_) => format!("{name} is archived; `doorkeep skill restore` brings it back"),
                None => format!("no skill is named {name}; see `doorkeep skill list`"),
            })
        })
    }

    fn text_of(&self, name: &str) -> Result<String, Failure> {
        text_file::read(self.file_of(name)?).map_err(Failure::fault)
    }

    fn version(&self, name: &str, number: i64) -> Result<SkillVersion, Failure> {
        self.read(|db| db.skills().version(name, number))?.ok_or_else(|| {
            Failure::fault(format!("{name} has no version {number}; see `doorkeep skill list`"))
        })
    }

    fn is_required(&self, name: &str) -> bool {
        self.config.rules.rules().iter().any(|rule| rule.skill.as_deref() == Some(name))
            || self.config.jobs.iter().any(|job| job.skill.as_deref() == Some(name))
    }
}
