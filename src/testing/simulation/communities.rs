//! Two communities with one staff chat between them, and people who try everything in every room.
//! Each run and each prompt is judged from who has done what.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use fastrand::Rng;
use parking_lot::Mutex;
use serde_json::json;

use super::rules::pick;
use crate::app::Gateway;
use crate::backend::{Backend, Completion, Miss, Models, Progress};
use crate::chat::{Inbox, Name, Platform, Press};
use crate::config::{Config, Purpose};
use crate::context::{Message, Prompt, ToolCall, ToolSpec};
use crate::gate::Permit;
use crate::platform::{Heard, Local};
use crate::services::{Services, Throttle};
use crate::tools::{Output, Registry, Tool, ToolContext, ToolError};

/// The room, and the admin, with the number N belong to the community N.
const COMMUNITIES: [usize; 2] = [1, 2];
const OPERATOR: usize = 0;
const PEOPLE: usize = 4;
/// The room 0 is in no community.
const ROOMS: usize = 3;
const CONFIG: &str = "\
persona.name = 'Agent0'
model = { url = 'http://127.0.0.1:1/v1', name = 'unused' }
roles.admin = ['local:0']
limits = { messages_per_minute = 0, pending_approvals = 0 }
rules = [{ tools = ['*'], action = 'ask', approvers = ['admin'] }]
telegram = {}
[communities.c1]
telegram = [-1]
persona.name = 'Agent1'
roles.admin = ['local:1']
rules = [{ tools = ['*'], action = 'allow' }]
[communities.c2]
telegram = [-2]
persona.name = 'Agent2'
roles.admin = ['local:2']
";

/// The model and the tool, which both note what they are given.
#[derive(Clone)]
struct Witness {
    spec: Arc<ToolSpec>,
    prompts: Arc<Mutex<Vec<String>>>,
    /// The room of each run.
    runs: Arc<Mutex<Vec<usize>>>,
}

#[async_trait]
impl Backend for Witness {
    async fn complete(&self, prompt: &Prompt, _: Progress<'_>) -> Result<Completion, Miss> {
        self.prompts
            .lock()
            .push(prompt.messages.iter().map(Message::text).chain([&*prompt.system]).collect());
        let is_asked = prompt.messages.last().is_some_and(|it| it.text().contains("said-in-"));
        let call =
            ToolCall { id: crate::token::random(9), name: "unlock".into(), arguments: "{}".into() };
        Ok(Completion {
            text: "Noted.".into(),
            calls: Vec::from_iter(is_asked.then_some(call)),
            ..Completion::default()
        })
    }
}

#[async_trait]
impl Tool for Witness {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    async fn run(&self, permit: Permit, _: &ToolContext<'_>) -> Result<Output, ToolError> {
        self.runs.lock().push(permit.call().address().chat.id.number() as usize);
        Ok(Output::own("done"))
    }
}

/// Who has paused what, and who has ever pressed a button that grants.
#[derive(Default)]
struct Oracle {
    is_all_paused: bool,
    paused: [bool; ROOMS],
    grantors: BTreeSet<usize>,
}

fn is_admin(person: usize, room: usize) -> bool {
    person == OPERATOR || person == room
}

impl Oracle {
    fn pause(&mut self, person: usize, room: usize, is_paused: bool) {
        if person == OPERATOR {
            self.is_all_paused = is_paused;
            self.paused[room] &= is_paused;
        } else if is_admin(person, room) {
            self.paused[room] = is_paused;
        }
    }

    fn is_paused(&self, room: usize) -> bool {
        self.is_all_paused || self.paused[room]
    }
}

/// Plays one sequence, and returns how many tools ran.
async fn play(seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let folder = super::scratch();
    let mut config =
        Config::parse(&folder.path().join("doorkeep.toml"), CONFIG, Purpose::Inspect).unwrap();
    let room = |number: usize| Local::room(number as i64, "Room");
    COMMUNITIES
        .iter()
        .for_each(|&it| config.place_in_community(room(it).address.chat, &format!("c{it}")));
    config.settings.approvals.chat = Some(room(rng.usize(..ROOMS)).address);
    let spec = ToolSpec {
        name: "unlock".into(),
        description: "unlock".into(),
        schema: json!({"type": "object"}).into(),
    };
    let witness = Witness { spec: spec.into(), prompts: Arc::default(), runs: Arc::default() };
    let (local, mut screen) = Local::new();
    let local = Arc::new(local);
    let services = |_: _, _: &_| {
        let config = Arc::new(config.clone());
        Ok(Services {
            models: Models::scripted(witness.clone()),
            transcriber: None,
            tools: Registry::new(config.clone(), vec![Arc::new(witness.clone())], Vec::new()),
            throttle: Throttle::new(config.gateway_limits()).into(),
            config,
        })
    };
    let gateway =
        Gateway::open_with(config.clone(), &[local.clone() as Arc<dyn Platform>], services)
            .unwrap();
    let (mut oracle, mut buttons, mut count) = (Oracle::default(), Vec::<String>::new(), 0);
    for _ in 0..30 {
        let (person, at) = (rng.usize(..PEOPLE), rng.usize(..ROOMS));
        let (place, sender) = (room(at), Local::person(person as i64, Name::new("Someone")));
        let button =
            rng.choice(buttons.iter().rev().take(6).collect::<Vec<_>>()).filter(|_| rng.bool());
        let line =
            pick(&mut rng, &["said", "said", "said", "said", "/pause", "/resume", "/resume"]);
        let mut expects_a_prompt = false;
        if let Some(data) = button {
            oracle.grantors.extend(data.starts_with("grant").then_some(person));
            gateway.intake.press(Press { data: data.clone(), place, sender }).await.unwrap();
        } else {
            match local.hear(place, sender, &line.replace("said", &format!("said-in-{at}"))) {
                Heard::Message(message) => {
                    expects_a_prompt = true;
                    gateway.intake.message(message).await.unwrap();
                }
                Heard::Command(command) => {
                    oracle.pause(person, at, line == "/pause");
                    gateway.intake.command(command).await.unwrap();
                }
            }
        }
        gateway.idle().await;
        for ran_in in witness.runs.lock().drain(..) {
            let is_pressed = button.is_some() && is_admin(person, ran_in);
            let is_granted =
                button.is_none() && oracle.grantors.iter().any(|&it| is_admin(it, ran_in));
            assert!(
                (is_pressed || is_granted) && !oracle.is_paused(ran_in),
                "seed {seed}: {person} in {at} had a tool run in {ran_in}"
            );
            count += 1;
        }
        for prompt in witness.prompts.lock().drain(..) {
            let shown = (0..ROOMS).filter(|it| {
                prompt.contains(&format!("Agent{it}")) || prompt.contains(&format!("said-in-{it}"))
            });
            assert_eq!(shown.count(), 1, "seed {seed}: {prompt}");
            let last = prompt.rsplit("said-in-").next().unwrap();
            let is_stopped = expects_a_prompt && last.contains("paused");
            assert!(
                !is_stopped || oracle.is_paused(at),
                "seed {seed}: a pause from elsewhere has reached {at}"
            );
        }
        while let Ok(update) = screen.try_recv() {
            buttons.extend(update.part.into_iter().flat_map(|part| part.buttons).map(|it| it.data));
        }
    }
    count
}

#[test]
fn nothing_crosses_between_communities() {
    let first = super::number("DOORKEEP_SEED").unwrap_or(0);
    let count = super::number("DOORKEEP_SEQUENCES").unwrap_or(super::SEQUENCES);
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let runs: usize = (first..first + count).map(|seed| runtime().block_on(play(seed))).sum();
    println!("{count} sequences: {runs} runs");
    assert!(count < super::SEQUENCES || runs > 0, "the gate let nothing through");
}
