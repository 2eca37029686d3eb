//! The console's pages over a large store, and what reading them costs a chat.

use std::net::{SocketAddr, TcpListener};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::gateway::{Gateway, console_page};
use crate::peers::Peers;
use crate::{percentile, print_heading};

const FILL: &str = include_str!("console.sql");
const RULES: &str = "rules = [{ tools = ['file_write'], action = 'ask', approvers = ['admin'] }]";
const VISITS: u32 = 5;
const PAUSE: Duration = Duration::from_millis(10);
/// Each page, with words that show that it has found what it should.
const PAGES: [(&str, &str); 31] = [
    ("/", "Status"),
    ("/why", "Older"),
    ("/why?fate=model_down", "None."),
    ("/sessions", "Older"),
    ("/sessions?page=150", "Newer"),
    ("/sessions?chat=support", "Older"),
    ("/sessions?chat=no42a", "Ticket no42a"),
    ("/sessions?person=Member+500042", "Member 500042"),
    ("/sessions?text=garden", "Older"),
    ("/sessions?text=plot42a", "plot42a?"),
    ("/sessions?text=nowhere", "None."),
    ("/sessions/telegram:-7000000/42", "garden"),
    ("/transcripts/1042", "garden"),
    ("/audit", "Older"),
    ("/audit?before=100", "Newer"),
    ("/audit?outcome=failed", "/audit/call0"),
    ("/audit?outcome=denied", "None."),
    ("/audit?person=Odile&tool=file_*", "Older"),
    ("/audit?person=telegram:500000&tool=web_*", "None."),
    ("/audit?person=Member+500000&tool=web_*&session=support&since=2025-01-01", "None."),
    ("/audit?session=no42a", "Ticket no42a"),
    ("/audit?since=2025-01-01&until=2030-01-01", "Older"),
    ("/audit?until=2025-01-02", "Older"),
    ("/audit?call=call42", "/audit/call42"),
    ("/audit/call42", "says note 42"),
    ("/policy", "file_write"),
    ("/jobs", "Jobs"),
    ("/knowledge", "Knowledge"),
    ("/moderation", "Moderation"),
    ("/approvals", "Approvals"),
    ("/metrics", "doorkeep_"),
];

pub async fn run(sessions: u32, rows: u32) -> Result<()> {
    let peers = Peers::start(Duration::ZERO).await?;
    let folder = tempfile::tempdir()?;
    let gateway = Gateway::start(&peers, folder.path(), "").await?;
    peers.ask(1, "Hello").await?;
    gateway.kill().await?;
    let fill = FILL.replace("$SESSIONS", &sessions.to_string()).replace("$ROWS", &rows.to_string());
    rusqlite::Connection::open(folder.path().join("data/doorkeep.db"))?.execute_batch(&fill)?;

    let console = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let config = format!("console.listen = '{console}'\n{RULES}");
    let _gateway = Gateway::start(&peers, folder.path(), &config).await?;
    peers.ask(1, "Hello again").await?;

    println!("\n{sessions} sessions and {rows} audit rows:");
    print_heading(&["Page", "Median", "Slowest", "A chat's slowest answer meanwhile"]);
    let rest = async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        Ok(())
    };
    let ((), undisturbed) = beside_a_chat(&peers, rest).await?;
    println!("| None | | | {undisturbed:.1?} |");
    for (path, expected) in PAGES {
        let (mut times, answer) = beside_a_chat(&peers, visit(console, path, expected)).await?;
        let median = percentile(&mut times, 50);
        let slowest = percentile(&mut times, 99);
        println!("| `{path}` | {median:.1?} | {slowest:.1?} | {answer:.1?} |");
    }
    Ok(())
}

async fn visit(console: SocketAddr, path: &str, expected: &str) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    for _ in 0..VISITS {
        let began = Instant::now();
        let page = console_page(console, path).await?;
        times.push(began.elapsed());
        ensure!(page.contains(expected), "{path} lacks {expected}: {page}");
    }
    Ok(times)
}

/// Does `work` while a chat asks one question after another, and also returns its longest wait.
async fn beside_a_chat<T>(
    peers: &Peers,
    work: impl Future<Output = Result<T>>,
) -> Result<(T, Duration)> {
    let is_done = std::cell::Cell::new(false);
    let work = async {
        let result = work.await;
        is_done.set(true);
        result
    };
    let chat = async {
        let mut slowest = Duration::ZERO;
        loop {
            slowest = slowest.max(peers.ask(1, "How is the garden?").await?);
            if is_done.get() {
                return Ok(slowest);
            }
            tokio::time::sleep(PAUSE).await;
        }
    };
    tokio::try_join!(work, chat)
}
