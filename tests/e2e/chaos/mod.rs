//! Kills the gateway at random points of a traffic with approvals, while its peers misbehave.
//!
//! `DOORKEEP_KILLS` sets how many kills each platform gets, and `DOORKEEP_SEED` the first seed. A
//! seed fixes what is done and when, but not how far the gateway has got by then.

mod oracle;
mod traffic;

use std::collections::BTreeMap;

use self::traffic::Traffic;
use crate::support::*;

const KILLS: u64 = 6;
/// The fakes keep everything that they see, so a long run takes new ones now and then.
const KILLS_PER_WORLD: u64 = 10;

#[tokio::test]
async fn nothing_is_lost_or_run_twice_on_telegram() {
    play(World::telegram).await;
}

#[tokio::test]
async fn nothing_is_lost_or_run_twice_on_discord() {
    play(World::discord).await;
}

async fn play(new_world: impl AsyncFn() -> World) {
    let mut left = number("DOORKEEP_KILLS", KILLS);
    let mut seed = number("DOORKEEP_SEED", 0);
    let mut totals = BTreeMap::new();
    while left > 0 {
        println!("seed {seed}");
        let world = new_world().await;
        let kills = left.min(KILLS_PER_WORLD);
        let mut traffic = Traffic::new(&world, seed).await;
        for _ in 0..kills {
            traffic.run_and_kill().await;
        }
        traffic.calm_down().await;
        for (what, count) in oracle::judge(&world, &traffic.history).await {
            *totals.entry(what).or_insert(0) += count;
        }
        (left, seed) = (left - kills, seed + 1);
    }
    println!("{totals:?}");
    assert!(totals["tools run"] > 0, "a gateway that runs nothing would pass too: {totals:?}");
}

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a whole number"))
}
