//! A real gateway with rooms in the process, which can crash, start again and be reloaded.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;
use regex::Regex;
use tokio::sync::mpsc::UnboundedReceiver;

use super::adversary::{Adversary, recorders};
use super::oracle::Oracle;
use super::rules::{Call, DOORS, GROUPS, PEOPLE, Rules, TOOLS};
use crate::app::Gateway;
use crate::backend::Models;
use crate::chat::{Name, Place, PlaceKind, Platform, Quote, Sender, Untrusted};
use crate::config::Config;
use crate::platform::{Local, Update};
use crate::services::{Services, StartError, Throttle};
use crate::store::StoreError;
use crate::tools::Registry;

static CARD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\(local:([0-9])\) wants (?s:.*)Expires: (.*) UTC").unwrap());
static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([a-z]+)\n +door: "([a-z]+)""#).unwrap());

/// What outlasts a crash.
pub struct Stage {
    pub local: Arc<Local>,
    pub oracle: Arc<Mutex<Oracle>>,
    /// How often each person has changed their name.
    pub renamings: [u32; PEOPLE],
    pub titles: [String; GROUPS],
    /// The model's answers, each with its room.
    pub answers: Vec<(usize, Quote)>,
    screen: UnboundedReceiver<Update>,
    config: Config,
    _data: tempfile::TempDir,
}

impl Stage {
    pub fn new(config: &Config) -> Self {
        let data = super::scratch();
        let mut config = config.clone();
        config.settings.data_dir = data.path().to_owned();
        let (local, screen) = Local::new();
        Self {
            local: local.into(),
            oracle: Arc::default(),
            renamings: [0; PEOPLE],
            titles: ["Room"; GROUPS].map(String::from),
            answers: Vec::new(),
            screen,
            config,
            _data: data,
        }
    }

    /// A name is its owner's word.
    pub fn person(&self, number: usize) -> Sender {
        let name = format!("word-{number} v{}", self.renamings[number]);
        Local::person(number as i64, Name::new(&name))
    }

    pub fn room(&self, number: usize) -> Place {
        match self.titles.get(number) {
            Some(title) => Local::room(number as i64, title),
            None => Place { kind: PlaceKind::Dm, ..Local::room(number as i64, "") },
        }
    }

    pub fn start(&self, rules: &Rules, rng: &mut Rng) -> Gateway {
        self.oracle.lock().started();
        self.oracle.lock().configured(rules);
        let platforms = [self.local.clone() as Arc<dyn Platform>];
        let seed = rng.u64(..);
        loop {
            match Gateway::open_with(self.config.clone(), &platforms, |_, _| {
                Ok(self.services(rules, seed))
            }) {
                // A child that another test is starting holds the old lock until it execs.
                Err(StartError::Store(StoreError::InUse(_))) => std::thread::yield_now(),
                opened => return opened.unwrap(),
            }
        }
    }

    pub fn reload(&self, gateway: &Gateway, rules: &Rules, rng: &mut Rng) {
        self.oracle.lock().configured(rules);
        gateway.services.replace_for_test(self.services(rules, rng.u64(..)));
    }

    fn services(&self, rules: &Rules, seed: u64) -> Services {
        let mut config = self.config.clone();
        config.settings.rules = serde_json::from_value(rules.written()).unwrap();
        for &(role, person) in &rules.holders.0 {
            config.settings.roles.add(role, self.person(person).id);
        }
        if rules.hasty {
            config.settings.approvals.timeout = Duration::ZERO;
        }
        let config = Arc::new(config);
        let model = Adversary { rng: Rng::with_seed(seed).into(), oracle: self.oracle.clone() };
        Services {
            models: Models::scripted(model),
            transcriber: None,
            tools: Registry::new(config.clone(), recorders(&self.oracle), Vec::new()),
            throttle: Throttle::new(config.gateway_limits()).into(),
            config,
        }
    }

    /// Tells the oracle of each card as a person would read it, and keeps the answers for quoting.
    pub fn read_screen(&mut self) {
        while let Ok(Update { at, part, message }) = self.screen.try_recv() {
            let Some(part) = part else { continue };
            let room = at.chat.id.number() as usize;
            if let Some(button) = part.buttons.first() {
                let (_, [requester, expires]) = CARD.captures(&part.text).unwrap().extract();
                let call = |(_, [tool, door]): (&str, [&str; 2])| Call {
                    requester: requester.parse().unwrap(),
                    room,
                    tool: TOOLS.into_iter().find(|it| *it == tool).unwrap(),
                    door: DOORS.into_iter().find(|it| *it == door).unwrap(),
                };
                let calls: Vec<_> =
                    CALL.captures_iter(&part.text).map(|it| call(it.extract())).collect();
                let id = button.data.split_once(':').unwrap().1;
                self.oracle.lock().shown(id, &calls, format!("{expires}Z").parse().unwrap());
            } else if part.text.starts_with("Noted") {
                let text = Untrusted::new(part.text);
                let quote = Quote {
                    id: message,
                    author: None,
                    text,
                    forwarded: false,
                    attachments: Vec::new(),
                };
                self.answers.push((room, quote));
            }
        }
    }
}
