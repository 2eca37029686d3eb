//! A turn with a long history, a crowd of speakers and many tools, beside a tiny one.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::routing::post;
use axum::{Json, Router};
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::gateway::Gateway;
use crate::peers::Peers;
use crate::print_heading;

const SPEAKERS: i64 = 200;
const TOOLS: u32 = 60;
/// With its sender's label and its answer, each speaker's message takes 160 tokens.
const REMARK: &str = "I have looked at the beds by the north wall again, and I think that we should move the \
    currants before the frost. The soil there stays wet all winter, and the roots of the two oldest bushes have \
    begun to rot. If three of us come on Saturday with spades, we can have them in their new place by the shed \
    before lunch.";
const CHATS: u32 = 16;
/// Few, so that neither history grows much while it is measured.
const TURNS: i64 = 20;

pub async fn run() -> Result<()> {
    let server = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let tools = format!(
        "mcp.shed.url = 'http://{}'\nrules = [{{ tools = ['shed__*'], action = 'allow' }}]",
        server.local_addr()?
    );
    tokio::spawn(axum::serve(server, Router::new().route("/", post(mcp))).into_future());
    let tiny = cpu_a_turn("", 1).await?;
    let heavy = cpu_a_turn(&tools, SPEAKERS).await?;
    print_heading(&["A tiny turn", "32K tokens, 200 speakers and 60 tools", "Ratio"]);
    println!("| {tiny:.2?} | {heavy:.2?} | {:.2} |", heavy.div_duration_f64(tiny));
    Ok(())
}

async fn cpu_a_turn(tools: &str, speakers: i64) -> Result<Duration> {
    let peers = Peers::start(Duration::ZERO).await?;
    let folder = tempfile::tempdir()?;
    let config = format!("model.context_tokens = 128000\n{tools}");
    let gateway = Gateway::start(&peers, folder.path(), &config).await?;
    let everyone_says = async |turns: i64, text: &str| {
        let chatter = async |group| {
            for turn in 0..turns {
                peers.ask_as(2000 + turn % speakers, group, text).await?;
            }
            anyhow::Ok(())
        };
        try_join_all((1..=CHATS).map(chatter)).await
    };
    everyone_says(speakers, REMARK).await?;
    everyone_says(1, "Are you there?").await?;
    ensure!(peers.tools_offered.load(Relaxed) != tools.is_empty(), "the tools were not offered");
    let before = gateway.cpu()?;
    everyone_says(TURNS, "And the fence?").await?;
    Ok((gateway.cpu()? - before) / (CHATS * TURNS as u32))
}

/// An MCP server that only lists its tools.
async fn mcp(Json(request): Json<Value>) -> Json<Value> {
    let (key, answer) = match request["method"].as_str() {
        Some("initialize") => (
            "result",
            json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "shed", "version": "1"}}),
        ),
        Some("tools/list") => ("result", json!({"tools": Value::from_iter((0..TOOLS).map(tool))})),
        _ => ("error", json!({"code": -32601, "message": "Method not found"})),
    };
    Json(json!({"jsonrpc": "2.0", "id": request["id"], key: answer}))
}

fn tool(number: u32) -> Value {
    let properties = json!({
        "item": {"type": "string", "description": "The name of the item, as it is on its label"},
        "count": {"type": "integer", "minimum": 1, "description": "How many are wanted"},
    });
    json!({
        "name": format!("fetch_{number}"),
        "description": "Fetches an item from one shelf of the shed, and notes who has borrowed it.",
        "inputSchema": {"type": "object", "properties": properties, "required": ["item"]},
    })
}
