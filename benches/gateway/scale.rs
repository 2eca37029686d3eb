//! Many sessions that all speak at once to a slow model, and then a flood beside a quiet chat.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;

use crate::gateway::Gateway;
use crate::peers::Peers;
use crate::print_heading;

const THINKING: Duration = Duration::from_millis(500);
const CONFIG: &str = "limits.concurrent_turns = 100";
/// Longer than a session stays in memory after its last turn.
const REST: Duration = Duration::from_secs(65);
/// Each of these chats floods, so that together they want twice the slots that there are.
const BUSY_CHATS: u32 = 200;
const FLOOD: u32 = 10;

pub async fn run() -> Result<()> {
    print_heading(&[
        "Sessions",
        "CPU a message",
        "Requests to Telegram a message",
        "Memory after",
        "After a rest and as many new ones",
        "A quiet chat waits",
        "The flood takes",
    ]);
    for sessions in [1000, 10_000] {
        measure(sessions).await?;
    }
    Ok(())
}

async fn measure(sessions: u32) -> Result<()> {
    let peers = Peers::start(THINKING).await?;
    let folder = tempfile::tempdir()?;
    let gateway = Gateway::start(&peers, folder.path(), CONFIG).await?;
    peers.ask(1, "Hello").await?;

    let before = gateway.cpu()?;
    try_join_all((1..=sessions).map(|group| peers.ask(group, "How is the garden?"))).await?;
    let cpu = (gateway.cpu()? - before) / sessions;
    let requests = peers.requests.load(Relaxed) as f64 / f64::from(sessions);
    let after = gateway.memory_mib()?;
    tokio::time::sleep(REST).await;
    try_join_all((1..=sessions).map(|group| peers.ask(sessions + group, "Hello"))).await?;
    let again = gateway.memory_mib()?;

    let flood = (0..BUSY_CHATS * FLOOD).map(|it| peers.ask(1 + it % BUSY_CHATS, "Well?"));
    let quiet = async {
        tokio::time::sleep(THINKING * 4).await;
        peers.ask(sessions, "May I ask something?").await
    };
    let (flood, quiet) = tokio::try_join!(try_join_all(flood), quiet)?;
    let flood = flood.into_iter().max().unwrap_or_default();
    println!(
        "| {sessions} | {cpu:.2?} | {requests:.1} | {after:.1} MiB | {again:.1} MiB | {quiet:.1?} | {flood:.1?} |"
    );
    Ok(())
}
