//! Measures the real binary between a fake Telegram and a fake model on loopback. Linux only.
//!
//! `cargo bench` runs all but the soak, which is `cargo bench -- soak`. `DOORKEEP` names another
//! binary to measure.

mod console;
mod gateway;
mod heavy;
mod load;
mod peers;
mod scale;
mod soak;
mod store;
mod streaming;

use std::time::Duration;

use anyhow::Result;
use clap::{Parser, Subcommand};

const SESSIONS: u32 = 10_000;
const ROWS: u32 = 1_000_000;

#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    only: Option<Part>,
    /// Cargo passes it to a benchmark, and leaves it out where `cargo test` runs one.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Part {
    /// Start, memory, latency and CPU in 16 busy chats
    Load,
    /// CPU for long answers that are shown as they grow
    Streaming,
    /// A turn with a long history, a crowd and many tools, beside a tiny one
    Heavy,
    /// A turn and a search as the store grows
    Store,
    /// Many sessions and a slow model
    Scale,
    /// Each page of the console over a large store, beside a chat
    Console {
        #[arg(long, default_value_t = SESSIONS, value_parser = clap::value_parser!(u32).range(200..))]
        sessions: u32,
        /// Of the audit log
        #[arg(long, default_value_t = ROWS, value_parser = clap::value_parser!(u32).range(1000..))]
        rows: u32,
    },
    /// Steady traffic with approvals; fails if anything grows
    Soak {
        #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1440))]
        minutes: u32,
    },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Options { only, bench } = Options::parse();
    let console = Part::Console { sessions: SESSIONS, rows: ROWS };
    let parts = only.map_or(
        vec![Part::Load, Part::Streaming, Part::Heavy, Part::Store, Part::Scale, console],
        |part| vec![part],
    );
    for part in parts.into_iter().filter(|_| bench) {
        match part {
            Part::Load => load::run().await?,
            Part::Streaming => streaming::run().await?,
            Part::Heavy => heavy::run().await?,
            Part::Store => store::run().await?,
            Part::Scale => scale::run().await?,
            Part::Console { sessions, rows } => console::run(sessions, rows).await?,
            Part::Soak { minutes } => soak::run(minutes).await?,
        }
    }
    Ok(())
}

fn print_heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn percentile(times: &mut [Duration], share: usize) -> Duration {
    times.sort();
    times.get(times.len() * share / 100).copied().unwrap_or_default()
}
