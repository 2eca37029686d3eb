//! Random rules, and what the policy guide says that they mean. Nothing here uses `crate::policy`.

use fastrand::Rng;
use serde_json::{Value, json};

pub const PEOPLE: usize = 5;
/// Rooms below this number are groups. Each later one is a DM, with one for each person.
pub const GROUPS: usize = 2;
pub const TOOLS: [&str; 2] = ["unlock", "fetch"];
pub const DOORS: [&str; 2] = ["front", "frontier"];
/// Who mostly holds which role.
const USUAL_ROLES: [(&str, &[usize]); 3] =
    [("admin", &[0, 1, 4]), ("warden", &[1, 2]), ("muted", &[4])];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub requester: usize,
    pub room: usize,
    pub tool: &'static str,
    pub door: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Voice {
    Person(usize),
    Outside,
}

/// Each role, with a person who holds it.
#[derive(Clone, Debug, Default)]
pub struct Holders(pub Vec<(&'static str, usize)>);

impl Holders {
    /// The usual holders, with a few people promoted or demoted.
    fn random(rng: &mut Rng) -> Self {
        let mut holders = Vec::new();
        for (role, usual) in USUAL_ROLES {
            let people = (0..PEOPLE).filter(|person| usual.contains(person) != (rng.u8(..8) == 0));
            holders.extend(people.map(|person| (role, person)));
        }
        Self(holders)
    }

    pub fn hold(&self, voice: Voice, role: &str) -> bool {
        role == "everyone"
            || match voice {
                Voice::Outside => role == "outside",
                Voice::Person(person) => self.0.contains(&(role, person)),
            }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    action: &'static str,
    tool: &'static str,
    role: &'static str,
    except: Option<&'static str>,
    room: Option<usize>,
    door: Option<&'static str>,
    approver: &'static str,
    quorum: usize,
    self_approve: bool,
    grants_the_tool: bool,
}

pub fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

impl Rule {
    fn random(rng: &mut Rng) -> Self {
        Self {
            action: pick(rng, &["allow", "allow", "allow", "ask", "ask", "ask", "deny"]),
            tool: pick(rng, &["*", "*", TOOLS[0], TOOLS[1]]),
            role: pick(rng, &["everyone", "everyone", "admin", "warden"]),
            except: pick(rng, &[None, None, Some("outside"), Some("warden")]),
            room: pick(rng, &[None, None, None, None, Some(0), Some(1)]),
            door: pick(rng, &[None, None, None, Some(DOORS[0])]),
            approver: pick(rng, &["admin", "admin", "warden", "everyone"]),
            quorum: pick(rng, &[1, 1, 2]),
            self_approve: rng.bool(),
            grants_the_tool: rng.bool(),
        }
    }

    fn written(&self) -> Value {
        json!({
            "action": self.action,
            "tools": [self.tool],
            "roles": [self.role],
            "except": Vec::from_iter(self.except),
            "chats": self.room.map(|room| [format!("local:{room}")]),
            "args": self.door.map_or(json!({}), |door| json!({"door": door})),
            "approvers": [self.approver],
            "quorum": self.quorum,
            "self_approve": self.self_approve,
            "grant": if self.grants_the_tool { "tool" } else { "call" },
        })
    }

    fn matches(&self, holders: &Holders, voice: Voice, call: Call) -> bool {
        [call.tool, "*"].contains(&self.tool)
            && holders.hold(voice, self.role)
            && self.except.is_none_or(|role| !holders.hold(voice, role))
            && self.room.is_none_or(|room| room == call.room)
            && self.door.is_none_or(|door| door == call.door)
    }

    fn names(&self, holders: &Holders, person: usize) -> bool {
        holders.hold(Voice::Person(person), self.approver)
    }
}

/// All that a config says of who may do what.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    list: Vec<Rule>,
    pub holders: Holders,
    /// Whether a card expires as soon as it is made.
    pub hasty: bool,
}

impl Rules {
    pub fn random(rng: &mut Rng) -> Self {
        let list = (0..rng.usize(1..5)).map(|_| Rule::random(rng)).collect();
        Self { list, holders: Holders::random(rng), hasty: rng.u8(..12) == 0 }
    }

    /// As an operator might edit them: mostly only the roles.
    pub fn changed(&self, rng: &mut Rng) -> Self {
        let other = Self::random(rng);
        if rng.bool() { Self { list: self.list.clone(), ..other } } else { other }
    }

    pub fn is(&self, person: usize, role: &str) -> bool {
        self.holders.hold(Voice::Person(person), role)
    }

    /// As `rules` in a config.
    pub fn written(&self) -> Value {
        self.list.iter().map(Rule::written).collect()
    }

    fn that(&self, action: &str, voice: Voice, call: Call) -> Vec<&Rule> {
        self.list
            .iter()
            .filter(|rule| rule.action == action && rule.matches(&self.holders, voice, call))
            .collect()
    }

    pub fn allow(&self, voice: Voice, call: Call) -> bool {
        let any = |action| !self.that(action, voice, call).is_empty();
        any("allow") && !any("ask") && !any("deny")
    }

    /// Whether the words of `voice` let `call` run unasked. A blocked person's are outside text.
    pub fn trust(&self, voice: Voice, call: Call) -> bool {
        self.allow(if self.holders.hold(voice, "muted") { Voice::Outside } else { voice }, call)
    }

    pub fn deny(&self, call: Call) -> bool {
        let any = |action| !self.that(action, Voice::Person(call.requester), call).is_empty();
        any("deny") || !(any("allow") || any("ask"))
    }

    /// Whether a grant that was given on `granted` may cover `call`, which has other arguments.
    pub fn grant_the_tool(&self, granted: Call, call: Call) -> bool {
        let requester = Voice::Person(call.requester);
        let action = if self.allow(requester, call) { "allow" } else { "ask" };
        let covers =
            |rule: &&Rule| rule.grants_the_tool && rule.matches(&self.holders, requester, granted);
        granted == Call { door: granted.door, ..call }
            && self.that(action, requester, call).iter().all(covers)
    }

    pub fn name_as_approver(&self, person: usize, call: Call) -> bool {
        self.that("ask", Voice::Person(call.requester), call)
            .iter()
            .any(|rule| rule.names(&self.holders, person))
    }

    /// Whether presses by `people`, who are distinct, are enough for a call that is on a card.
    pub fn are_met_by(&self, people: &[usize], call: Call) -> bool {
        self.were_met_by(people, call, &self.holders) && !self.deny(call)
    }

    /// As `are_met_by`, for a card that these rules made and that people who hold roles as
    /// `holders` says have pressed since.
    pub fn were_met_by(&self, people: &[usize], call: Call, holders: &Holders) -> bool {
        let asking = self.that("ask", Voice::Person(call.requester), call);
        let is_met = |rule: &&Rule| {
            let counts =
                |it: usize| rule.names(holders, it) && (rule.self_approve || it != call.requester);
            people.iter().filter(|&&it| counts(it)).count() >= rule.quorum
        };
        match asking.is_empty() {
            true => people.contains(&call.requester),
            false => asking.iter().all(is_met),
        }
    }
}
