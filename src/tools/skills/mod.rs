//! `skill_view` and `skill_propose`.

mod propose;
mod view;

use std::sync::Arc;

use super::{BuiltIn, Tool};

/// The two tools.
pub fn skill_tools() -> [Arc<dyn Tool>; 2] {
    [view::SkillView.into_tool(), propose::SkillPropose.into_tool()]
}
