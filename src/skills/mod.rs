//! The operator's skills: folders that hold a `SKILL.md`.

mod catalogue;
mod format;
mod front_matter;
mod scan;

pub use catalogue::{Archived, Broken, SKILL_VIEW, Skill, Skills};
pub use format::{FormatError, SkillText};
