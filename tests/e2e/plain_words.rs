//! What people are told when something is wrong.

use serde_json::json;

use crate::memory::result;
use crate::support::*;

on!([telegram] nobody_is_shown_an_error_of_the_system);
on!([telegram] a_role_is_named_once);
on!([telegram] a_missing_skill_is_answered_with_where_to_put_it);

async fn nobody_is_shown_an_error_of_the_system(w: World) {
    w.start("[[rules]]\ntools = ['file_*']\naction = 'allow'").await;
    result(&w, ANN, HALL, "file_write", json!({"path": "a", "text": "x"})).await;
    for (path, words) in
        [("gone", "does not exist"), ("a/b", "needs a folder"), (&"n".repeat(300), "too long")]
    {
        assert_has(&result(&w, ANN, HALL, "file_read", json!({"path": path})).await, words);
        w.send_command(ANN, HALL, &format!("/run file_read path={path}")).await;
        w.shown(words).await;
    }
    let workspaces = w.install.path("config/data/workspaces");
    std::fs::remove_dir_all(&workspaces).unwrap();
    std::fs::write(&workspaces, "").unwrap();
    w.send_command(ANN, HALL, "/run file_list").await;
    w.shown("tell whoever runs it").await;
    assert_has(&w.install.log(), "os error");
    assert_lacks(&(w.ever_shown() + &w.model.ever_saw()), "os error");
}

async fn a_role_is_named_once(w: World) {
    w.start(
        "commands.pause = ['admin', 'admin']
         rules = [
           { tools = ['home__*'], action = 'ask', approvers = ['admin', 'everyone'] },
           { tools = ['home__*'], action = 'ask', approvers = ['admin', 'admin'] },
         ]",
    )
    .await;
    assert_eq!(w.command(BOB, HALL, "/pause").await.text().matches("admin").count(), 1);
    let card = w.say(ANN).model([unlock("front")]).card().await;
    assert_has(card.text(), "Approval needed from: admin 1101");

    w.configure("commands.pause = ['xyz']");
    let report = w.install.check().await.output;
    assert_eq!(report.split_once("use one of").unwrap().1.matches("admin").count(), 1, "{report}");
}

async fn a_missing_skill_is_answered_with_where_to_put_it(w: World) {
    for settings in [
        "rules = [{ tools = ['file_read'], action = 'allow', skill = 'tea' }]",
        "jobs = [{ name = 'j', chat = '$HALL', prompt = 'Go.', schedule = 'every 1d', skill = 'tea' }]",
    ] {
        w.configure(settings);
        let report = w.install.check().await.output;
        assert_has(&report, "tea/SKILL.md");
        assert_lacks(&report, "remove it");
    }
}
