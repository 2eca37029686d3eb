//! `/identity`, `/context`, `doorkeep sessions` and `doorkeep context show`.

use serde_json::Value;

use crate::support::*;

on_both!(identity_probes_in_a_fresh_thread, identity_in_a_dm_stays_there, context_gives_an_outline);
on!([telegram] context_show_prints_what_the_model_was_sent);

async fn identity_probes_in_a_fresh_thread(w: World) {
    w.start("").await;
    let old = w.say(ADMIN).at(FORUM).answered().await;
    assert_has(w.command(ANN, FORUM, "/identity").await.text(), "needs the role");
    w.send_command(ADMIN, FORUM, "/identity").await;
    let report = w.shown("Who are you?").await;
    assert_eq!(report.room, OPENED_THREAD);
    assert_has(report.text(), "in 0 of 3");
    let probes = &w.model.requests()[1..];
    assert_eq!(probes.len(), 3);
    for probe in probes {
        assert_has(&probe.text(), "Message from user \"Odile\"");
        assert_lacks(&probe.text(), &old.tag);
        assert!(probe.said_by("assistant").is_empty());
    }
}

async fn identity_in_a_dm_stays_there(w: World) {
    w.start("").await;
    w.send_command(ADMIN, ADMIN.dm(), "/identity").await;
    assert_eq!(w.shown("Who are you?").await.room, ADMIN.dm());
    let next = w.say(ADMIN).at(ADMIN.dm()).answered().await;
    assert_lacks(&w.request(&next).text(), "Who are you?");
}

async fn context_gives_an_outline(w: World) {
    w.start("").await;
    let question = w.say(ANN).answered().await;
    assert_has(w.command(ANN, HALL, "/context").await.text(), "needs the role");
    let outline = w.command(ADMIN, HALL, "/context").await;
    assert_has(outline.text(), "Transcript (2 messages)");
    assert_lacks(outline.text(), &question.tag);
}

async fn context_show_prints_what_the_model_was_sent(w: World) {
    w.start(ALLOW).await;
    let json = async |arguments: &[&str]| -> Value {
        serde_json::from_str(&w.install.run(&[arguments, &["--json"]].concat(), "").await.output)
            .unwrap()
    };
    w.say(ANN).answered().await;
    let sessions = json(&["sessions"]).await;
    assert_eq!(sessions[0]["title"], "Great Hall");
    let show = ["context", "show", sessions[0]["session"].as_str().unwrap()];
    let before = json(&show).await;

    let request = w.request(&w.say(BOB).answered().await);
    assert_eq!(json(&show).await["prefix_hash"], before["prefix_hash"]);
    assert_eq!(before["system"]["content"], request.said_by("system")[0]);
    let text = w.install.run(&show, "").await.output;
    for sent in request.text().lines().chain([UNLOCK]) {
        assert_has(&text, sent);
    }
    let unknown = w.install.run(&["context", "show", "telegram:5"], "").await;
    assert_eq!(unknown.code, Some(1));
    assert_has(&unknown.output, "doorkeep sessions");
}
