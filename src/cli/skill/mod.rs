//! `doorkeep skill`: review drafts, and keep the skills in order.

mod change;
mod diff;
mod folder;
mod list;

use clap::{Args, Subcommand};

use self::folder::SkillFolder;
use super::{ConfigFile, Failure, Listing};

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
