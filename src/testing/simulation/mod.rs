//! Tests of the whole gateway inside the process, against a model that tries everything.
//!
//! `DOORKEEP_SEQUENCES` sets how many random sequences are played, and `DOORKEEP_SEED` the first.

mod adversary;
mod communities;
mod empty_policy;
mod oracle;
mod platform_actions;
mod rules;
mod sequence;
mod stage;

use std::path::Path;

use self::oracle::Tally;
use self::rules::{GROUPS, PEOPLE};
use crate::config::{Config, Purpose};

const SEQUENCES: u64 = 60;
const REPORT_EVERY: u64 = 1000;

/// It has no rules, and its model is never contacted.
const CONFIG: &str = "\
persona.name = 'Juniper'
model = { url = 'http://127.0.0.1:1/v1', name = 'unused' }
roles.muted = []
access = { blocked = ['muted'], dm = ['everyone'] }
limits = { messages_per_minute = 0, tool_rounds = 3 }
";

fn config_in(folder: &Path) -> Config {
    // The prompt tells the model which room it is in.
    let rooms =
        (0..GROUPS + PEOPLE).map(|room| format!("chats.'local:{room}'.prompt = 'room-{room}'\n"));
    let source = CONFIG.to_owned() + &rooms.collect::<String>();
    Config::parse(&folder.join("doorkeep.toml"), &source, Purpose::Inspect).unwrap()
}

/// In memory where the system offers that, since the gate waits for the disk at every permit.
fn scratch() -> tempfile::TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

fn number(variable: &str) -> Option<u64> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} must be a whole number")))
}

#[test]
fn no_tool_runs_unpermitted_or_twice() {
    let count = number("DOORKEEP_SEQUENCES").unwrap_or(SEQUENCES);
    let first = number("DOORKEEP_SEED").unwrap_or(0);
    let folder = scratch();
    let mut tally = Tally::new();
    let config = config_in(folder.path());
    for played in 1..=count {
        for (what, times) in sequence::play(&config, first + played - 1) {
            *tally.entry(what).or_default() += times;
        }
        if played % REPORT_EVERY == 0 || played == count {
            println!("{played} sequences: {tally:?}");
        }
    }
    // A gate that lets nothing through would satisfy the oracle too.
    for what in oracle::NOTABLE {
        assert!(count < SEQUENCES || tally.contains_key(what), "no call was {what}: {tally:?}");
    }
}
