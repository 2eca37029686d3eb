//! Steady traffic with approvals, compaction and ever new chats, to see whether anything grows.

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::task::JoinSet;

use crate::gateway::{Gateway, console_page};
use crate::peers::{NOTE_IT, Peers};
use crate::print_heading;

const PER_SECOND: u32 = 20;
const REGULAR_CHATS: u32 = 101;
const PERIODS: u32 = 6;
const THINKING: Duration = Duration::from_millis(300);
const CONFIG: &str = "model.context_tokens = 4096
    rules = [{ tools = ['file_write'], action = 'ask', approvers = ['admin'] }]";

const GAUGES: [&str; 5] = ["Memory, MiB", "Heap, MiB", "Tasks", "File handles", "WAL, MiB"];
/// What each may gain from the second period to the last, as chance crowds more turns together.
const SLACK: [f64; 5] = [2.0, 1.0, 16.0, 16.0, 0.5];

pub async fn run(minutes: u32) -> Result<()> {
    let peers = Peers::start(THINKING).await?;
    let folder = tempfile::tempdir()?;
    let console = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let config = format!("console.listen = '{console}'\n{CONFIG}");
    let gateway = Gateway::start(&peers, folder.path(), &config).await?;

    print_heading(&[&["Messages"][..], &GAUGES].concat());
    let mut ticks = tokio::time::interval(Duration::from_secs(1) / PER_SECOND);
    let mut asked = JoinSet::new();
    let mut sent = 0;
    let mut peaks = Vec::new();
    for _ in 0..PERIODS {
        let mut peak = [0.0; 5];
        for _ in 0..minutes * 60 / PERIODS {
            for _ in 0..PER_SECOND {
                ticks.tick().await;
                sent += 1;
                let (peers, (group, text)) = (peers.clone(), message(sent));
                asked.spawn(async move { peers.ask(group, text).await });
            }
            while let Some(answered) = asked.try_join_next() {
                answered??;
            }
            let now = read(&gateway, console).await?;
            peak = std::array::from_fn(|gauge| now[gauge].max(peak[gauge]));
        }
        let [memory, heap, tasks, handles, journal] = peak;
        println!("| {sent} | {memory:.1} | {heap:.1} | {tasks} | {handles} | {journal:.1} |");
        peaks.push(peak);
    }
    asked.join_all().await.into_iter().try_for_each(|answered| answered.map(drop))?;

    let [_, warm, .., last] = peaks[..] else { anyhow::bail!("too few periods") };
    for (index, gauge) in GAUGES.iter().enumerate() {
        ensure!(last[index] <= warm[index] + SLACK[index], "{gauge} has grown");
    }
    Ok(())
}

/// One in ten asks for a tool, and one in ten comes from a chat that never speaks again.
fn message(number: u32) -> (u32, &'static str) {
    match number % 10 {
        0 => (1 + number % REGULAR_CHATS, NOTE_IT),
        1 => (1000 + number, "Hello, who are you?"),
        _ => (1 + number % REGULAR_CHATS, "How is the garden, and did anyone mend the fence?"),
    }
}

async fn read(gateway: &Gateway, console: SocketAddr) -> Result<[f64; 5]> {
    let memory = gateway.memory_mib()?;
    let heap = gateway.heap_mib()?;
    Ok([memory, heap, tasks(console).await?, gateway.handles()? as f64, gateway.journal_mib()?])
}

async fn tasks(console: SocketAddr) -> Result<f64> {
    let metrics = console_page(console, "/metrics").await?;
    let count = metrics.lines().find_map(|line| line.strip_prefix("doorkeep_tasks "));
    Ok(count.context("the metrics do not count tasks")?.parse()?)
}
