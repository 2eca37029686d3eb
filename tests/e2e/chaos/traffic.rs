//! What people and peers do between two kills.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::support::*;

const ROOMS: [Room; 3] = [HALL, YARD, FORUM];

const POLICY: &str = "
[model]
timeout = '1s'
[limits]
pending_approvals = 0
[[rules]]
tools = ['home__blow_fuse']
action = 'allow'
[[rules]]
tools = ['home__unlock_door']
args = { door = 'free.*' }
action = 'allow'
[[rules]]
tools = ['home__unlock_door']
args = { door = 'guarded.*' }
action = 'ask'
approvers = ['admin']
";

/// What was done to the gateway, as only the test knows it.
#[derive(Default)]
pub struct History {
    /// Each with the door that the model tries to unlock for it, which no other question has.
    pub questions: Vec<(Question, Option<String>)>,
    /// The texts of the cards on which an admin pressed Approve.
    pub approved: BTreeSet<String>,
    /// For each kill, the id of the last message before the restart.
    pub kills: Vec<i64>,
}

pub struct Traffic<'w> {
    pub history: History,
    world: &'w World,
    rng: Rng,
    /// Each send with an unknown outcome costs a longer pause, so no process gets two such faults.
    may_hang_up: bool,
}

impl<'w> Traffic<'w> {
    pub async fn new(world: &'w World, seed: u64) -> Self {
        world.start(&format!("{POLICY}{}trusted = true", world.door.over_stdio())).await;
        // On Discord, the very first start reads no history.
        world.settle().await;
        // The first kill is not counted, so it must find nothing in flight.
        world.until("the work to end", || world.install.is_idle().then_some(())).await;
        Self { history: History::default(), world, rng: Rng::with_seed(seed), may_hang_up: true }
    }

    pub async fn run_and_kill(&mut self) {
        // One kill in five comes while the gateway starts, or takes up what the last one left.
        if self.rng.u8(..5) == 0 {
            self.world.install.start();
            self.pause(60_000).await;
        } else {
            self.world.restart().await;
            for _ in 0..self.rng.usize(1..40) {
                self.pause(30_000).await;
                self.act();
            }
            // Mostly within the work on that last step.
            self.pause(4000).await;
        }
        self.world.install.kill();
        // The fakes still read what the process had sent.
        tokio::time::sleep(Duration::from_millis(100)).await;
        let mut ledger = self.world.chat.ledger().lock();
        ledger.faults.clear();
        self.history.kills.push(ledger.last_id);
        drop(ledger);
        self.may_hang_up = true;
        (0..self.rng.u8(..3)).for_each(|_| self.ask());
    }

    /// Lets the gateway finish, with every open card approved.
    pub async fn calm_down(&mut self) {
        self.world.restart().await;
        self.settle().await;
        for card in self.world.cards() {
            self.history.approved.insert(card.text().to_owned());
            self.world.press(ADMIN, &card, "Approve").await;
        }
        self.settle().await;
    }

    async fn settle(&self) {
        for room in ROOMS {
            self.world.say(ADMIN).at(room).answered().await;
        }
        self.world.until("the work to end", || self.world.install.is_idle().then_some(())).await;
    }

    /// By yielding, since a timer would round up to a millisecond.
    async fn pause(&mut self, most_microseconds: u64) {
        let pause = Duration::from_micros(self.rng.u64(..most_microseconds));
        let began = std::time::Instant::now();
        tokio::time::sleep(pause.saturating_sub(Duration::from_millis(2))).await;
        while began.elapsed() < pause {
            tokio::task::yield_now().await;
        }
    }

    fn act(&mut self) {
        match self.rng.u8(..20) {
            0 => self.upset_the_platform(),
            1..=8 => self.press(),
            _ => self.ask(),
        }
    }

    fn ask(&mut self) {
        let mut replies = Vec::from_iter(self.model_fault());
        let kind = self.pick(["", "", "free", "free", "guarded", "guarded", "guarded", "barred"]);
        let door = (!kind.is_empty()).then(|| format!("{kind}{:04}", self.history.questions.len()));
        if let Some(door) = &door {
            let seconds = u8::from(self.rng.u8(..12) == 0);
            let unlock = call(UNLOCK, json!({"door": door, "seconds": seconds}));
            replies.push(Reply::Until(door.clone(), unlock.into()));
        } else if self.rng.u8(..10) == 0 {
            replies.push(call(BLOW_FUSE, json!({})));
        }
        let from = self.pick([ANN, BOB]);
        let room = self.pick(ROOMS);
        self.history.questions.push((self.world.say(from).at(room).model(replies).send(), door));
    }

    fn model_fault(&mut self) -> Option<Reply> {
        let half_an_answer = json!({"choices": [{"delta": {"content": "Well, "}}]});
        match self.rng.u8(..100) {
            0 => Some(Reply::Status(429)),
            1 => Some(Reply::Status(503)),
            2 => Some(Reply::Raw(format!("data: {half_an_answer}\n\n"))),
            3 => Some(Reply::Slowly("It stalls".into(), Duration::from_secs(60))),
            _ => None,
        }
    }

    /// Any card that was ever shown, so that some presses come late, or twice.
    fn press(&mut self) {
        let mut cards = self.world.cards();
        if self.rng.u8(..4) == 0 {
            cards = self.world.posts();
            cards.iter_mut().for_each(|post| post.versions.truncate(1));
            cards.retain(|post| post.button("Approve").is_some());
        }
        let Some(card) = self.rng.choice(cards) else { return };
        let (by, label) = self.pick([
            (ADMIN, "Approve"),
            (DEPUTY, "Approve"),
            (ADMIN, "Approve"),
            (ANN, "Approve"),
            (ADMIN, "Deny"),
        ]);
        if by != ANN && label == "Approve" {
            self.history.approved.insert(card.text().to_owned());
        }
        self.world.chat.press(by, &card, card.button(label).unwrap());
    }

    fn upset_the_platform(&mut self) {
        let op = self.pick([Op::Send, Op::Send, Op::Edit, Op::Poll, Op::History]);
        let fault = match self.rng.u8(..6) {
            0 => return self.world.chat.disconnect(None),
            1 => Fault::RetryAfter(1),
            2 => Fault::EffectThenStatus(502),
            3 | 4 if std::mem::take(&mut self.may_hang_up) => {
                self.pick([Fault::HangUp, Fault::EffectThenHangUp])
            }
            _ => Fault::Status(500),
        };
        self.world.fail(op, fault);
    }

    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.rng.choice(choices).unwrap()
    }
}
