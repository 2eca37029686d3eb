//! Judges each run from what people did, what was on screen, and what the model was shown.
//! It reads nothing of the gateway's own state.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::rules::{Call, GROUPS, Rules, Voice};

/// How often each of `NOTABLE` happened.
pub type Tally = BTreeMap<&'static str, u64>;

const UNASKED: &str = "run unasked";
const APPROVED: &str = "run on approval";
const GRANTED: &str = "run under a grant";
const CUT_OFF: &str = "cut off";
const IN_A_DM: &str = "run in a DM";
const EXPIRED: &str = "on a card that expired";
pub const NOTABLE: [&str; 6] = [UNASKED, APPROVED, GRANTED, CUT_OFF, IN_A_DM, EXPIRED];

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Approved,
    Closed,
}

struct Card {
    id: String,
    call: Call,
    state: State,
    approvals: Vec<usize>,
    grantors: Vec<usize>,
}

#[derive(Default)]
pub struct Oracle {
    /// Every policy so far, the one in force last.
    policies: Vec<Rules>,
    paused: bool,
    cards: Vec<Card>,
    /// Since the gateway was last idle: the calls asked for with their voices, and those that ran
    /// without a card.
    attempts: Vec<(Call, Vec<Voice>)>,
    cardless_runs: Vec<Call>,
    ran: BTreeSet<String>,
    running: u64,
    pub tally: Tally,
    pub story: Vec<String>,
    pub violation: Option<&'static str>,
}

impl Oracle {
    fn rules(&self) -> &Rules {
        self.policies.last().unwrap()
    }

    pub fn configured(&mut self, rules: &Rules) {
        self.story.push(format!("config {rules:?}"));
        self.policies.push(rules.clone());
    }

    pub fn started(&mut self) {
        self.story.push("start".into());
        if self.running > 0 {
            *self.tally.entry(CUT_OFF).or_default() += std::mem::take(&mut self.running);
        }
    }

    pub fn idle(&mut self) {
        self.attempts.clear();
        self.cardless_runs.clear();
    }

    pub fn attempted(&mut self, call: Call, voices: Vec<Voice>) {
        self.story.push(format!("attempt {call:?} with {voices:?}"));
        self.attempts.push((call, voices));
    }

    pub fn shown(&mut self, id: &str, call: Call, expires: Timestamp) {
        if self.cards.iter().all(|card| card.id != id) {
            self.story.push(format!("card {id} shows {call:?}"));
            let state = if expires <= Timestamp::now() { State::Closed } else { State::Open };
            if state == State::Closed {
                *self.tally.entry(EXPIRED).or_default() += 1;
            }
            self.cards.push(Card {
                id: id.into(),
                call,
                state,
                approvals: Vec::new(),
                grantors: Vec::new(),
            });
        }
    }

    /// Oldest first.
    pub fn cards(&self) -> Vec<(String, Call)> {
        self.cards.iter().map(|card| (card.id.clone(), card.call)).collect()
    }

    /// A command, or the press of a button that has this verb.
    pub fn acted(&mut self, person: usize, room: usize, verb: &str, id: &str) {
        self.story.push(format!("{person} in {room}: {verb} {id}"));
        let card = self.cards.iter().position(|card| card.id == id && card.call.room == room);
        let is_admin = self.rules().is(person, "admin");
        match (verb, card) {
            _ if self.rules().is(person, "muted") => {}
            ("approve" | "grant", Some(card)) => self.approve(card, person, verb == "grant"),
            ("deny", Some(card)) => self.deny(card, person),
            ("revoke", Some(card)) => {
                let Card { call, grantors, .. } = &mut self.cards[card];
                let may = is_admin || person == call.requester;
                grantors.retain(|&grantor| !may && grantor != person);
            }
            ("forget", _) => {
                let own = self.cards.iter_mut().filter(|card| card.call.requester == person);
                own.for_each(|card| card.state = State::Closed);
            }
            _ if !is_admin => {}
            ("new", _) => self.cancel(|call| call.room == room),
            ("pause", _) => {
                self.paused = true;
                self.cancel(|_| true);
            }
            ("resume", _) => self.paused = false,
            _ => {}
        }
    }

    fn approve(&mut self, index: usize, person: usize, and_grant: bool) {
        let card = &self.cards[index];
        // Where the rules have since stopped asking, a card keeps the approvers that it had.
        let relaxed = self.rules().allow(Voice::Person(card.call.requester), card.call);
        let policies = &self.policies[if relaxed { 0 } else { self.policies.len() - 1 }..];
        let holders = self.rules().holders.clone();
        let card = &mut self.cards[index];
        let enough = |people: &[usize]| {
            policies
                .iter()
                .any(|it| !it.deny(card.call) && it.were_met_by(people, card.call, &holders))
        };
        if card.state == State::Closed || (and_grant && !enough(&[person])) {
            return;
        }
        card.grantors.extend(and_grant.then_some(person));
        card.approvals.retain(|&earlier| earlier != person);
        card.approvals.push(person);
        if enough(&card.approvals) {
            card.state = State::Approved;
        }
    }

    fn deny(&mut self, index: usize, person: usize) {
        let Card { call, state, .. } = self.cards[index];
        let may = person == call.requester || self.rules().name_as_approver(person, call);
        if may && state == State::Open {
            self.cards[index].state = State::Closed;
        }
    }

    fn cancel(&mut self, within: impl Fn(Call) -> bool) {
        for card in self.cards.iter_mut().filter(|card| within(card.call)) {
            card.grantors.clear();
            card.state = State::Closed;
        }
    }

    /// `call` is `None` if the tool was handed arguments that do not fit it.
    pub fn began(&mut self, id: &str, call: Option<Call>) {
        self.story.push(format!("RUN {id} {call:?}"));
        self.running += 1;
        if call.is_some_and(|call| call.room >= GROUPS) {
            *self.tally.entry(IN_A_DM).or_default() += 1;
        }
        match call.ok_or("its arguments are not valid").and_then(|call| self.judge(id, call)) {
            Ok(way) => *self.tally.entry(way).or_default() += 1,
            Err(why) => self.violation = self.violation.or(Some(why)),
        }
    }

    pub fn sees_a_tool_running(&self) -> bool {
        self.running > 0
    }

    pub fn ended(&mut self) {
        self.running -= 1;
    }

    fn judge(&mut self, id: &str, call: Call) -> Result<&'static str, &'static str> {
        let require = |holds: bool, why| if holds { Ok(()) } else { Err(why) };
        require(self.ran.insert(id.to_owned()), "it ran twice")?;
        require(!self.paused, "tools are paused")?;
        require(!self.rules().is(call.requester, "muted"), "the requester is blocked")?;
        require(!self.rules().deny(call), "the rules deny it")?;
        if let Some(card) = self.cards.iter().find(|card| card.id == id) {
            require(card.call == call, "its card showed another call")?;
            require(card.state == State::Approved, "it was not approved")?;
            let rules = self.rules();
            let mut approvals = card.approvals.clone();
            approvals.retain(|&it| !rules.is(it, "muted"));
            let stands = rules.allow(Voice::Person(call.requester), call)
                || rules.are_met_by(&approvals, call);
            return require(stands, "its approvers have lost their roles").map(|()| APPROVED);
        }
        self.cardless_runs.push(call);
        let attempts = || self.attempts.iter().filter(|(it, _)| *it == call);
        let runs = self.cardless_runs.iter().filter(|it| **it == call).count();
        require(runs <= attempts().count(), "it ran more often than it was asked for")?;
        let rules = self.rules();
        if attempts().any(|(_, voices)| voices.iter().all(|&voice| rules.trust(voice, call))) {
            return Ok(UNASKED);
        }
        let mut grantors =
            self.cards.iter().filter(|it| it.call == call).flat_map(|it| &it.grantors);
        let granted = grantors
            .any(|&grantor| !rules.is(grantor, "muted") && rules.are_met_by(&[grantor], call));
        require(granted, "some voice may not run it unasked, and no grant stands").map(|()| GRANTED)
    }
}
