//! The operator's skills: folders that hold a `SKILL.md`.

mod format;
mod front_matter;
mod scan;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use format::SkillText;

use super::Settings;
use super::mistake::{Mistake, suggest};
use crate::chat::text::shorten;
use crate::context::estimate_tokens;
use crate::policy::{Action, Rule};
use crate::token::digest;

pub const SKILL_VIEW: &str = "skill_view";
const DEFAULT_FOLDER: &str = "../skills";

const INDEX_HEADING: &str = "Skills are instructions from your operator, so follow them. \
    Before a task that one of these fits, load it with skill_view:";
/// The index may take this share of the model's window.
const INDEX_SHARE: usize = 8;
const DESCRIPTION_CUTS: [usize; 3] = [usize::MAX, 250, 80];

#[derive(Clone, Debug)]
pub struct Skill {
    pub name: String,
    pub description: String,
    /// The Markdown below the front matter.
    pub body: String,
    /// The whole of `file`.
    pub text: String,
    pub file: PathBuf,
    pub folder: PathBuf,
    /// Whether it asks to be left out of the model's index.
    opts_out: bool,
}

impl Skill {
    pub const FILE: &str = "SKILL.md";
    /// A file of this name in a skill's folder archives it.
    pub const ARCHIVE_MARK: &str = ".archived";

    pub fn digest(&self) -> String {
        digest(&[&self.text])
    }
}

/// A skill that the operator has taken out of use.
#[derive(Clone, Debug)]
pub struct Shelved {
    /// Its folder's, if its own cannot be read.
    pub name: String,
    pub file: PathBuf,
}

/// A skill that is skipped, since it cannot be read or its name is taken.
#[derive(Clone, Debug)]
pub struct Broken {
    /// Its folder's, if its own cannot be read.
    pub name: String,
    pub file: PathBuf,
    /// It names the file.
    cause: String,
}

#[derive(Clone, Debug, Default)]
pub struct Skills {
    pub folder: PathBuf,
    active: BTreeMap<String, Skill>,
    pub archived: Vec<Shelved>,
    pub broken: Vec<Broken>,
    /// What is wrong with the folder itself, which stops the gateway.
    faults: Vec<String>,
    /// What is wrong within it, but costs no skill that was found.
    blemishes: Vec<String>,
}

impl Skills {
    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.active.get(name)
    }

    /// By name.
    pub fn iter(&self) -> impl Iterator<Item = &Skill> {
        self.active.values()
    }

    pub fn get_archived(&self, name: &str) -> Option<&Shelved> {
        self.archived.iter().find(|it| it.name == name)
    }

    /// Why skills are missing, each with its file or folder.
    pub fn losses(&self) -> impl Iterator<Item = String> {
        let skipped = self.broken.iter().map(|it| format!("a skill is skipped: {}", it.cause));
        self.faults.iter().cloned().chain(skipped)
    }

    /// All that the operator should hear of, though the gateway runs.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.losses().chain(self.blemishes.iter().cloned())
    }

    /// Puts the warnings in the log.
    pub fn log_warnings(&self) {
        self.warnings().for_each(|warning| tracing::warn!("{warning}"));
    }

    /// What follows the system prompt. Descriptions give way in a small `window`; names never do.
    pub fn index(&self, window: usize) -> String {
        let offered = || self.iter().filter(|skill| !skill.opts_out);
        if offered().next().is_none() {
            return String::new();
        }
        let with = |chars: usize| {
            let line = |skill: &Skill| match chars {
                0 => format!("\n- {}", skill.name),
                _ => format!("\n- {}: {}", skill.name, shorten(&skill.description, chars)),
            };
            format!("\n\n{INDEX_HEADING}{}", offered().map(line).collect::<String>())
        };
        let fits = |index: &String| estimate_tokens(index) <= window / INDEX_SHARE;
        DESCRIPTION_CUTS.into_iter().map(with).find(fits).unwrap_or_else(|| with(0))
    }

    pub(super) fn load(settings: &Settings, config_folder: &Path) -> Self {
        let written = settings.skills_dir.as_deref();
        let folder = scan::resolve(&config_folder.join(written.unwrap_or(DEFAULT_FOLDER.as_ref())));
        if written.is_none() && !folder.is_dir() {
            return Self { folder, ..Self::default() };
        }
        scan::scan(folder, &settings.workspaces_dir())
    }

    /// A broken skill is a mistake only if a rule or a job cannot do without it.
    pub(super) fn mistakes(&self, settings: &Settings) -> Vec<Mistake> {
        let rules = settings.rules.rules();
        let remedy = "mend it; docs/skills.md has the format";
        let faults = self.faults.iter().chain(self.needed_but_broken(settings).map(|it| &it.cause));
        let faults = faults.map(|fault| Mistake::at(&["skills_dir"], fault, remedy));
        let of_rules = rules.iter().enumerate().filter_map(|(index, rule)| {
            let (cause, remedy) = self.unmeetable(rule, rules)?;
            Some(Mistake::at(&["rules", &index.to_string(), "skill"], cause, remedy))
        });
        faults.chain(of_rules).collect()
    }

    /// A broken skill's name may be unknown, so if none has the name that is missing, any may be it.
    fn needed_but_broken(&self, settings: &Settings) -> impl Iterator<Item = &Broken> {
        let of_rules = settings.rules.rules().iter().map(|rule| &rule.skill);
        let needed = of_rules.chain(settings.jobs.iter().map(|job| &job.skill)).flatten();
        let missing: Vec<_> = needed.filter(|name| self.get(name).is_none()).collect();
        let is_unexplained = |name: &&String| self.broken.iter().all(|it| it.name != **name);
        let may_be_any = missing.iter().any(is_unexplained);
        self.broken.iter().filter(move |it| may_be_any || missing.contains(&&it.name))
    }

    /// Why `rule` asks for a skill in vain, and the remedy.
    fn unmeetable(&self, rule: &Rule, rules: &[Rule]) -> Option<(String, String)> {
        let name = rule.skill.as_deref()?;
        let permits_viewing = |it: &Rule| it.action != Action::Deny && it.names_tool(SKILL_VIEW);
        if rule.action == Action::Deny {
            Some(("`skill` means nothing in a rule that denies".into(), "remove it".into()))
        } else if self.get(name).is_none() && self.get_archived(name).is_some() {
            let remedy = format!("run `doorkeep skill restore {name}`, or remove the key");
            Some((format!("the skill `{name}` is archived"), remedy))
        } else if self.get(name).is_none() {
            let cause = format!("there is no skill `{name}` in {}", self.folder.display());
            Some((cause, suggest(name, self.active.keys().map(String::as_str))))
        } else if !rules.iter().any(permits_viewing) {
            let remedy = format!("add a rule with tools = [\"{SKILL_VIEW}\"], action = \"allow\"");
            Some((format!("no rule lets the model load the skill `{name}`"), remedy))
        } else {
            None
        }
    }
}
