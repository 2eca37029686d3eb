//! The people whom one person can play.

use std::collections::BTreeSet;

use super::Local;
use crate::chat::{Name, Sender};
use crate::policy::{ADMIN, Roster};

const FIRST_SPEAKER: &str = "Ann";

/// The made-up people of a local room, one of whom is speaking.
pub struct Cast {
    people: Vec<Sender>,
    speaker: Sender,
}

impl Cast {
    /// Gives each role a holder of the same name. It goes by id, as every right does.
    pub fn new(roster: &mut Roster) -> Self {
        let speaker = Local::person(1, Name::new(FIRST_SPEAKER));
        let mut cast = Self { people: vec![speaker.clone()], speaker };
        let roles: BTreeSet<_> = roster.names().chain([ADMIN]).map(str::to_owned).collect();
        for role in roles {
            roster.add(&role, cast.person(Name::new(&role)).id);
        }
        cast
    }

    /// Who is speaking now.
    pub fn speaker(&self) -> &Sender {
        &self.speaker
    }

    /// Makes the person called `name` the speaker.
    pub fn switch_to(&mut self, name: Name) {
        self.speaker = self.person(name);
    }

    /// Whoever has this name in any case, or else a newcomer.
    fn person(&mut self, name: Name) -> Sender {
        let wanted = name.as_str().to_lowercase();
        if let Some(known) = self.people.iter().find(|it| it.name.as_str().to_lowercase() == wanted)
        {
            return known.clone();
        }
        let newcomer =
            Local::person(self.people.last().map_or(1, |last| last.id.id.number() + 1), name);
        self.people.push(newcomer.clone());
        newcomer
    }
}
