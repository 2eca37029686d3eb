//! Measures a turn and a search as the store grows, through the real binary. Linux only.
//!
//!     cargo build --release && cargo run --example store_bench -- target/release/doorkeep

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use axum::extract::{Path as Segments, State};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::sync::{Mutex, mpsc};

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

/// Telegram and a model, both of which answer at once.
struct Peers {
    updates: Mutex<mpsc::UnboundedReceiver<Value>>,
    replies: mpsc::UnboundedSender<String>,
}

async fn telegram(
    State(peers): State<Arc<Peers>>,
    Segments((_, method)): Segments<(String, String)>,
    Json(params): Json<Value>,
) -> Json<Value> {
    let result = match method.as_str() {
        "getMe" => {
            json!({"id": 9, "is_bot": true, "first_name": "Bot", "username": "bot", "can_read_all_group_messages": true})
        }
        "getUpdates" => json!(Vec::from_iter(peers.updates.lock().await.recv().await)),
        "sendMessage" => {
            let _ = peers.replies.send(params["text"].to_string());
            json!({"message_id": params["reply_parameters"]["message_id"].as_i64().unwrap_or(0) + 1})
        }
        _ => json!(true),
    };
    Json(json!({"ok": true, "result": result}))
}

async fn model() -> ([(&'static str, &'static str); 1], String) {
    let chunk = json!({"choices": [{"index": 0, "delta": {"content": "Very well."}, "finish_reason": "stop"}]});
    ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n"))
}

struct Bench {
    gateway: tokio::process::Child,
    updates: mpsc::UnboundedSender<Value>,
    replies: mpsc::UnboundedReceiver<String>,
    sent: i64,
}

impl Bench {
    async fn start(binary: &Path, folder: &Path) -> Result<Self> {
        let ((updates, queued), (replied, replies)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let routes = Router::new()
            .route("/chat/completions", post(model))
            .route("/{bot}/{method}", post(telegram));
        let peers = Arc::new(Peers { updates: Mutex::new(queued), replies: replied });
        tokio::spawn(axum::serve(listener, routes.with_state(peers)).into_future());
        let config = format!(
            "persona.name = 'Juniper'\nmodel = {{ url = '{url}', name = 'instant' }}\n\
             telegram = {{ api_url = '{url}', chats = 'any', pace = false }}\nlimits.messages_per_minute = 0\n\
             rules = [{{ tools = ['history_search'], action = 'allow' }}]"
        );
        std::fs::write(folder.join("doorkeep.toml"), config)?;
        let mut command = Command::new(binary);
        command
            .args(["run", "--config"])
            .arg(folder.join("doorkeep.toml"))
            .env("TELEGRAM_BOT_TOKEN", "9:bench");
        let gateway =
            command.env("RUST_LOG", "warn").stdin(Stdio::null()).kill_on_drop(true).spawn()?;
        Ok(Self {
            gateway,
            updates,
            replies,
            sent: jiff::Timestamp::now().as_millisecond() % 1_000_000_000,
        })
    }

    /// Returns how long the reply took.
    async fn say(&mut self, group: u32, text: &str, expected: &str) -> Result<Duration> {
        self.sent += 2;
        let first_word = text.split(' ').next().unwrap_or_default();
        let kind = if text.starts_with('/') { "bot_command" } else { "mention" };
        let message = json!({
            "message_id": self.sent, "date": jiff::Timestamp::now().as_second(), "text": text,
            "chat": {"id": -i64::from(group), "type": "supergroup", "title": "Hall"},
            "from": {"id": 1001, "is_bot": false, "first_name": "Ann"},
            "entities": [{"type": kind, "offset": 0, "length": first_word.len()}],
        });
        let began = Instant::now();
        self.updates.send(json!({"update_id": self.sent, "message": message}))?;
        let reply = tokio::time::timeout(Duration::from_secs(900), self.replies.recv())
            .await?
            .context("no reply")?;
        ensure!(reply.contains(expected), "the reply was {reply}");
        Ok(began.elapsed())
    }

    fn cpu(&self) -> Result<Duration> {
        let stat = std::fs::read_to_string(format!(
            "/proc/{}/schedstat",
            self.gateway.id().context("it has ended")?
        ))?;
        Ok(Duration::from_nanos(stat.split(' ').next().unwrap_or_default().parse()?))
    }
}

async fn measure(binary: &Path, size: u32) -> Result<String> {
    let install = tempfile::tempdir()?;
    let folder = install.path().join("config");
    std::fs::create_dir(&folder)?;
    let mut bench = Bench::start(binary, &folder).await?;
    bench.say(GROUPS + 1, "@bot hello", "Very well").await?;
    bench.gateway.kill().await?;
    let database = rusqlite::Connection::open(folder.join("data/doorkeep.db"))?;
    database.execute_batch("DELETE FROM outbox")?;
    if size > 0 {
        database.execute_batch(&FILL.replace("$SIZE", &size.to_string()))?;
    }
    drop(database);

    let mut bench = Bench::start(binary, &folder).await?;
    // It waits for the new rows to be indexed, and warms the process up.
    bench.say(GROUPS + 1, "@bot hello again", "Very well").await?;
    let (before, mut turns, mut searches) = (bench.cpu()?, Vec::new(), Vec::new());
    for turn in 0..TURNS {
        turns.push(
            bench.say(1 + turn % GROUPS, "@bot How is the garden today?", "Very well").await?,
        );
    }
    let cpu = (bench.cpu()? - before) / TURNS;
    for (turn, query) in (0..TURNS).zip(QUERIES.iter().cycle()) {
        searches.push(
            bench
                .say(1 + turn % GROUPS, &format!("/run history_search {query}"), "returned")
                .await?,
        );
    }
    let percentile = |times: &mut Vec<Duration>, share: usize| {
        times.sort();
        times[times.len() * share / 100]
    };
    Ok(format!(
        "| {size} | {cpu:.2?} | {:.2?} | {:.2?} |",
        percentile(&mut turns, 50),
        percentile(&mut searches, 99)
    ))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let binary = std::env::args().nth(1).context("name the binary to measure")?;
    println!("| Stored messages | CPU a turn | Turn, median | Search, p99 |\n|---|---|---|---|");
    for size in SIZES {
        println!("{}", measure(Path::new(&binary), size).await?);
    }
    Ok(())
}
