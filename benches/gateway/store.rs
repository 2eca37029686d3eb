//! A turn and a search as the store grows.

use std::time::Duration;

use anyhow::Result;

use crate::gateway::Gateway;
use crate::peers::Peers;
use crate::{percentile, print_heading};

const CONFIG: &str = "rules = [{ tools = ['history_search'], action = 'allow' }]";
const SIZES: [u32; 3] = [0, 100_000, 1_000_000];
const GROUPS: u32 = 10;
const TURNS: u32 = 300;
const QUERIES: [&str; 6] = ["the", "w17", "garden w4242", "北京", "京", "nowhere"];

/// Ten groups, each with a hundred transcripts of which the last is current and summarised.
const FILL: &str = "
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999),
    named AS (SELECT i, 'telegram:-' || (1 + i % 10) AS chat FROM n)
    INSERT INTO transcripts (session, audience, standing, persona, place, opener, started_at)
    SELECT chat, chat, iif(i < 990, 'closed', 'current'), (SELECT persona FROM transcripts),
           json_object('address', chat, 'kind', 'group', 'title', ''), (SELECT opener FROM transcripts), 0
    FROM named;
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < $SIZE - 1)
    INSERT INTO entries (transcript, turn, message, at, requester, entry)
    SELECT 2 + i * 1000 / $SIZE, -1 - i, -1 - i, 0, 'telegram:' || (i % 500), json_object('said', json_object(
        'author', json_object('id', 'telegram:' || (i % 500), 'name', 'Member', 'kind', 'person'),
        'text', printf('the garden w%d and the fence w%d, 明天去北京 w%d', i % 97, i * 7 % 9973, i * 13 % 99991),
        'attention', 'overheard')) FROM n;
    INSERT INTO summaries SELECT transcript, max(id), min(id), 'Gardens.' FROM entries
    WHERE transcript > 991 GROUP BY transcript;";

pub async fn run() -> Result<()> {
    print_heading(&["Stored messages", "CPU a turn", "Turn, median", "Search, p99"]);
    for size in SIZES {
        measure(size).await?;
    }
    Ok(())
}

async fn measure(size: u32) -> Result<()> {
    let peers = Peers::start(Duration::ZERO).await?;
    let folder = tempfile::tempdir()?;
    let gateway = Gateway::start(&peers, folder.path(), CONFIG).await?;
    peers.ask(GROUPS + 1, "Hello").await?;
    gateway.kill().await?;
    let database = rusqlite::Connection::open(folder.path().join("data/doorkeep.db"))?;
    if size > 0 {
        database.execute_batch(&FILL.replace("$SIZE", &size.to_string()))?;
    }
    drop(database);

    // The start indexes the new rows.
    let gateway = Gateway::start(&peers, folder.path(), CONFIG).await?;
    peers.ask(GROUPS + 1, "Hello again").await?;
    let before = gateway.cpu()?;
    let mut turns = Vec::new();
    let mut searches = Vec::new();
    for turn in 0..TURNS {
        turns.push(peers.ask(1 + turn % GROUPS, "How is the garden today?").await?);
    }
    let cpu = (gateway.cpu()? - before) / TURNS;
    for (turn, query) in (0..TURNS).zip(QUERIES.iter().cycle()) {
        let command = format!("/run history_search {query}");
        searches.push(peers.exchange(1 + turn % GROUPS, &command, "returned").await?);
    }
    let turn = percentile(&mut turns, 50);
    let search = percentile(&mut searches, 99);
    println!("| {size} | {cpu:.2?} | {turn:.2?} | {search:.2?} |");
    Ok(())
}
