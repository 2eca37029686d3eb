//! The MCP server `home`: the `door_server` example, over stdio or in this process over HTTP.

#[expect(dead_code, reason = "its main function runs only in the example")]
#[path = "../../../examples/door_server.rs"]
mod door_server;

use std::fs;
use std::path::{Path, PathBuf};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use self::door_server::{Reaction, react};
use super::ledger::string;
use super::server::{hang_up, serve};
use super::{Reply, call};

pub const UNLOCK: &str = "home__unlock_door";
/// Returns its `text`.
pub const INTERCOM: &str = "home__intercom";
/// Kills the server.
pub const BLOW_FUSE: &str = "home__blow_fuse";

/// Rules for every tool of the house.
pub const ALLOW: &str = "[[rules]]\ntools = ['home__*']\naction = 'allow'\n";
pub const ASK: &str = "[[rules]]\ntools = ['home__*']\naction = 'ask'\napprovers = ['admin']\n";

/// Has the model unlock a door. The result is `The DOOR door is unlocked`.
pub fn unlock(door: &str) -> Reply {
    call(UNLOCK, json!({"door": door}))
}

pub struct Door {
    url: String,
    journal: PathBuf,
}

impl Door {
    pub async fn start(folder: &Path) -> Self {
        let journal = folder.join("door-calls.jsonl");
        let routes = Router::new().route("/mcp", post(message)).with_state(journal.clone());
        Self { url: format!("http://{}/mcp", serve(|_| routes).await), journal }
    }

    pub fn over_http(&self) -> String {
        format!("[mcp.home]\nurl = '{}'\n", self.url)
    }

    pub fn over_stdio(&self) -> String {
        format!("[mcp.home]\ncommand = {}\n", json!([Self::program(), self.journal]))
    }

    /// Started by a shell script, in which `"$@"` is the server's own command.
    pub fn through_launcher(&self, script: &str) -> String {
        let command = json!(["sh", "-c", script, "sh", Self::program(), self.journal]);
        format!("[mcp.home]\ncommand = {command}\n")
    }

    fn program() -> PathBuf {
        let program =
            Path::new(env!("CARGO_BIN_EXE_doorkeep")).with_file_name("examples/door_server");
        assert!(program.exists(), "{program:?} is missing: run `cargo build --all-targets` first");
        program
    }

    /// `{"tool": …, "arguments": …}` for each call that has started, over either transport.
    pub fn calls(&self) -> Vec<Value> {
        let journal = fs::read_to_string(&self.journal).unwrap_or_default();
        let whole_lines = journal.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn unlocked(&self) -> Vec<String> {
        let calls = self.calls().into_iter().filter(|call| call["tool"] == "unlock_door");
        calls.map(|call| string(&call["arguments"]["door"])).collect()
    }
}

async fn message(State(journal): State<PathBuf>, Json(request): Json<Value>) -> Response {
    match react(&request, Some(&journal)).unwrap() {
        Reaction::Nothing => StatusCode::ACCEPTED.into_response(),
        Reaction::Answer { response, after } => {
            tokio::time::sleep(after).await;
            Json(response).into_response()
        }
        Reaction::Die => hang_up(),
    }
}
