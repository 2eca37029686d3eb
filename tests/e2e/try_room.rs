//! `doorkeep try`, with piped input.

use serde_json::json;

use crate::support::*;

async fn try_room(model: &Model, lines: &[&str]) -> String {
    let input = lines.join("\n") + "\n";
    let done = Install::new().run(&["try", "--model-url", &model.url], &input).await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    assert_eq!(model.violations(), Vec::<String>::new());
    done.output
}

/// Scripts a question that has the model write a file.
fn write_a_note(model: &Model) -> String {
    model.script([call("file_write", json!({"path": "note.txt", "text": "buy candles"}))]).0
}

#[tokio::test]
async fn people_take_turns_in_one_session() {
    let model = Model::start().await;
    let [first, second] = [[], []].map(|replies| model.script(replies).0);
    let output = try_room(&model, &[&first, "/as Bob", &second]).await;
    assert_has(&output, "answer0001");
    assert_has(&output, "answer0002");
    let prompt = model.requests().pop().unwrap().text();
    assert_has(&prompt, "answer0001");
    assert_has(&prompt, "Message from user \"Bob\"");
}

#[tokio::test]
async fn an_admin_approves_a_members_file() {
    let model = Model::start().await;
    let output = try_room(&model, &[&write_a_note(&model), "/as admin", "/approve"]).await;
    assert_has(&output, "path: \"note.txt\"");
    let note = model.requests().pop().unwrap().said_by("user").pop().unwrap();
    assert!(note.starts_with("Gateway note:"), "{note}");
    assert_has(&note, "file_write");
    assert_has(&output, "Noted");
}

#[tokio::test]
async fn a_member_cannot_approve() {
    let model = Model::start().await;
    let output = try_room(&model, &[&write_a_note(&model), "/approve"]).await;
    assert_has(&output, "path: \"note.txt\"");
    assert_eq!(model.requests().len(), 1, "a decision would have started a second turn");
}

#[tokio::test]
async fn run_shows_the_gate_without_the_model() {
    let model = Model::start().await;
    let output = try_room(&model, &["/run file_write path=note.txt text=hello"]).await;
    assert_has(&output, "text: \"hello\"");
    assert_has(&output, "/approve ");
    assert!(model.requests().is_empty());
}
