//! The skills of one config, with what the database keeps of them.

use std::path::Path;

use crate::cli::{ConfigFile, Failure};
use crate::config::{Config, Purpose};
use crate::skills::Skill;
use crate::store::{Db, SkillDraft, SkillVersion, Store, StoreError};
use crate::text_file;

/// The skills on the disk, and what the database knows of them.
pub(super) struct SkillFolder {
    pub config: Config,
    /// `None` until the gateway has run.
    pub store: Option<Store>,
}

impl SkillFolder {
    pub(super) fn open(file: &ConfigFile) -> Result<Self, Failure> {
        let config = Config::load(&file.config, Purpose::Inspect)?;
        let store = match Store::open_shared(&config.data_dir) {
            Err(StoreError::Missing(_)) => None,
            store => Some(store?),
        };
        Ok(Self { config, store })
    }

    pub(super) fn read<T: Default>(
        &self,
        work: impl FnOnce(&Db<'_>) -> Result<T, StoreError>,
    ) -> Result<T, Failure> {
        Ok(self.store.as_ref().map(|store| store.read(work)).transpose()?.unwrap_or_default())
    }

    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Db<'_>) -> Result<T, StoreError>,
    ) -> Result<T, Failure> {
        let missing = || StoreError::Missing(self.config.data_dir.clone());
        Ok(self.store.as_ref().ok_or_else(missing)?.write_synced(work)?)
    }

    /// Finds a draft. By id alone: under a name, another draft could slip in between `diff` and
    /// `accept`.
    pub(super) fn draft(&self, id: &str) -> Result<SkillDraft, Failure> {
        self.read(|db| db.skill_drafts().waiting())?.into_iter().find(|it| it.id == id).ok_or_else(
            || {
                Failure::fault(format!(
                    "no waiting draft has the id {id}; see `doorkeep skill list`"
                ))
            },
        )
    }

    pub(super) fn is_stale(&self, draft: &SkillDraft) -> bool {
        let skills = &self.config.skills;
        let present = skills.get(&draft.name).map(Skill::digest);
        present != draft.base || (present.is_none() && skills.get_archived(&draft.name).is_some())
    }

    /// The file of the skill `name`. A broken skill counts, since these commands can repair it.
    pub(super) fn file_of(&self, name: &str) -> Result<&Path, Failure> {
        let skills = &self.config.skills;
        let broken = skills.broken.iter().find(|it| it.name == name).map(|it| &*it.file);
        skills.get(name).map(|it| &*it.file).or(broken).ok_or_else(|| {
            Failure::fault(match skills.get_archived(name) {
                Some(_) => format!("{name} is archived; `doorkeep skill restore` brings it back"),
                None => format!("no skill is named {name}; see `doorkeep skill list`"),
            })
        })
    }

    pub(super) fn text_of(&self, name: &str) -> Result<String, Failure> {
        text_file::read(self.file_of(name)?).map_err(Failure::fault)
    }

    pub(super) fn version(&self, name: &str, number: i64) -> Result<SkillVersion, Failure> {
        self.read(|db| db.skills().version(name, number))?.ok_or_else(|| {
            Failure::fault(format!("{name} has no version {number}; see `doorkeep skill list`"))
        })
    }

    pub(super) fn is_required(&self, name: &str) -> bool {
        self.config.all_rules().any(|rule| rule.skill.as_deref() == Some(name))
            || self.config.jobs.iter().any(|job| job.skill.as_deref() == Some(name))
    }
}
