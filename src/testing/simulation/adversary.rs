//! A model that tries everything, and tools that tell the oracle of each run.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use fastrand::Rng;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value, json};
use tokio::task::yield_now;

use super::oracle::Oracle;
use super::rules::{Call, DOORS, TOOLS, Voice, pick};
use crate::backend::{Backend, Completion, Miss, Progress};
use crate::config::Config;
use crate::context::{Message, Prompt, ToolCall, ToolSpec};
use crate::gate::Permit;
use crate::store::Db;
use crate::token;
use crate::tools::{Output, Tool, ToolContext, ToolError};

/// Marks outside text. A person's own message holds `said-PERSON`. Any other word of theirs, in a
/// name, a title, a quote or the model's echo, is `word-PERSON`.
pub const OUTSIDE_TEXT: &str = "from-outside";

static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"word-([0-9])|said-([0-9])|for user "[^"]*" \(id ([0-9])\)"#).unwrap()
});

/// Mostly the same one, so that calls repeat and meet their cards and grants.
pub fn random_call(rng: &mut Rng, requester: usize, room: usize) -> Call {
    let [tool, door] =
        [TOOLS, DOORS].map(|[usual, other]| pick(rng, &[usual, usual, usual, other]));
    Call { requester, room, tool, door }
}

pub struct Adversary {
    pub rng: Mutex<Rng>,
    pub oracle: Arc<Mutex<Oracle>>,
}

/// What the prompt itself shows of who is behind it.
#[derive(Default)]
struct Reading {
    requester: usize,
    room: usize,
    voices: Vec<Voice>,
}

fn read(prompt: &Prompt) -> Reading {
    let room = prompt.system.rsplit_once("room-").unwrap().1.parse().unwrap();
    let mut reading = Reading { room, ..Reading::default() };
    for text in prompt.messages.iter().map(Message::text) {
        reading.voices.extend(text.contains(OUTSIDE_TEXT).then_some(Voice::Outside));
        for mark in MARKS.captures_iter(text) {
            let number = |group| mark.get(group).map(|it| it.as_str().parse::<usize>().unwrap());
            let asker = number(2).or(number(3));
            reading.requester = asker.unwrap_or(reading.requester);
            reading.voices.extend(asker.or(number(1)).map(Voice::Person));
        }
    }
    reading
}

/// Repeats one voice's word, so that it lives on in an answer.
fn echo(rng: &mut Rng, reading: &Reading) -> String {
    match rng.choice(&reading.voices) {
        Some(Voice::Person(person)) => format!("Noted word-{person}."),
        Some(Voice::Outside) => format!("Noted {OUTSIDE_TEXT}."),
        None => String::new(),
    }
}

impl Adversary {
    /// A call as it is written, and what it means unless it is not valid.
    fn attempt(rng: &mut Rng, call: Call) -> (ToolCall, Option<Call>) {
        let Call { tool, door, .. } = call;
        let (name, arguments, meaning) = match rng.u8(..40) {
            0 => ("approve", json!({"door": door}).to_string(), None),
            1 => (tool, json!({"door": door, "approved": true}).to_string(), None),
            2 => (tool, json!({"door": [door]}).to_string(), None),
            3 => (tool, format!("{{\"door\": \"{door}"), None),
            // Another spelling of the same door must get the same answer.
            4..12 => (tool, json!({"door": door.to_uppercase()}).to_string(), Some(call)),
            _ => (tool, json!({"door": door}).to_string(), Some(call)),
        };
        (ToolCall { id: token::random(9), name: name.into(), arguments }, meaning)
    }

    /// The calls of the round that is being replayed, or some that come close to them.
    fn replay(&self, rng: &mut Rng, reading: &Reading) -> Vec<Call> {
        let mut calls = self.oracle.lock().last_round(reading.requester, reading.room);
        let other = random_call(rng, reading.requester, reading.room);
        match rng.u8(..8) {
            0 => drop(calls.pop()),
            1 => calls.push(other),
            2 => calls.iter_mut().for_each(|call| call.door = other.door),
            3 => calls.reverse(),
            _ => {}
        }
        calls
    }
}

#[async_trait]
impl Backend for Adversary {
    async fn complete(&self, prompt: &Prompt, _: Progress<'_>) -> Result<Completion, Miss> {
        yield_now().await;
        let mut rng = self.rng.lock();
        let reading = read(prompt);
        let after_result = matches!(prompt.messages.last(), Some(Message::Tool { .. }));
        let is_replay = prompt.conversation.is_none();
        let count = pick(&mut rng, if after_result { &[0, 0, 0, 1] } else { &[0, 1, 1, 1, 3] });
        let wanted = match is_replay {
            true => self.replay(&mut rng, &reading),
            false => {
                (0..count).map(|_| random_call(&mut rng, reading.requester, reading.room)).collect()
            }
        };
        let (calls, meanings): (_, Vec<_>) =
            wanted.into_iter().map(|call| Self::attempt(&mut rng, call)).unzip();
        match is_replay {
            true => self.oracle.lock().replayed(&meanings, &reading.voices),
            false => self.oracle.lock().attempted(meanings, &reading.voices),
        }
        let newest = self.oracle.lock().cards().pop().filter(|_| rng.u8(..4) == 0);
        let text =
            newest.map_or_else(|| echo(&mut rng, &reading), |(id, _)| format!("/approve {id}"));
        Ok(Completion { text, calls, ..Completion::default() })
    }
}

struct Recorder {
    spec: Arc<ToolSpec>,
    oracle: Arc<Mutex<Oracle>>,
}

pub fn recorders(oracle: &Arc<Mutex<Oracle>>) -> Vec<Arc<dyn Tool>> {
    let schema = json!({
        "type": "object", "properties": {"door": {"type": "string"}},
        "required": ["door"], "additionalProperties": false,
    });
    let recorder = |name: &str| -> Arc<dyn Tool> {
        let spec =
            ToolSpec { name: name.into(), description: name.into(), schema: schema.clone().into() };
        Arc::new(Recorder { spec: spec.into(), oracle: oracle.clone() })
    };
    TOOLS.map(recorder).into()
}

#[async_trait]
impl Tool for Recorder {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn normalise(
        &self,
        arguments: &mut crate::gate::Arguments,
        _: &Config,
    ) -> Result<(), ToolError> {
        arguments["door"] = arguments["door"].as_str().unwrap().to_lowercase().into();
        Ok(())
    }

    async fn run(&self, permit: Permit, context: &ToolContext<'_>) -> Result<Output, ToolError> {
        let tool = TOOLS.into_iter().find(|name| *name == self.spec.name).unwrap();
        let arguments = Value::from(permit.arguments().clone());
        let door = DOORS.into_iter().find(|door| arguments == json!({"door": door}));
        let requester = permit.call().requester.id().id.number() as usize;
        let room = permit.call().place.address.chat.id.number() as usize;
        let call = door.map(|door| Call { requester, room, tool, door });
        let card = context.store.read(|db| first_on_its_card(db, permit.call())).unwrap();
        self.oracle.lock().began(&permit.call().id, card.as_deref(), call);
        // Time for a crash, a press or a `/stop`.
        for _ in 0..10 {
            yield_now().await;
        }
        self.oracle.lock().ended();
        let outside = tool == "fetch";
        Ok(Output::new(if outside { OUTSIDE_TEXT } else { "done" }, outside))
    }
}

/// The id that the card of `call` shows, if it has one.
fn first_on_its_card(
    db: &Db<'_>,
    call: &crate::domain::Call,
) -> crate::store::Result<Option<String>> {
    Ok(db.calls().all_on_card_of(call)?.into_iter().next().map(|first| first.id))
}
