//! Start, memory, latency and CPU, with a model that answers at once.

use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;

use crate::gateway::Gateway;
use crate::peers::Peers;
use crate::{percentile, print_heading};

const CHATS: u32 = 16;
const ALONE: u32 = 100;
const EACH: u32 = 200;

pub async fn run() -> Result<()> {
    let peers = Peers::start(Duration::ZERO).await?;
    let folder = tempfile::tempdir()?;
    let gateway = Gateway::start(&peers, folder.path(), "").await?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    let idle = gateway.memory_mib()?;

    let mut times = Vec::new();
    for turn in 0..ALONE {
        times.push(peers.ask(1 + turn % CHATS, "How is the garden?").await?);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }

    let before = gateway.cpu()?;
    let chatter = async |group| {
        for _ in 0..EACH {
            peers.ask(group, "And the fence?").await?;
        }
        anyhow::Ok(())
    };
    try_join_all((1..=CHATS).map(chatter)).await?;
    let cpu = (gateway.cpu()? - before) / (CHATS * EACH);

    print_heading(&["Start", "Idle", "Round trip, median", "CPU a message", "After load"]);
    let start = gateway.start;
    let median = percentile(&mut times, 50);
    let after = gateway.memory_mib()?;
    println!("| {start:.0?} | {idle:.1} MiB | {median:.2?} | {cpu:.2?} | {after:.1} MiB |");
    Ok(())
}
