//! The CPU for a long answer that arrives a token at a time, and is shown as it grows.

use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;

use crate::gateway::Gateway;
use crate::peers::Peers;
use crate::print_heading;

const CHATS: u32 = 16;
const ROUNDS: u32 = 3;
const PATIENCE: Duration = Duration::from_secs(60);

pub async fn run() -> Result<()> {
    let peers = Peers::start(Duration::ZERO).await?;
    let folder = tempfile::tempdir()?;
    let gateway = Gateway::start(&peers, folder.path(), "").await?;
    let mut finished = peers.long_answers.subscribe();
    let before = gateway.cpu()?;
    for round in 1..=ROUNDS {
        try_join_all((1..=CHATS).map(|group| peers.ask_at_length(group))).await?;
        tokio::time::timeout(PATIENCE, finished.wait_for(|count| *count >= round * CHATS))
            .await??;
    }
    print_heading(&["CPU for a streamed answer of 1,500 tokens"]);
    println!("| {:.1?} |", (gateway.cpu()? - before) / (CHATS * ROUNDS));
    Ok(())
}
