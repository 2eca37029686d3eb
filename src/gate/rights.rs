//! The rights on the platform that a call rests on. They are looked up each time that they matter.

use super::{Gate, Refusal};
use crate::chat::{Survey, UserId};
use crate::config::Config;
use crate::domain::{Call, Detail};
use crate::policy::{Denial, Exercise, Shortfall};

/// What the platform has just said of everyone whom one call concerns.
pub(super) enum Clearance {
    /// The call is no platform action.
    NotNeeded,
    /// The platform did not say.
    Unknown,
    Known {
        exercise: Exercise,
        survey: Survey,
        right: &'static str,
    },
}

impl Gate {
    /// Asks the platform about the targets of `call`, and about the `actors` on whose word it may run.
    pub(super) async fn clearance(&self, call: &Call, actors: &[UserId]) -> Clearance {
        let Some(exercise) = exercise(call) else { return Clearance::NotNeeded };
        let Some(platform) = self.directory.moderation(call.address()) else {
            return Clearance::Unknown;
        };
        // An id from another platform may be some other person's number here.
        let people = exercise
            .targets
            .iter()
            .chain(actors)
            .filter(|it| it.network == call.address().chat.network);
        let people = Vec::from_iter(people.copied().collect::<std::collections::BTreeSet<_>>());
        match platform.survey(&call.place, &people).await {
            Ok(survey) => {
                Clearance::Known { right: platform.name_of(exercise.right), exercise, survey }
            }
            Err(error) => {
                tracing::warn!(%error, "cannot look up rights");
                Clearance::Unknown
            }
        }
    }
}

impl Clearance {
    /// Whether the call could run on anyone's word.
    pub fn check_bot(&self) -> Result<(), Refusal> {
        self.check(Exercise::check_bot)
    }

    /// Whether `call` may run on the word of any one of `actors`.
    pub fn check_actors(
        &self,
        config: &Config,
        call: &Call,
        actors: &[UserId],
    ) -> Result<(), Refusal> {
        self.check(|exercise, survey| {
            exercise.check_bot(survey)?;
            let is_lent =
                config.at(call.address()).rules.lends(&call.requester.roles, call.judged());
            let each = actors.iter().map(|&actor| exercise.check_person(survey, actor, is_lent));
            each.reduce(Result::or).unwrap_or(Err(Shortfall::LacksRight))
        })
    }

    fn check(
        &self,
        check: impl FnOnce(&Exercise, &Survey) -> Result<(), Shortfall>,
    ) -> Result<(), Refusal> {
        match self {
            Self::NotNeeded => Ok(()),
            Self::Unknown => Err(Refusal::Policy(Denial::Unverified)),
            Self::Known { exercise, survey, right } => {
                check(exercise, survey).map_err(|shortfall| Refusal::Rights { shortfall, right })
            }
        }
    }
}

/// What `call` would do on its platform, going by what was looked up when it was made.
fn exercise(call: &Call) -> Option<Exercise> {
    let right = call.right?;
    let mut exercise = Exercise { right, targets: Vec::new(), role: None };
    for detail in call.details.iter().filter(|_| right.is_over_people()) {
        match detail {
            Detail::Person(id, _) | Detail::Message { author: Some((id, _)), .. } => {
                exercise.targets.push(*id)
            }
            Detail::Role(id, _) => exercise.role = Some(*id),
            _ => {}
        }
    }
    Some(exercise)
}
