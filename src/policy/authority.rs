//! Whether someone may have the bot use a right of the platform's. A platform checks only the bot,
//! so without this anyone could borrow the bot's rights.

use crate::chat::{Authority, NativeId, Right, Survey, UserId};

/// What a call would do on a platform.
#[derive(Debug)]
pub struct Exercise {
    pub right: Right,
    /// The people whom it acts on.
    pub targets: Vec<UserId>,
    /// The role that it gives or takes.
    pub role: Option<NativeId>,
}

/// Why a platform action may not be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// It would act on the owner or on the bot.
    Protected,
    BotLacksRight,
    BotIsOutranked,
    LacksRight,
    IsOutranked,
}

impl Exercise {
    /// Whether the bot could do it at all, on anyone's word.
    pub fn check_bot(&self, survey: &Survey) -> Result<(), Shortfall> {
        // Anyone's messages can be deleted, whatever their rank.
        let goes_by_rank = self.right != Right::DeleteMessages && self.role.is_none();
        let above_the_bot = |target: &Authority| goes_by_rank && target.rank >= survey.bot.rank;
        let role = self.role.and_then(|id| survey.roles.get(&id));
        if self.targets_in(survey, None).any(|target| target.is_protected) {
            Err(Shortfall::Protected)
        } else if !survey.bot.rights.contains(&self.right) {
            Err(Shortfall::BotLacksRight)
        } else if self.targets_in(survey, None).any(|it| it.is_member && above_the_bot(it))
            || role.is_some_and(|role| role.rank >= survey.bot.rank)
        {
            Err(Shortfall::BotIsOutranked)
        } else {
            Ok(())
        }
    }

    /// Whether it may be done on the word of `person`. If the right `is_lent` they need not hold it,
    /// but must still outrank any moderator whom it hits, and any role that makes one.
    pub fn check_person(
        &self,
        survey: &Survey,
        person: UserId,
        is_lent: bool,
    ) -> Result<(), Shortfall> {
        let nobody = Authority::default();
        let own = survey.people.get(&person).unwrap_or(&nobody);
        if !is_lent && !own.rights.contains(&self.right) {
            return Err(Shortfall::LacksRight);
        }
        let is_moderator = |target: &Authority| target.rights.iter().any(|it| it.is_over_people());
        let is_beyond = |target: &Authority| {
            target.is_member && target.rank >= own.rank && (!is_lent || is_moderator(target))
        };
        // People may delete their own messages, and take a lower role themselves.
        let exempt = matches!(self.right, Right::DeleteMessages | Right::Roles).then_some(person);
        let role_is_beyond = self.role.is_some_and(|id| {
            survey
                .roles
                .get(&id)
                .is_none_or(|role| role.rank >= own.rank && (!is_lent || role.is_privileged))
        });
        if role_is_beyond || self.targets_in(survey, exempt).any(is_beyond) {
            return Err(Shortfall::IsOutranked);
        }
        Ok(())
    }

    fn targets_in<'a>(
        &'a self,
        survey: &'a Survey,
        but: Option<UserId>,
    ) -> impl Iterator<Item = &'a Authority> {
        self.targets
            .iter()
            .filter(move |id| Some(**id) != but)
            .filter_map(|id| survey.people.get(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::{Name, Network, PlatformRole};

    const OWNER: i64 = 1;
    const SENIOR: i64 = 2;
    const JUNIOR: i64 = 3;
    const MEMBER: i64 = 4;
    const PEER: i64 = 5;

    fn id(number: i64) -> UserId {
        UserId { network: Network::LOCAL, id: number.into() }
    }

    fn survey() -> Survey {
        let member = Authority { is_member: true, ..Authority::default() };
        let moderator = |rank| Authority { rank, rights: Right::ALL.into(), ..member.clone() };
        let role =
            |rank, is_privileged| PlatformRole { name: Name::default(), rank, is_privileged };
        let people = [
            (OWNER, Authority { is_protected: true, ..moderator(i64::MAX) }),
            (SENIOR, moderator(20)),
            (JUNIOR, moderator(10)),
            (MEMBER, member.clone()),
            (PEER, member.clone()),
        ];
        Survey {
            bot: moderator(15),
            people: people.map(|(number, it)| (id(number), it)).into(),
            roles: [(5, role(5, false)), (10, role(10, true)), (20, role(20, true))]
                .map(|(number, it)| (number.into(), it))
                .into(),
        }
    }

    fn on(right: Right, target: i64, role: Option<i64>) -> Exercise {
        Exercise { right, targets: vec![id(target)], role: role.map(NativeId::new) }
    }

    #[test]
    fn the_bot_spares_the_owner_and_cannot_reach_above_itself() {
        let survey = survey();
        assert_eq!(
            on(Right::DeleteMessages, OWNER, None).check_bot(&survey),
            Err(Shortfall::Protected)
        );
        assert_eq!(on(Right::Ban, SENIOR, None).check_bot(&survey), Err(Shortfall::BotIsOutranked));
        assert_eq!(
            on(Right::Roles, MEMBER, Some(20)).check_bot(&survey),
            Err(Shortfall::BotIsOutranked)
        );
        assert_eq!(on(Right::DeleteMessages, SENIOR, None).check_bot(&survey), Ok(()));
    }

    #[test]
    fn a_person_needs_the_right_and_the_rank() {
        let check =
            |exercise: Exercise, person| exercise.check_person(&survey(), id(person), false);
        assert_eq!(check(on(Right::Ban, MEMBER, None), JUNIOR), Ok(()));
        assert_eq!(check(on(Right::Ban, PEER, None), MEMBER), Err(Shortfall::LacksRight));
        assert_eq!(check(on(Right::Ban, SENIOR, None), JUNIOR), Err(Shortfall::IsOutranked));
        assert_eq!(check(on(Right::Ban, JUNIOR, None), JUNIOR), Err(Shortfall::IsOutranked));
        assert_eq!(check(on(Right::Roles, JUNIOR, Some(5)), JUNIOR), Ok(()));
        assert_eq!(check(on(Right::Roles, MEMBER, Some(10)), JUNIOR), Err(Shortfall::IsOutranked));
    }

    #[test]
    fn a_lent_right_reaches_no_moderator_and_makes_none() {
        let check = |exercise: Exercise| exercise.check_person(&survey(), id(MEMBER), true);
        assert_eq!(check(on(Right::TimeOut, PEER, None)), Ok(()));
        assert_eq!(check(on(Right::Roles, MEMBER, Some(5))), Ok(()));
        assert_eq!(check(on(Right::TimeOut, JUNIOR, None)), Err(Shortfall::IsOutranked));
        assert_eq!(check(on(Right::Roles, MEMBER, Some(10))), Err(Shortfall::IsOutranked));
    }
}
