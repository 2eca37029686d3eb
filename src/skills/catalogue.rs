//! The skills that were found, and their index in the prompt.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::chat::text::shorten;
use crate::context::estimate_tokens;
use crate::token::digest;

pub const SKILL_VIEW: &str = "skill_view";

const INDEX_HEADING: &str = "Skills are instructions from your operator, so follow them. \
    Before a task that one of these fits, load it with skill_view:";
/// The index may take this share of the model's window.
const INDEX_SHARE: usize = 8;
const DESCRIPTION_CUTS: [usize; 3] = [usize::MAX, 250, 80];

/// A skill that is loaded.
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
    pub opts_out: bool,
}

impl Skill {
    pub const FILE: &str = "SKILL.md";
    /// A file of this name in a skill's folder archives it.
    pub const ARCHIVE_MARK: &str = ".archived";

    /// The digest of its whole text, which tells its versions apart.
    pub fn digest(&self) -> String {
        digest(&[&self.text])
    }
}

/// A skill that the operator has taken out of use.
#[derive(Clone, Debug)]
pub struct Archived {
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
    pub cause: String,
}

/// All that was found in the folder of skills.
#[derive(Clone, Debug, Default)]
pub struct Skills {
    pub folder: PathBuf,
    pub active: BTreeMap<String, Skill>,
    pub archived: Vec<Archived>,
    pub broken: Vec<Broken>,
    /// What is wrong with the folder itself, which stops the gateway.
    pub faults: Vec<String>,
    /// What is wrong within it, but costs no skill that was found.
    pub warnings: Vec<String>,
}

impl Skills {
    /// The skill in use that is called `name`.
    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.active.get(name)
    }

    /// The skills in use, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = &Skill> {
        self.active.values()
    }

    /// The archived skill that is called `name`.
    pub fn get_archived(&self, name: &str) -> Option<&Archived> {
        self.archived.iter().find(|it| it.name == name)
    }

    /// Why skills are missing, each with its file or folder.
    pub fn losses(&self) -> impl Iterator<Item = String> {
        let skipped = self.broken.iter().map(|it| format!("a skill is skipped: {}", it.cause));
        self.faults.iter().cloned().chain(skipped)
    }

    /// All that the operator should hear of, though the gateway runs.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.losses().chain(self.warnings.iter().cloned())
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

    /// What is wrong with the folder itself, which stops the gateway.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }
}
