//! `file_send`: what is uploaded, what is refused, and what a failure or a crash leaves.

use std::fs;
use std::path::PathBuf;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

on_both!(
    a_file_arrives_unchanged_in_its_thread,
    no_secret_leaves_in_a_file,
    what_cannot_be_sent_gets_no_card,
    a_missing_right_is_named,
    a_file_outlives_a_crash,
    a_file_goes_at_most_once,
    a_tools_picture_can_be_sent,
);
on!([telegram] files_count_against_the_rate);
on!([telegram] an_attempt_that_a_crash_cut_off_is_not_repeated);
on!([discord] a_delegate_cannot_send_a_file);

const SEND: &str = "[[rules]]\ntools = ['file_send']\naction = 'allow'\n";
const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n and the rest";

fn in_workspace(w: &World, room: Room, path: &str) -> PathBuf {
    let folder = format!("{}_{}", w.chat.network(), w.chat.chat_id(room));
    w.install.path(&format!("config/data/workspaces/{folder}/{path}"))
}

fn put(w: &World, room: Room, path: &str, bytes: impl AsRef<[u8]>) {
    let file = in_workspace(w, room, path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

fn send(path: &str) -> Reply {
    call("file_send", json!({"path": path}))
}

/// The room, the name and the bytes of each file that has arrived.
fn uploads(w: &World) -> Vec<(Room, String, Vec<u8>)> {
    let upload = |post: &Post| {
        let file = post.latest().params.get("upload")?;
        let bytes = serde_json::from_value(file["bytes"].clone()).unwrap();
        Some((post.room, file["name"].as_str()?.to_owned(), bytes))
    };
    w.chat.ledger().lock().posts.iter().filter_map(upload).collect()
}

fn count(w: &World, rows: &str) -> i64 {
    let sql = format!("SELECT count(*) FROM {rows}");
    w.install.database().query_row(&sql, [], |row| row.get(0)).unwrap()
}

async fn a_file_arrives_unchanged_in_its_thread(w: World) {
    w.start(SEND).await;
    let bytes: Vec<u8> = (0..=255).collect();
    put(&w, FORUM, "out/données 1.bin", &bytes);
    w.say(ANN).at(Room::Thread(1)).model([send("x/../out/données 1.bin")]).answered().await;
    assert_eq!(uploads(&w), [(Room::Thread(1), "données 1.bin".into(), bytes)]);
    assert_eq!(count(&w, "uploads"), 0);
}

async fn no_secret_leaves_in_a_file(w: World) {
    w.start(SEND).await;
    let key = World::MODEL_KEY;
    put(&w, HALL, "a.txt", format!("key = {key}\n"));
    put(&w, HALL, "b.bin", [b"\xff\x00", key.as_bytes()].concat());
    put(&w, HALL, "c.txt", Vec::from_iter(key.encode_utf16().flat_map(u16::to_le_bytes)));
    put(&w, HALL, key, "named");
    let asked = w.say(ANN).model(["a.txt", "b.bin", "c.txt", key].map(send)).answered().await;
    let results = w.request(&asked).said_by("tool");
    assert_has(&results[0], "masked");
    results[1..3].iter().for_each(|it| assert_has(it, "holds a key"));
    let sent = uploads(&w);
    assert_eq!(sent[0], (HALL, "a.txt".into(), b"key = [secret]\n".to_vec()));
    assert!(sent[1..].iter().all(|(_, name, _)| name == "[secret]"), "{sent:?}");
}

async fn what_cannot_be_sent_gets_no_card(w: World) {
    w.start("[[rules]]\ntools = ['file_send']\naction = 'ask'\napprovers = ['admin']").await;
    put(&w, HALL, "empty", "");
    put(&w, YARD, "theirs", "private");
    let most = if w.chat.network() == "discord" { 20 << 20 } else { 50_000_000 };
    fs::File::create(in_workspace(&w, HALL, "large")).unwrap().set_len(most + 1).unwrap();
    let cases =
        [("empty", "is empty"), ("large", "is over"), ("theirs", "file_list"), ("../x", "leaves")];
    for (path, cause) in cases {
        let asked = w.say(ANN).model([send(path)]).answered().await;
        assert_has(w.request(&asked).said_by("tool").last().unwrap(), cause);
    }
    assert!(w.cards().is_empty() && uploads(&w).is_empty());
}

async fn a_missing_right_is_named(w: World) {
    w.start(SEND).await;
    w.chat.ledger().lock().forbids_uploads = true;
    put(&w, HALL, "a.txt", "text");
    w.say(ANN).model([send("a.txt")]).answered().await;
    let right = if w.chat.network() == "discord" { "Attach Files" } else { "send documents" };
    assert_has(w.shown("could not send").await.text(), right);
}

/// Leaves a file in the outbox, after an attempt that is known to have failed, and kills the gateway.
async fn crash_before_the_upload(w: &World) {
    w.start(SEND).await;
    put(w, HALL, "a.txt", "first");
    w.fail(Op::Send, Fault::RetryAfter(600));
    w.say(ANN).model([send("a.txt")]).send();
    w.until("the refusal", || w.install.log().contains("is busy").then_some(())).await;
    w.install.kill();
    assert!(uploads(w).is_empty());
}

async fn a_file_outlives_a_crash(w: World) {
    crash_before_the_upload(&w).await;
    put(&w, HALL, "a.txt", "changed since");
    w.restart().await;
    w.settle().await;
    assert_eq!(uploads(&w), [(HALL, "a.txt".into(), b"first".to_vec())]);
}

async fn an_attempt_that_a_crash_cut_off_is_not_repeated(w: World) {
    crash_before_the_upload(&w).await;
    w.install.database().execute("UPDATE outbox SET attempted_at = at", []).unwrap();
    w.restart().await;
    assert_has(w.shown("cannot tell whether").await.text(), "a.txt");
    assert!(uploads(&w).is_empty());
}

async fn a_file_goes_at_most_once(w: World) {
    w.start(SEND).await;
    put(&w, HALL, "a.txt", "text");
    for (fault, total) in [(Fault::EffectThenHangUp, 1), (Fault::EffectThenStatus(502), 2)] {
        w.fail(Op::Send, fault);
        w.say(ANN).model([send("a.txt")]).answered().await;
        w.settle().await;
        assert_eq!(uploads(&w).len(), total);
    }
}

async fn files_count_against_the_rate(w: World) {
    w.start(&format!("limits.messages_per_minute = 1\n{SEND}")).await;
    put(&w, HALL, "a.txt", "text");
    put(&w, HALL, "b.txt", "text");
    let asked = w.say(ANN).model([send("a.txt"), send("b.txt")]).answered().await;
    assert_has(&w.request(&asked).said_by("tool")[1], "too many");
    assert_eq!(uploads(&w).len(), 1);
}

async fn a_delegate_cannot_send_a_file(w: World) {
    w.start("[[rules]]\ntools = ['file_send', 'delegate']\naction = 'allow'").await;
    put(&w, HALL, "a.txt", "text");
    let (task, _) = w.model.script([send("a.txt")]);
    w.say(ANN).model([call("delegate", json!({"task": task}))]).answered().await;
    assert_has(&w.model.ever_saw(), "[BLOCKED]");
    assert!(uploads(&w).is_empty());
}

/// An MCP server whose one tool returns a picture.
async fn camera(Json(request): Json<Value>) -> Response {
    let Some(id) = request.get("id") else { return StatusCode::ACCEPTED.into_response() };
    let result = match request["method"].as_str().unwrap() {
        "initialize" => json!({
            "protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
            "serverInfo": {"name": "camera", "version": "1"},
        }),
        "tools/list" => json!({"tools": [{"name": "snap", "inputSchema": {"type": "object"}}]}),
        "tools/call" => {
            let data = BASE64_STANDARD.encode(PICTURE);
            json!({"content": [{"type": "image", "mimeType": "image/png", "data": data}]})
        }
        _ => {
            let error = json!({"code": -32601, "message": "Method not found"});
            return Json(json!({"jsonrpc": "2.0", "id": id, "error": error})).into_response();
        }
    };
    Json(json!({"jsonrpc": "2.0", "id": id, "result": result})).into_response()
}

async fn a_tools_picture_can_be_sent(w: World) {
    let server = serve(|_| Router::new().route("/mcp", post(camera))).await;
    let rule = "[[rules]]\ntools = ['file_send', 'camera__snap']\naction = 'allow'";
    w.start(&format!("mcp.camera.url = 'http://{server}/mcp'\n{rule}")).await;
    (10..30).for_each(|old| put(&w, HALL, &format!("tool-pictures/0{old}.png"), "old"));
    w.say(ANN).model([call("camera__snap", json!({}))]).send();
    let result = w.prompted("tool-pictures/").await.said_by("tool").remove(0);
    let path = regex::Regex::new(r"tool-pictures/[0-9-]+\.png").unwrap().find(&result).unwrap();
    w.say(ANN).model([send(path.as_str())]).answered().await;
    assert_eq!(uploads(&w)[0].2, PICTURE);
    assert_eq!(fs::read_dir(in_workspace(&w, HALL, "tool-pictures")).unwrap().count(), 20);
    assert!(!in_workspace(&w, HALL, "tool-pictures/010.png").exists());
}
