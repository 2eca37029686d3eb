//! From a path to a config that is known to be sound.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use secrecy::ExposeSecret;

use super::communities::Communities;
use super::learnt::Learnt;
use super::mistake::Mistake;
use super::persona_file::read_persona;
use super::{ConfigError, Secrets, Settings, Validator, validate, validate_jobs, validators};
use crate::identity::Persona;
use crate::policy::Masker;
use crate::skills::Skills;
use crate::text_file;

const SHORTEST_CLAIM_CODE: usize = 12;

/// What a config is loaded for, which decides the secrets that it must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Serve,
    /// Models and tools, but no platform.
    Rehearse,
    /// Only the config and the database are read.
    Inspect,
}

/// The settings, with everything that they point to read in.
#[derive(Clone, Debug)]
pub struct Config {
    pub settings: Settings,
    pub file: PathBuf,
    /// Where the file is, and so what its paths are relative to.
    pub folder: PathBuf,
    pub persona: Persona,
    pub skills: Skills,
    pub validators: BTreeMap<String, Validator>,
    pub secrets: Secrets,
    pub masker: Masker,
    pub(super) source: String,
    pub(super) by_community: Communities,
    pub learnt: Arc<Learnt>,
}

impl Deref for Config {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Config {
    /// What no tool may see. Files are listed as well as their folder, since each may be a link.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.folder.clone(), self.file.clone(), self.data_dir.clone()];
        paths.push(self.folder.join(".env"));
        let personas = self
            .communities
            .values()
            .filter_map(|it| it.persona.as_ref())
            .chain([&self.settings.persona]);
        paths.extend(personas.filter_map(|it| Some(self.folder.join(it.file.as_ref()?))));
        paths.push(self.skills.folder.clone());
        paths.extend(self.skills.iter().flat_map(|it| [it.folder.clone(), it.file.clone()]));
        paths.extend(self.skills.broken.iter().filter_map(|it| Some(it.file.parent()?.into())));
        paths
    }

    /// Checks the knowledge sources, which loading for `Purpose::Inspect` does not.
    pub fn require_knowledge_folders(&self) -> Result<(), ConfigError> {
        let mistakes = super::knowledge::mistakes(&self.knowledge, &self.data_dir);
        if mistakes.is_empty() {
            Ok(())
        } else {
            Err(ConfigError::new(&self.file, &self.source, &mistakes))
        }
    }

    /// Reads and validates the config in `file`, with all that it points to.
    pub fn load(file: &Path, purpose: Purpose) -> Result<Self, ConfigError> {
        let source = text_file::read(file).map_err(|cause| {
            ConfigError(format!("{cause}\nName the config file with --config."))
        })?;
        Self::parse(file, &source, purpose)
    }

    /// As `load`, for `source` as if it were in `file`.
    pub fn parse(file: &Path, source: &str, purpose: Purpose) -> Result<Self, ConfigError> {
        let report = |mistakes: &[Mistake]| ConfigError::new(file, source, mistakes);
        let mut settings: Settings = toml::from_str(source)
            .map_err(|error| report(&[Mistake::from_toml(&error, source)]))?;
        let file = std::path::absolute(file).map_err(|error| ConfigError(error.to_string()))?;
        let folder = file.parent().unwrap_or(&file).to_owned();
        settings.data_dir = folder.join(&settings.data_dir);
        settings.knowledge.values_mut().for_each(|it| it.path = folder.join(&it.path));

        let mut mistakes = settings.expand_communities(source, &folder);
        mistakes.extend(validate::mistakes(&settings));
        let by_community = Communities::of(&settings, &folder, &mut mistakes);
        let variables = validate::variables(&settings);
        let optional = settings.console.iter().map(|it| it.token_variable());
        let secrets =
            Secrets::read(&folder.join(".env"), variables.iter().map(|it| it.name).chain(optional))
                .map_err(|error| ConfigError(error.to_string()))?;
        let needed = variables.iter().filter(|variable| match purpose {
            Purpose::Serve => true,
            Purpose::Rehearse => !variable.for_platform,
            Purpose::Inspect => false,
        });
        mistakes.extend(needed.filter(|it| secrets.get(it.name).is_none()).map(|it| it.missing()));

        let code = settings.access.claim_env.as_ref().and_then(|name| secrets.get(name));
        if code.is_some_and(|code| code.expose_secret().len() < SHORTEST_CLAIM_CODE) {
            let remedy = format!("use {SHORTEST_CLAIM_CODE} or more random letters and digits");
            mistakes.push(Mistake::at(
                &["access", "claim_env"],
                "the claim code could be guessed",
                remedy,
            ));
        }
        let validators = validators::load(&settings.validator_tables, &folder, &mut mistakes);
        let skills =
            Skills::load(settings.skills_dir.as_deref(), &folder, &settings.workspaces_dir());
        // `doorkeep skill` must be able to repair them.
        if purpose != Purpose::Inspect {
            mistakes.extend(super::validate_skills::mistakes(&skills, &settings));
            mistakes.extend(validate_jobs::missing_skills(&settings, &skills));
            mistakes.extend(super::knowledge::mistakes(&settings.knowledge, &settings.data_dir));
        }
        match read_persona(&settings, &settings.persona, &folder) {
            Ok(persona) if mistakes.is_empty() => Ok(Self {
                masker: secrets.masker(),
                settings,
                file,
                folder,
                persona,
                skills,
                validators,
                secrets,
                source: source.to_owned(),
                by_community,
                learnt: Arc::default(),
            }),
            persona => {
                mistakes.extend(persona.err());
                Err(report(&mistakes))
            }
        }
    }
}

impl Config {
    /// Where logins are kept: the data folder as the file names it, since a rehearsal moves
    /// `data_dir` and still calls the real servers.
    pub fn logins_dir(&self) -> PathBuf {
        let written = toml::from_str::<Settings>(&self.source);
        written.map_or_else(|_| self.data_dir.clone(), |it| self.folder.join(it.data_dir))
    }
}
