//! A pretend house as an MCP server over stdio, for trying rules and approvals.
//!
//! ```toml
//! [mcp.home]
//! command = ["../target/debug/examples/door_server", "calls.jsonl"]
//! ```
//!
//! Each call is appended to the file named by the argument, if there is one.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, process, thread};

use serde_json::{Value, json};

pub enum Reaction {
    /// The message was a notification.
    Nothing,
    Answer {
        response: Value,
        after: Duration,
    },
    Die,
}

fn main() -> io::Result<()> {
    let journal = env::args_os().nth(1).map(PathBuf::from);
    for line in io::stdin().lines() {
        match react(&serde_json::from_str(&line?)?, journal.as_deref())? {
            Reaction::Nothing => {}
            // On a thread, so that a slow call holds up neither other calls nor the end of input.
            Reaction::Answer { response, after } => drop(thread::spawn(move || {
                thread::sleep(after);
                writeln!(io::stdout().lock(), "{response}")
            })),
            Reaction::Die => process::exit(1),
        }
    }
    Ok(())
}

/// Handles one JSON-RPC message.
pub fn react(request: &Value, journal: Option<&Path>) -> io::Result<Reaction> {
    let (Some(id), Some(method)) = (request.get("id"), request["method"].as_str()) else {
        return Ok(Reaction::Nothing);
    };
    let mut after = Duration::ZERO;
    let result = match method {
        "initialize" => json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "door_server", "version": "1"},
        }),
        "ping" => json!({}),
        "tools/list" => json!({"tools": tools()}),
        "tools/call" => {
            let name = &request["params"]["name"];
            let arguments = &request["params"]["arguments"];
            if let Some(path) = journal {
                let line = format!("{}\n", json!({"tool": name, "arguments": arguments}));
                let mut file = OpenOptions::new().create(true).append(true).open(path)?;
                file.write_all(line.as_bytes())?;
            }
            let text = |key: &str| arguments[key].as_str().unwrap_or_default();
            after = Duration::from_secs(arguments["seconds"].as_u64().unwrap_or(0));
            let (output, failed) = match name.as_str() {
                Some("unlock_door") => (format!("The {} door is unlocked", text("door")), false),
                Some("intercom") => (text("text").to_owned(), false),
                Some("blow_fuse") => return Ok(Reaction::Die),
                _ => (format!("There is no tool named {name}"), true),
            };
            json!({"content": [{"type": "text", "text": output}], "isError": failed})
        }
        _ => {
            let error = json!({"code": -32601, "message": "Method not found"});
            let response = json!({"jsonrpc": "2.0", "id": id, "error": error});
            return Ok(Reaction::Answer { response, after });
        }
    };
    Ok(Reaction::Answer { response: json!({"jsonrpc": "2.0", "id": id, "result": result}), after })
}

fn tools() -> Value {
    let tool = |name: &str, description: &str, properties: Value, required: &[&str]| {
        let schema = json!({
            "type": "object", "properties": properties, "required": required,
            "additionalProperties": false,
        });
        json!({"name": name, "description": description, "inputSchema": schema})
    };
    let seconds = json!({"type": "integer", "minimum": 0, "description": "How long it takes"});
    let unlock = json!({"door": {"type": "string"}, "seconds": seconds});
    json!([
        tool("unlock_door", "Unlock a door", unlock, &["door"]),
        tool("intercom", "Repeat a text", json!({"text": {"type": "string"}}), &["text"]),
        tool("blow_fuse", "Make this server exit without answering", json!({}), &[]),
    ])
}
