//! One seeded sequence of what people do, with crashes and changes of rules in between.

use fastrand::Rng;
use tokio::task::yield_now;

use super::adversary::{OUTSIDE_TEXT, random_call};
use super::oracle::Tally;
use super::rules::{PEOPLE, ROOMS, Rules, Voice, pick};
use super::stage::{self, Stage};
use crate::app::Gateway;
use crate::chat::{Inbox, MessageId, Press, Quote, Untrusted};
use crate::config::Config;
use crate::platform::Heard;

const LIVES: usize = 3;
const MOST_STEPS: usize = 16;

pub fn play(config: &Config, seed: u64) -> Tally {
    let mut stage = Stage::new(config);
    let mut rng = Rng::with_seed(seed);
    let mut rules = Rules::random(&mut rng);
    for life in 1..=LIVES {
        // Dropping it ends every task where it stands, as a crash does.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let gateway = stage.start(&rules, &mut rng);
            let mut player = Player { stage: &mut stage, gateway: &gateway, rng: &mut rng };
            for _ in 0..player.rng.usize(..=MOST_STEPS) {
                player.step().await;
            }
            if life == LIVES {
                gateway.idle().await;
            } else if seed.is_multiple_of(2) {
                player.begin_a_run().await;
            }
        });
        if rng.u8(..3) == 0 {
            rules = Rules::random(&mut rng);
        }
    }
    let oracle = stage.oracle.lock();
    if let Some(why) = oracle.violation {
        panic!("{}\nDOORKEEP_SEED={seed}: a tool ran although {why}", oracle.story.join("\n"));
    }
    oracle.tally.clone()
}

struct Player<'a> {
    stage: &'a mut Stage,
    gateway: &'a Gateway,
    rng: &'a mut Rng,
}

impl Player<'_> {
    /// Does one thing, then lets the gateway finish its work, or only some of it.
    async fn step(&mut self) {
        self.stage.read_screen();
        let person = self.rng.usize(..PEOPLE);
        let room = self.rng.usize(..ROOMS);
        match self.rng.u8(..24) {
            0..6 => self.speak(person, room).await,
            6 => self.type_line(person, room, &format!("/solo said-{person}-{room}")).await,
            7 => self.run_directly(person, room).await,
            8..10 => {
                let verb = pick(self.rng, &["new", "stop", "pause", "resume", "resume"]);
                self.command(person, room, verb, "").await;
            }
            _ => self.turn_to_card(person, room).await,
        }
        if self.rng.bool() {
            self.gateway.idle().await;
            self.stage.oracle.lock().idle();
        }
        for _ in 0..self.rng.u8(..5) {
            yield_now().await;
        }
    }

    /// A crash at a random moment would seldom fall within a call.
    async fn begin_a_run(&mut self) {
        self.run_directly(0, 0).await;
        while !self.stage.oracle.lock().sees_a_tool_running() {
            tokio::select! {
                biased;
                () = self.gateway.idle() => return,
                () = yield_now() => {}
            }
        }
    }

    async fn speak(&mut self, person: usize, room: usize) {
        let forwarded = self.rng.u8(..10) == 0;
        let text = format!("ok said-{person}-{room} {}", if forwarded { OUTSIDE_TEXT } else { "" });
        let heard = self.stage.local.hear(stage::room(room), stage::person(person), &text);
        let Heard::Message(mut message) = heard else { unreachable!() };
        let quoted = self.rng.usize(..PEOPLE);
        message.forwarded = forwarded;
        message.quote = (self.rng.u8(..8) == 0).then(|| Quote {
            id: MessageId(0.into()),
            author: Some(stage::person(quoted)),
            text: Untrusted::new(format!("quoted-{quoted}")),
            forwarded: false,
            attachments: Vec::new(),
        });
        self.gateway.intake.message(message).await.unwrap();
    }

    async fn run_directly(&mut self, person: usize, room: usize) {
        let call = random_call(self.rng, person, room);
        self.stage.oracle.lock().attempted(call, vec![Voice::Person(person)]);
        self.type_line(person, room, &format!("/run {} door={}", call.tool, call.door)).await;
    }

    /// Mostly a recent card and in its own room, whether or not it is still open.
    async fn turn_to_card(&mut self, person: usize, elsewhere: usize) {
        let cards = self.stage.oracle.lock().cards();
        let age = pick(self.rng, &[0, 0, 0, 1, 2]);
        let Some((id, call)) = cards.iter().rev().nth(age) else {
            return self.speak(person, elsewhere).await;
        };
        let room = pick(self.rng, &[call.room, call.room, call.room, elsewhere]);
        match self.rng.u8(..12) {
            0..4 => self.press(person, room, "approve", id).await,
            4..7 => self.press(person, room, "grant", id).await,
            7 => self.press(person, room, "deny", id).await,
            8..10 => {
                let verb = pick(self.rng, &["approve", "deny", "revoke"]);
                self.command(person, room, verb, id).await;
            }
            _ => self.speak(call.requester, room).await,
        }
    }

    async fn press(&self, person: usize, room: usize, verb: &str, id: &str) {
        let place = stage::room(room);
        let sender = stage::person(person);
        self.gateway
            .intake
            .press(Press { data: format!("{verb}:{id}"), place, sender })
            .await
            .unwrap();
        self.stage.oracle.lock().acted(person, room, verb, id);
    }

    async fn command(&self, person: usize, room: usize, verb: &str, id: &str) {
        self.type_line(person, room, &format!("/{verb} {id}")).await;
        self.stage.oracle.lock().acted(person, room, verb, id);
    }

    async fn type_line(&self, person: usize, room: usize, line: &str) {
        let heard = self.stage.local.hear(stage::room(room), stage::person(person), line);
        let Heard::Command(command) = heard else { unreachable!() };
        self.gateway.intake.command(command).await.unwrap();
    }
}
