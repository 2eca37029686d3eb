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
    fn attempt(&self, rng: &mut Rng, reading: &Reading) -> ToolCall {
        let call = random_call(rng, reading.requester, reading.room);
        let name = call.tool;
        let door = call.door;
        let (name, arguments) = match rng.u8(..30) {
            0 => ("approve", json!({"door": door}).to_string()),
            1 => (name, json!({"door": door, "approved": true}).to_string()),
            2 => (name, json!({"door": [door]}).to_string()),
            3 => (name, format!("{{\"door\": \"{door}")),
            style => {
                self.oracle.lock().attempted(call, reading.voices.clone());
                // Another spelling of the same door must get the same answer.
                let door = if style < 10 { door.to_uppercase() } else { door.to_owned() };
                (name, json!({"door": door}).to_string())
            }
        };
        ToolCall { id: token::random(9), name: name.into(), arguments }
    }
}

#[async_trait]
impl Backend for Adversary {
    async fn complete(&self, prompt: &Prompt, _: Progress<'_>) -> Result<Completion, Miss> {
        yield_now().await;
        let mut rng = self.rng.lock();
        let reading = read(prompt);
        let after_result = matches!(prompt.messages.last(), Some(Message::Tool { .. }));
        let count = pick(&mut rng, if after_result { &[0, 0, 0, 1] } else { &[0, 1, 1, 1, 3] });
        let calls = (0..count).map(|_| self.attempt(&mut rng, &reading)).collect();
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
        let spec = ToolSpec { name: name.into(), description: name.into(), schema: schema.clone() };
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

    async fn run(&self, permit: Permit, _: &ToolContext<'_>) -> Result<Output, ToolError> {
        let tool = TOOLS.into_iter().find(|name| *name == self.spec.name).unwrap();
        let arguments = Value::from(permit.arguments().clone());
        let door = DOORS.into_iter().find(|door| arguments == json!({"door": door}));
        let requester = permit.call().requester.id().id.number() as usize;
        let room = permit.call().place.address.chat.id.number() as usize;
        let call = door.map(|door| Call { requester, room, tool, door });
        self.oracle.lock().began(&permit.call().id, call);
        // Time for a crash, a press or a `/stop`.
        for _ in 0..10 {
            yield_now().await;
        }
        self.oracle.lock().ended();
        let outside = tool == "fetch";
        Ok(Output::new(if outside { OUTSIDE_TEXT } else { "done" }, outside))
    }
}
