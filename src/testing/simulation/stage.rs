//! A real gateway with rooms in the process, which can crash and start again.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use parking_lot::Mutex;
use regex::Regex;
use tokio::sync::mpsc::UnboundedReceiver;

use super::adversary::{Adversary, recorders};
use super::oracle::Oracle;
use super::rules::{Call, DOORS, ROLES, Rules, TOOLS};
use crate::app::Gateway;
use crate::backend::Models;
use crate::chat::{Name, Place, Platform, Sender};
use crate::config::Config;
use crate::platform::{Local, Update};
use crate::services::{Services, StartError, Throttle};
use crate::store::{Store, StoreError};
use crate::tools::Registry;

static CARD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"Requested by: p([0-9]).*\nTool: ([a-z]+)\n +door: "([a-z]+)""#).unwrap()
});

pub fn person(number: usize) -> Sender {
    Local::person(number as i64, Name::new(&format!("p{number}")))
}

pub fn room(number: usize) -> Place {
    Local::room(number as i64, "Room")
}

/// What outlasts a crash.
pub struct Stage {
    pub local: Arc<Local>,
    pub oracle: Arc<Mutex<Oracle>>,
    screen: UnboundedReceiver<Update>,
    config: Config,
    _data: tempfile::TempDir,
}

impl Stage {
    pub fn new(config: &Config) -> Self {
        let data = super::scratch();
        let mut config = config.clone();
        config.settings.data_dir = data.path().to_owned();
        for (role, holders) in ROLES {
            holders.iter().for_each(|&it| config.settings.roles.add(role, person(it).id));
        }
        let (local, screen) = Local::new();
        Self { local: local.into(), oracle: Arc::default(), screen, config, _data: data }
    }

    pub fn start(&mut self, rules: &Rules, rng: &mut Rng) -> Gateway {
        self.config.settings.rules = serde_json::from_value(rules.written()).unwrap();
        self.oracle.lock().started(rules);
        let platforms = [self.local.clone() as Arc<dyn Platform>];
        let seed = rng.u64(..);
        let rig = |config: Config, _: &Store| {
            let model = Adversary { rng: Rng::with_seed(seed).into(), oracle: self.oracle.clone() };
            let config = Arc::new(config);
            Ok(Services {
                models: Models::scripted(model),
                transcriber: None,
                tools: Registry::new(config.clone(), recorders(&self.oracle), Vec::new()),
                throttle: Throttle::new(config.gateway_limits()).into(),
                config,
            })
        };
        loop {
            match Gateway::open_with(self.config.clone(), &platforms, rig) {
                // A child that another test is starting holds the old lock until it execs.
                Err(StartError::Store(StoreError::InUse(_))) => std::thread::yield_now(),
                opened => return opened.unwrap(),
            }
        }
    }

    /// Tells the oracle of each card as a person would read it.
    pub fn read_screen(&mut self) {
        while let Ok(Update { at, part, .. }) = self.screen.try_recv() {
            let Some(part) = part.filter(|part| !part.buttons.is_empty()) else { continue };
            let (_, [requester, tool, door]) = CARD.captures(&part.text).unwrap().extract();
            let call = Call {
                requester: requester.parse().unwrap(),
                room: at.chat.id.number() as usize,
                tool: TOOLS.into_iter().find(|it| *it == tool).unwrap(),
                door: DOORS.into_iter().find(|it| *it == door).unwrap(),
            };
            self.oracle.lock().shown(part.buttons[0].data.split_once(':').unwrap().1, call);
        }
    }
}
