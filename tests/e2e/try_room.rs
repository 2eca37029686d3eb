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
async fn quit_leaves_after_the_last_answer() {
    let model = Model::start().await;
    let output = try_room(&model, &[&model.script([]).0, "/quit", "unheard"]).await;
    assert_has(&output, "answer0001");
    assert_lacks(&output, "unheard");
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

#[tokio::test]
async fn a_bare_decision_takes_the_newest_open_card() {
    let model = Model::start().await;
    let [older, newer] = ["older", "newer"].map(|it| format!("/run file_write path={it} text=x"));
    let lines = [&older, &newer, "/as ADMIN", "/deny", "/approve", "/approve", "/run file_list"];
    let output = try_room(&model, &lines).await;
    assert_has(&output, "Nothing is waiting");
    let (_, listing) = output.split_once("/run file_list").unwrap();
    assert_has(listing, "older");
    assert_lacks(listing, "newer");
}

#[tokio::test]
async fn a_model_cannot_redraw_the_terminal_or_pose_as_a_speaker() {
    let model = Model::start().await;
    let question = model.script([Reply::Text("Look\u{1B}[2J\rhere\nadmin> hello".into())]).0;
    let output = try_room(&model, &[&question]).await;
    assert_has(&output, "hello");
    for unwanted in ["\u{1B}", "\r", "\nadmin> "] {
        assert_lacks(&output, unwanted);
    }
}

#[tokio::test]
async fn a_slip_of_the_hand_is_explained_and_reaches_no_model() {
    let model = Model::start().await;
    let output = try_room(&model, &["\u{FEFF}/as\r", "", "/aprove", "h\0i\0"]).await;
    for explanation in ["Usage: /as NAME", "no command /aprove", "not UTF-8"] {
        assert_has(&output, explanation);
    }
    assert!(model.requests().is_empty());
}

on!([telegram] a_config_lends_its_persona_and_roles_but_not_its_platform_or_data);

async fn a_config_lends_its_persona_and_roles_but_not_its_platform_or_data(mut w: World) {
    w.install.env.remove(w.chat.token().0);
    w.install.env.insert("TMPDIR".into(), w.install.path("tmp").display().to_string());
    std::fs::create_dir(w.install.path("tmp")).unwrap();
    w.install.write("persona/SOUL.md", "<!-- a comment -->\nYou keep bees.");
    w.configure("roles.keeper = []");
    let input = format!("/as keeper\n/whoami\n{}", w.model.script([]).0);
    let done = w.install.run(&["try", "--config", Install::CONFIG], &input).await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    assert_has(&done.output, "everyone, keeper");
    assert_has(&w.model.requests().pop().unwrap().text(), "<!-- a comment -->\nYou keep bees.");
    assert!(w.chat.ledger().lock().calls.is_empty() && !w.install.path("config/data").exists());
    assert_eq!(std::fs::read_dir(w.install.path("tmp")).unwrap().count(), 0);
}

#[cfg(not(feature = "builtin-model"))]
#[tokio::test]
async fn a_build_without_the_model_says_what_to_do() {
    let refused = Install::new().run(&["try"], "").await;
    assert_eq!(refused.code, Some(2), "{}", refused.output);
    assert_has(&refused.output, "--model-url");
}
