//! `member_timeout`, `member_kick`, `member_ban` and `member_unban`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{in_one_unit, period, tidy_id};
use super::scene::{Plan, Scene};
use crate::chat::{Deed, Right};
use crate::config::Config;
use crate::domain::{Call, Detail, Effects};
use crate::i18n::Phrase;
use crate::tools::{BuiltIn, Output, ToolContext, ToolError};

/// One platform takes an end that is less than half a minute away for none at all.
const SHORTEST: Duration = Duration::from_mins(1);
const LONGEST: Duration = Duration::from_hours(28 * 24);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Muting {
    /// Their id
    user: String,
    /// From 1m to 28d. 0s lifts a time-out
    duration: String,
    #[schemars(length(max = 300))]
    reason: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Person {
    /// Their id
    user: String,
    #[schemars(length(max = 300))]
    reason: Option<String>,
}

/// Mutes a member for a while.
pub(super) struct TimeOut;

impl BuiltIn for TimeOut {
    type Arguments = Muting;
    const NAME: &str = "member_timeout";
    const EFFECTS: Effects = Effects::using(Right::TimeOut);

    fn description(&self) -> String {
        "Mute a member for a while.".into()
    }

    fn normalise(&self, arguments: &mut Muting, _: &Config) -> Result<(), ToolError> {
        let length = period(&arguments.duration)?;
        if length > LONGEST {
            return Err(ToolError::new(
                "check",
                "a time-out lasts 28 days at most",
                "give a shorter one",
            )
            .phrased(Phrase::ErrorLongTimeOut));
        }
        arguments.duration =
            in_one_unit(if length.is_zero() { length } else { length.max(SHORTEST) });
        tidy_id(&mut arguments.user)
    }

    async fn inspect(
        &self,
        arguments: Muting,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        member(&scene, &arguments.user).await
    }

    async fn run(
        &self,
        arguments: Muting,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Muting { user: id, duration, reason } = arguments;
        let user = scene.user(&id)?;
        let plan = match period(&duration)? {
            Duration::ZERO => Plan {
                deed: Deed::LiftTimeOut(user),
                summary: format!("lifted the time-out of user {id}"),
                undo: None,
            },
            length => Plan {
                deed: Deed::TimeOut(user, length),
                summary: format!("timed out user {id} for {duration}"),
                undo: Some(format!("{} user={id} duration=0s", Self::NAME)),
            },
        };
        scene.carry_out(plan, reason.as_deref()).await
    }
}

/// Removes a member, who may come back.
pub(super) struct Kick;

impl BuiltIn for Kick {
    type Arguments = Person;
    const NAME: &str = "member_kick";
    const EFFECTS: Effects = Effects::using(Right::Kick);

    fn description(&self) -> String {
        "Remove a member, who may join again.".into()
    }

    fn normalise(&self, arguments: &mut Person, _: &Config) -> Result<(), ToolError> {
        tidy_id(&mut arguments.user)
    }

    async fn inspect(
        &self,
        arguments: Person,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        member(&scene, &arguments.user).await
    }

    async fn run(
        &self,
        arguments: Person,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Person { user: id, reason } = arguments;
        let plan = Plan {
            deed: Deed::Kick(scene.user(&id)?),
            summary: format!("removed user {id}"),
            undo: None,
        };
        scene.carry_out(plan, reason.as_deref()).await
    }
}

/// Removes someone and keeps them out.
pub(super) struct Ban;

impl BuiltIn for Ban {
    type Arguments = Person;
    const NAME: &str = "member_ban";
    const EFFECTS: Effects = Effects::using(Right::Ban);

    fn description(&self) -> String {
        "Remove someone and keep them out.".into()
    }

    fn normalise(&self, arguments: &mut Person, _: &Config) -> Result<(), ToolError> {
        tidy_id(&mut arguments.user)
    }

    async fn inspect(
        &self,
        arguments: Person,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        let user = scene.user(&arguments.user)?;
        Ok(vec![Detail::Person(user, scene.person(user).await?.name)])
    }

    async fn run(
        &self,
        arguments: Person,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Person { user: id, reason } = arguments;
        let undo = Some(format!("{} user={id}", Unban::NAME));
        let plan =
            Plan { deed: Deed::Ban(scene.user(&id)?), summary: format!("banned user {id}"), undo };
        scene.carry_out(plan, reason.as_deref()).await
    }
}

/// Lets someone who was banned join again.
pub(super) struct Unban;

impl BuiltIn for Unban {
    type Arguments = Person;
    const NAME: &str = "member_unban";
    const EFFECTS: Effects = Effects::using(Right::Ban);

    fn description(&self) -> String {
        "Let a banned person join again.".into()
    }

    fn normalise(&self, arguments: &mut Person, _: &Config) -> Result<(), ToolError> {
        tidy_id(&mut arguments.user)
    }

    async fn inspect(
        &self,
        arguments: Person,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let scene = Scene::of(call, context)?;
        let user = scene.user(&arguments.user)?;
        match scene.person(user).await? {
            person if person.is_member => Err(ToolError::new(
                "check",
                "they are a member, and not banned",
                "nothing needs doing",
            )
            .phrased(Phrase::ErrorNotBanned)),
            person => Ok(vec![Detail::Person(user, person.name)]),
        }
    }

    async fn run(
        &self,
        arguments: Person,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let scene = Scene::of(call, context)?;
        let Person { user: id, reason } = arguments;
        let undo = Some(format!("{} user={id}", Ban::NAME));
        let plan = Plan {
            deed: Deed::Unban(scene.user(&id)?),
            summary: format!("lifted the ban on user {id}"),
            undo,
        };
        scene.carry_out(plan, reason.as_deref()).await
    }
}

/// The person with the id that is `written`, who must be in the group.
async fn member(scene: &Scene<'_>, written: &str) -> Result<Vec<Detail>, ToolError> {
    let user = scene.user(written)?;
    match scene.person(user).await? {
        person if person.is_member => Ok(vec![Detail::Person(user, person.name)]),
        _ => Err(ToolError::new(
            "find",
            "they are not a member here",
            "only a ban reaches someone who has left",
        )
        .phrased(Phrase::ErrorNotMember)),
    }
}
