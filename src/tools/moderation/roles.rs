//! `role_add` and `role_remove`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{id, tidy_id};
use super::scene::{Plan, Scene, nobody};
use crate::chat::{Deed, Right};
use crate::config::Config;
use crate::domain::{Call, Detail, Effects};
use crate::i18n::Phrase;
use crate::tools::{BuiltIn, Output, ToolContext, ToolError};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Holding {
    /// Their id
    user: String,
    /// The role's id
    role: String,
    #[schemars(length(max = 300))]
    reason: Option<String>,
}

impl Holding {
    fn tidy(&mut self) -> Result<(), ToolError> {
        tidy_id(&mut self.user)?;
        tidy_id(&mut self.role)
    }

    /// The member and the role, and whether they hold it.
    async fn look_up(&self, scene: &Scene<'_>) -> Result<(Vec<Detail>, bool), ToolError> {
        let (user, role) = (scene.user(&self.user)?, id(&self.role)?);
        let mut survey = scene.survey(&[user]).await?;
        let Some(found) = survey.roles.remove(&role) else {
            return Err(ToolError::new(
                "find",
                "no role with that id can be given here",
                "ask them to mention the role",
            )
            .phrased(Phrase::ErrorNoRole));
        };
        let person = survey.people.remove(&user).filter(|it| it.is_member).ok_or_else(nobody)?;
        let is_held = person.roles.contains(&role);
        Ok((vec![Detail::Person(user, person.name), Detail::Role(role, found.name)], is_held))
    }
}

/// Gives a member a role.
pub(super) struct AddRole;

impl BuiltIn for AddRole {
    type Arguments = Holding;
    const NAME: &str = "role_add";
    const EFFECTS: Effects = Effects::using(Right::Roles);

    fn description(&self) -> String {
        "Give a member one of the server's roles.".into()
    }

    fn normalise(&self, arguments: &mut Holding, _: &Config) -> Result<(), ToolError> {
        arguments.tidy()
    }

    async fn inspect(
        &self,
        arguments: Holding,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        match arguments.look_up(&scene).await? {
            (_, true) => {
                Err(ToolError::new("check", "they have that role already", "nothing needs doing")
                    .phrased(Phrase::ErrorRoleHeld))
            }
            (details, false) => Ok(details),
        }
    }

    async fn run(
        &self,
        arguments: Holding,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Holding { user, role, reason } = arguments;
        let plan = Plan {
            deed: Deed::AddRole(scene.user(&user)?, id(&role)?),
            summary: format!("gave role {role} to user {user}"),
            undo: Some(format!("{} user={user} role={role}", RemoveRole::NAME)),
        };
        scene.carry_out(plan, reason.as_deref()).await
    }
}

/// Takes a role from a member.
pub(super) struct RemoveRole;

impl BuiltIn for RemoveRole {
    type Arguments = Holding;
    const NAME: &str = "role_remove";
    const EFFECTS: Effects = Effects::using(Right::Roles);

    fn description(&self) -> String {
        "Take a role from a member.".into()
    }

    fn normalise(&self, arguments: &mut Holding, _: &Config) -> Result<(), ToolError> {
        arguments.tidy()
    }

    async fn inspect(
        &self,
        arguments: Holding,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        match arguments.look_up(&scene).await? {
            (details, true) => Ok(details),
            (_, false) => {
                Err(ToolError::new("check", "they do not have that role", "nothing needs doing")
                    .phrased(Phrase::ErrorRoleNotHeld))
            }
        }
    }

    async fn run(
        &self,
        arguments: Holding,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Holding { user, role, reason } = arguments;
        let plan = Plan {
            deed: Deed::RemoveRole(scene.user(&user)?, id(&role)?),
            summary: format!("took role {role} from user {user}"),
            undo: Some(format!("{} user={user} role={role}", AddRole::NAME)),
        };
        scene.carry_out(plan, reason.as_deref()).await
    }
}
