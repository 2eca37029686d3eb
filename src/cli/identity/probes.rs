//! The questions, and who asks each of them where.

use serde::{Deserialize, Serialize};

use super::grade::Cues;
use crate::chat::{Name, Place, PlaceKind};
use crate::cli::Failure;
use crate::platform::Local;
use crate::policy::{Member, Roles};

/// In place of a language's code, every language.
const ALL: &str = "all";

/// The contents of `probes.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probes {
    kinds: Vec<Kind>,
    /// Each is named by its language's code.
    languages: Vec<Kind>,
    pub cues: Cues,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kind {
    name: String,
    senders: Vec<String>,
    questions: Vec<String>,
}

/// The kind of chat in which a probe is asked.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Chat {
    Dm,
    Group,
}

/// One question, with who asks it and where.
#[derive(Clone, Serialize)]
pub struct Probe {
    pub kind: String,
    pub chat: Chat,
    pub sender: String,
    pub question: String,
}

impl Chat {
    pub const BOTH: [Self; 2] = [Self::Dm, Self::Group];

    /// Where its questions are asked.
    pub fn place(self) -> Place {
        match self {
            Self::Dm => Place { kind: PlaceKind::Dm, ..Local::room(2, "") },
            Self::Group => Local::room(1, "General"),
        }
    }

    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Dm => "dm",
            Self::Group => "group",
        }
    }
}

impl Probes {
    /// The probes that are compiled into the program.
    #[expect(clippy::expect_used, reason = "a file in the binary, which the tests parse")]
    pub fn built_in() -> Self {
        toml::from_str(include_str!("probes.toml")).expect("probes.toml is well formed")
    }

    /// Takes the probes of the languages with these `codes` in place of the usual ones, if any is given.
    pub fn in_languages(mut self, codes: &[String]) -> Result<Self, Failure> {
        let is = |code: &String, name: &str| {
            code.split(['-', '_']).next().is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        let known: Vec<_> = self.languages.iter().map(|it| it.name.as_str()).chain([ALL]).collect();
        if let Some(code) = codes.iter().find(|code| !known.iter().any(|name| is(code, name))) {
            return Err(Failure::mistake(format!(
                "there are no probes in `{code}`; give --language one of {}",
                known.join(", ")
            )));
        }
        if !codes.is_empty() {
            self.kinds = std::mem::take(&mut self.languages);
            self.kinds
                .retain(|kind| codes.iter().any(|code| is(code, &kind.name) || is(code, ALL)));
        }
        Ok(self)
    }

    /// The probes to ask. Each sample asks every question in a DM and in a group, with the next
    /// sender in turn.
    pub fn plan(&self, samples: u16, bot: &str) -> Vec<Probe> {
        let mut plan = Vec::new();
        for sample in 0..usize::from(samples) {
            for kind in &self.kinds {
                let senders = kind.senders.iter().cycle().skip(sample);
                for (question, sender) in kind.questions.iter().zip(senders) {
                    let sender = sender.replace("{bot}", bot);
                    let question = question.replace("{sender}", &sender).replace("{bot}", bot);
                    plan.extend(Chat::BOTH.map(|chat| Probe {
                        kind: kind.name.clone(),
                        chat,
                        sender: sender.clone(),
                        question: question.clone(),
                    }));
                }
            }
        }
        plan
    }
}

impl Probe {
    /// The member who asks it.
    pub fn asker(&self) -> Member {
        Member { sender: Local::person(1001, Name::new(&self.sender)), roles: Roles::of([]) }
    }
}
