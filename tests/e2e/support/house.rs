//! Who belongs to the fake's group, and what a platform lets a bot do to them.

use jiff::Timestamp;

use super::cast::*;

/// Owns the group.
pub const OWNER: User = User::new(1100, "Quentin");
/// A moderator above [`ADMIN`].
pub const SENIOR: User = User::new(1103, "Rhea");
pub const BOT_RANK: i64 = 50;

/// [`ADMIN`] is a moderator here, and [`DEPUTY`] is not.
pub struct House {
    pub residents: Vec<Resident>,
    pub bot_has_rights: bool,
    pub pinned: Vec<i64>,
    pub reactions: Vec<(i64, String)>,
    /// Each with its options.
    pub polls: Vec<(String, usize)>,
    /// What the bot has written into Discord's audit log, still percent-encoded.
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Resident {
    pub user: User,
    /// Above 0 they hold every right.
    pub rank: i64,
    pub standing: Standing,
    pub roles: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Member,
    MutedUntil(Timestamp),
    Absent,
    Banned,
}

impl Default for House {
    fn default() -> Self {
        let ranks = [
            (OWNER, 99),
            (BOT, BOT_RANK),
            (SENIOR, 20),
            (ADMIN, 10),
            (DEPUTY, 0),
            (ANN, 0),
            (BOB, 0),
        ];
        let residents = ranks.map(|(user, rank)| Resident {
            user,
            rank,
            standing: Standing::Member,
            roles: Vec::new(),
        });
        let (pinned, reactions, polls, reasons) = Default::default();
        Self {
            residents: residents.into(),
            bot_has_rights: true,
            pinned,
            reactions,
            polls,
            reasons,
        }
    }
}

impl House {
    pub fn find(&mut self, id: i64) -> Option<&mut Resident> {
        self.residents.iter_mut().find(|it| it.user.id == id)
    }

    /// The resident `id`, if the bot may act on them. A platform asks nothing about who wants it.
    pub fn within_reach(&mut self, id: i64) -> Option<&mut Resident> {
        let may = self.bot_has_rights;
        self.find(id).filter(|it| may && it.rank < BOT_RANK)
    }
}

impl Resident {
    pub fn is_member(&self) -> bool {
        matches!(self.standing, Standing::Member | Standing::MutedUntil(_))
    }
}
