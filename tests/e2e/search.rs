//! `history_search`, `history_read` and `doorkeep search`.

use serde_json::{Value, json};

use crate::erasure::is_on_disk;
use crate::memory::{REMEMBER, result};
use crate::support::*;

on_both!(search_and_reading_stay_in_their_audience);
on!([telegram] any_script_and_any_punctuation_is_found);
on!([telegram] the_best_hits_come_first_and_the_question_is_none);
on!([telegram] a_hit_brings_its_voices);
on!([telegram] edits_and_erasure_reach_the_index_and_old_results);
on!([telegram] a_moved_group_keeps_its_notes_and_its_past);

pub async fn search(w: &World, query: &str) -> String {
    result(w, ADMIN, HALL, "history_search", json!({"query": query})).await
}

async fn hits(w: &World, query: &str) -> Vec<Value> {
    serde_json::from_str(&w.install.run(&["search", "--json", query], "").await.output).unwrap()
}

fn message(chat: i64, id: i64, text: &str) -> Value {
    json!({
        "message_id": id, "date": jiff::Timestamp::now().as_second(), "text": text,
        "chat": {"id": chat, "type": "supergroup", "title": "Great Hall"},
        "from": {"id": ANN.id, "is_bot": false, "first_name": ANN.name},
    })
}

async fn search_and_reading_stay_in_their_audience(w: World) {
    w.start(REMEMBER).await;
    let public = w.say(ANN).text("a lantern").answered().await;
    w.say(ADMIN).at(ADMIN.dm()).text("secret lantern").answered().await;
    w.say(ADMIN).at(YARD).text("secret lantern").answered().await;
    w.send_command(ADMIN, HALL, "/solo secret lantern").await;
    w.shown("Noted.").await;
    w.command(ADMIN, HALL, "/new").await;
    let found = search(&w, "lantern").await;
    assert_has(&found, &format!("UTC, user \"Ann\" (id 1001) wrote:\n> a lantern {}", public.tag));
    assert_lacks(&found, "secret");

    let everywhere = hits(&w, "lantern").await;
    assert_eq!(everywhere.len(), 3);
    for hit in everywhere {
        let read = result(&w, ADMIN, HALL, "history_read", json!({"id": hit["id"]})).await;
        let is_here = hit["speaker"]["name"] == "Ann";
        assert_has(&read, if is_here { &public.answer } else { "no such message" });
    }
}

async fn any_script_and_any_punctuation_is_found(w: World) {
    w.start(REMEMBER).await;
    let text =
        "明天去北京学Rust编程，회의는 カフェで。Set foo-bar to \"v1.2\" NOT Café lanterns 🦀";
    let said = w.say(ANN).text(text).answered().await;
    let queries = [
        "京",
        "北京",
        "rust编",
        "회의",
        "ｶﾌｪ",
        "foo-bar",
        "\"v1.2",
        "NOT (cafe*",
        "lantern",
        "🦀",
        "编程，北京",
    ];
    for query in queries {
        assert_has(&search(&w, query).await, &said.tag);
    }
    for query in ["京北", "bar-foo", "foo OR absent", "words:foo"] {
        assert_has(&search(&w, query).await, "Nothing was found");
    }
    assert_has(&search(&w, "\"*").await, "no word");
}

async fn the_best_hits_come_first_and_the_question_is_none(w: World) {
    w.start(REMEMBER).await;
    for _ in 0..4 {
        w.say(ANN).text("older lantern").answered().await;
        w.say(ANN).text(&format!("{} newer lantern", "so ".repeat(600))).answered().await;
        w.command(ADMIN, HALL, "/new").await;
    }
    let found = search(&w, "lantern").await;
    assert_eq!(["older lantern", "newer lantern"].map(|it| found.matches(it).count()), [4, 1]);

    let seek = || call("history_search", json!({"query": "lantern", "limit": 99}));
    let asked = w
        .say(BOB)
        .text("which lantern?")
        .model([seek(), Reply::Text("One.".into()), seek()])
        .send();
    w.shown("One.").await;
    // The same words again, tag and all.
    let again = Version::plain(asked.post.text());
    let again = w.chat.ledger().lock().add(BOB, HALL, None, again);
    w.chat.deliver(&again, true);
    w.answer(&asked).await;
    let found = w.request(&asked).said_by("tool").pop().unwrap();
    assert_eq!(found.matches("[#").count(), 8, "{found}");
    assert_lacks(&found, "which");
}

async fn a_hit_brings_its_voices(w: World) {
    w.start(&format!("{REMEMBER}{ALLOW}roles = ['admin']")).await;
    w.say(ANN).answered().await;
    let own = w.say(ADMIN).answered().await;
    w.say(BOB).answered().await;
    w.command(ADMIN, HALL, "/new").await;
    assert_has(&search(&w, &own.tag).await, "Odile");
    w.say(ADMIN).model([unlock("front")]).answered().await;

    assert_has(&search(&w, &own.answer).await, "you wrote");
    let card = w.say(ADMIN).model([unlock("back")]).card().await;
    assert_has(card.text(), "Ann");
    assert_lacks(card.text(), "Bob");
}

async fn edits_and_erasure_reach_the_index_and_old_results(w: World) {
    w.start(REMEMBER).await;
    let said = w.say(ANN).text("lantern of brass").answered().await;
    w.command(ADMIN, HALL, "/new").await;
    assert_has(&search(&w, "lantern").await, "brass");
    w.chat.raw_event(
        "edited_message",
        message(w.chat.chat_id(HALL), said.post.id, "lantern of zircon"),
    );
    assert_lacks(&w.request(&w.settle().await).text(), "brass");
    assert!(hits(&w, "brass").await.is_empty());
    assert_has(&search(&w, "lantern").await, "zircon");

    w.command(ANN, HALL, "/forget").await;
    assert_has(&search(&w, "lantern").await, "Nothing was found");
    assert!(!is_on_disk(&w, "zircon") && !is_on_disk(&w, "brass"));
}

async fn a_moved_group_keeps_its_notes_and_its_past(w: World) {
    w.start(REMEMBER).await;
    w.say(ANN).at(YARD).text("old lantern").answered().await;
    result(&w, ANN, YARD, "memory_add", json!({"text": "The boat is Petrel."})).await;
    w.say(ANN).text("new lantern").answered().await;
    assert_eq!(hits(&w, "lantern").await.len(), 2);
    let mut moved = message(w.chat.chat_id(YARD), 9000, "");
    moved["migrate_to_chat_id"] = w.chat.chat_id(HALL).into();
    w.chat.raw_event("message", moved);
    w.command(ADMIN, HALL, "/new").await;
    let found = search(&w, "lantern").await;
    assert_has(&found, "old lantern");
    assert_has(&found, "new lantern");
    assert_has(&w.model.requests().pop().unwrap().text(), "Petrel");
}
