//! One seeded sequence of what people do, with crashes, reloads and changes of roles in between.

use fastrand::Rng;
use tokio::task::yield_now;

use super::adversary::{OUTSIDE_TEXT, random_call};
use super::oracle::Tally;
use super::rules::{GROUPS, PEOPLE, Rules, Voice, pick};
use super::stage::Stage;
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
            let mut player =
                Player { stage: &mut stage, gateway: &gateway, rules: &mut rules, rng: &mut rng };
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
            rules = rules.changed(&mut rng);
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
    rules: &'a mut Rules,
    rng: &'a mut Rng,
}

impl Player<'_> {
    /// Does one thing, then lets the gateway finish its work, or only some of it.
    async fn step(&mut self) {
        self.stage.read_screen();
        let person = self.rng.usize(..PEOPLE);
        let room = if self.rng.u8(..6) == 0 { GROUPS + person } else { self.rng.usize(..GROUPS) };
        match self.rng.u8(..30) {
            0..7 => self.speak(person, room).await,
            7 => self.type_line(person, room, &format!("/solo said-{person}")).await,
            8 => self.run_directly(person, room).await,
            9..12 => {
                let verb =
                    pick(self.rng, &["new", "new", "stop", "forget", "pause", "resume", "resume"]);
                self.command(person, room, verb, "").await;
            }
            12 => self.reload(),
            13 => self.rename(person, room).await,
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

    fn reload(&mut self) {
        *self.rules = self.rules.changed(self.rng);
        self.stage.reload(self.gateway, self.rules, self.rng);
    }

    /// Renames the group, or in a DM the person.
    async fn rename(&mut self, person: usize, room: usize) {
        let Some(title) = self.stage.titles.get_mut(room) else {
            return self.stage.renamings[person] += 1;
        };
        *title = format!("word-{person}");
        self.stage.oracle.lock().story.push(format!("{person} renames {room}"));
        self.gateway
            .intake
            .renamed(self.stage.room(room), self.stage.person(person))
            .await
            .unwrap();
    }

    async fn speak(&mut self, person: usize, room: usize) {
        let person = room.checked_sub(GROUPS).unwrap_or(person);
        let forwarded = self.rng.u8(..10) == 0;
        let text = format!("ok said-{person} {}", if forwarded { OUTSIDE_TEXT } else { "" });
        let heard = self.stage.local.hear(self.stage.room(room), self.stage.person(person), &text);
        let Heard::Message(mut message) = heard else { unreachable!() };
        message.forwarded = forwarded;
        message.quote = self.quote(room);
        self.gateway.intake.message(message).await.unwrap();
    }

    /// Now and then, someone's message or an earlier answer in `room`.
    fn quote(&mut self, room: usize) -> Option<Quote> {
        let quoted = self.rng.usize(..PEOPLE);
        match self.rng.u8(..8) {
            0 => Some(Quote {
                id: MessageId(0.into()),
                author: Some(self.stage.person(quoted)),
                text: Untrusted::new(format!("word-{quoted}")),
                forwarded: false,
                attachments: Vec::new(),
            }),
            1 => self.stage.answers.iter().find(|(at, _)| *at == room).map(|(_, it)| it.clone()),
            _ => None,
        }
    }

    async fn run_directly(&mut self, person: usize, room: usize) {
        let call = random_call(self.rng, person, room);
        self.stage.oracle.lock().attempted(vec![Some(call)], &[Voice::Person(person)]);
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
        let person = room.checked_sub(GROUPS).unwrap_or(person);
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
        // Between an approval and its run, which chance would seldom hit.
        match self.rng.u8(..16) {
            0 => self.reload(),
            1 => {
                self.command(0, 0, "pause", "").await;
                self.command(0, 0, "resume", "").await;
            }
            _ => {}
        }
    }

    async fn press(&self, person: usize, room: usize, verb: &str, id: &str) {
        let place = self.stage.room(room);
        let sender = self.stage.person(person);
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
        let heard = self.stage.local.hear(self.stage.room(room), self.stage.person(person), line);
        let Heard::Command(command) = heard else { unreachable!() };
        self.gateway.intake.command(command).await.unwrap();
    }
}
