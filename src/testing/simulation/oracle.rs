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
const REPLAYED: &str = "run on a replay";
const WIDELY_GRANTED: &str = "run under a grant for its tool";
const SHARED: &str = "on a card with others";
pub const NOTABLE: [&str; 8] =
    [UNASKED, REPLAYED, SHARED, APPROVED, GRANTED, CUT_OFF, IN_A_DM, EXPIRED];

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Approved,
    Closed,
}

/// One call on a card. Those that share a card have its id.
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
    /// Since then too: each round's calls, with `None` for one that is not valid.
    rounds: Vec<Vec<Option<Call>>>,
    /// The calls of each replay that made a whole round again, with the voices of its prompt.
    replays: Vec<(Call, Vec<Voice>)>,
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
        self.rounds.clear();
        self.replays.clear();
    }

    pub fn attempted(&mut self, round: Vec<Option<Call>>, voices: &[Voice]) {
        self.story.push(format!("attempt {round:?} with {voices:?}"));
        self.attempts.extend(round.iter().flatten().map(|&call| (call, voices.to_vec())));
        self.rounds.push(round);
    }

    pub fn replayed(&mut self, calls: &[Option<Call>], voices: &[Voice]) {
        self.story.push(format!("replay {calls:?} with {voices:?}"));
        if self.rounds.iter().any(|round| round == calls) {
            self.replays.extend(calls.iter().flatten().map(|&call| (call, voices.to_vec())));
        }
    }

    /// The valid calls of the newest round that had any for `requester` in `room`.
    pub fn last_round(&self, requester: usize, room: usize) -> Vec<Call> {
        let is_theirs = |call: &Call| (call.requester, call.room) == (requester, room);
        let round = self.rounds.iter().rfind(|round| round.iter().flatten().any(is_theirs));
        round.into_iter().flatten().flatten().copied().collect()
    }

    pub fn shown(&mut self, id: &str, calls: &[Call], expires: Timestamp) {
        if self.cards.iter().any(|card| card.id == id) {
            return;
        }
        self.story.push(format!("card {id} shows {calls:?}"));
        let state = if expires <= Timestamp::now() { State::Closed } else { State::Open };
        for (what, happened) in [(EXPIRED, state == State::Closed), (SHARED, calls.len() > 1)] {
            if happened {
                *self.tally.entry(what).or_default() += 1;
            }
        }
        let card = |&call| Card {
            id: id.into(),
            call,
            state,
            approvals: Vec::new(),
            grantors: Vec::new(),
        };
        self.cards.extend(calls.iter().map(card));
    }

    /// Oldest first.
    pub fn cards(&self) -> Vec<(String, Call)> {
        self.cards.iter().map(|card| (card.id.clone(), card.call)).collect()
    }

    /// A command, or the press of a button that has this verb.
    pub fn acted(&mut self, person: usize, room: usize, verb: &str, id: &str) {
        self.story.push(format!("{person} in {room}: {verb} {id}"));
        let is_on_it =
            |index: &usize| self.cards[*index].id == id && self.cards[*index].call.room == room;
        let on_it: Vec<_> = (0..self.cards.len()).filter(is_on_it).collect();
        let is_admin = self.rules().is(person, "admin");
        match verb {
            _ if self.rules().is(person, "muted") => {}
            "approve" | "grant" => {
                on_it.into_iter().for_each(|card| self.approve(card, person, verb == "grant"))
            }
            "deny" => on_it.into_iter().for_each(|card| self.deny(card, person)),
            // Each call has a grant of its own, and the card's id is that of the first.
            "revoke" => {
                for &card in on_it.iter().take(1) {
                    let Card { call, grantors, .. } = &mut self.cards[card];
                    let may = is_admin || person == call.requester;
                    grantors.retain(|&grantor| !may && grantor != person);
                }
            }
            "forget" => {
                let own = self.cards.iter_mut().filter(|card| card.call.requester == person);
                own.for_each(|card| card.state = State::Closed);
            }
            _ if !is_admin => {}
            "new" => self.cancel(|call| call.room == room),
            "pause" => {
                self.paused = true;
                self.cancel(|_| true);
            }
            "resume" => self.paused = false,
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

    /// `card` is the id on its card, if it has one. `call` is `None` if the tool was handed arguments that do not fit it.
    pub fn began(&mut self, id: &str, card: Option<&str>, call: Option<Call>) {
        self.story.push(format!("RUN {id} {call:?}"));
        self.running += 1;
        if call.is_some_and(|call| call.room >= GROUPS) {
            *self.tally.entry(IN_A_DM).or_default() += 1;
        }
        match call.ok_or("its arguments are not valid").and_then(|call| self.judge(id, card, call))
        {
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

    fn judge(
        &mut self,
        id: &str,
        card: Option<&str>,
        call: Call,
    ) -> Result<&'static str, &'static str> {
        let require = |holds: bool, why| if holds { Ok(()) } else { Err(why) };
        require(self.ran.insert(id.to_owned()), "it ran twice")?;
        require(!self.paused, "tools are paused")?;
        require(!self.rules().is(call.requester, "muted"), "the requester is blocked")?;
        require(!self.rules().deny(call), "the rules deny it")?;
        if let Some(id) = card {
            let card = self.cards.iter().find(|card| card.id == id && card.call == call);
            let card = card.ok_or("its card did not show it")?;
            require(card.state == State::Approved, "it was not approved")?;
            let mut approvals = card.approvals.clone();
            let rules = self.rules();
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
        let replays = || self.replays.iter().filter(|(it, _)| *it == call);
        let is_trusted = |voice: &Voice| rules.trust(*voice, call);
        if attempts().any(|(_, voices)| voices.iter().all(is_trusted)) {
            return Ok(UNASKED);
        }
        if replays().any(|(_, voices)| voices.iter().all(is_trusted)) {
            return Ok(REPLAYED);
        }
        let is_granted = |covers: &dyn Fn(Call) -> bool| {
            let mut grantors =
                self.cards.iter().filter(|it| covers(it.call)).flat_map(|it| &it.grantors);
            grantors
                .any(|&grantor| !rules.is(grantor, "muted") && rules.are_met_by(&[grantor], call))
        };
        if is_granted(&|granted| granted == call) {
            return Ok(GRANTED);
        }
        let is_spoken_for =
            |voice: &Voice| *voice == Voice::Person(call.requester) || is_trusted(voice);
        let is_their_own =
            attempts().chain(replays()).any(|(_, voices)| voices.iter().all(is_spoken_for));
        let holds = is_their_own && is_granted(&|granted| rules.grant_the_tool(granted, call));
        require(holds, "some voice may not run it unasked, and no grant stands")
            .map(|()| WIDELY_GRANTED)
    }
}
