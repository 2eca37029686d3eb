//! A database that an earlier release wrote.

use rusqlite::{Connection, params};
use serde_json::{Value, json};

use crate::memory::{REMEMBER, result};
use crate::search::search;
use crate::support::*;

on!([telegram] a_database_from_before_memory_opens_whole);

const BEFORE_MEMORY: [&str; 5] = [
    include_str!("../../src/store/migrations/001_core.sql"),
    include_str!("../../src/store/migrations/002_usage.sql"),
    include_str!("../../src/store/migrations/003_pins.sql"),
    include_str!("../../src/store/migrations/004_erasure.sql"),
    include_str!("../../src/store/migrations/005_summaries.sql"),
];
/// More than the index reads at once, and than a search does.
const LONG: usize = 4500;

/// A short conversation with a tool call, and a long one after it.
fn write_old_database(w: &World) -> Connection {
    std::fs::create_dir_all(w.install.path("config/data")).unwrap();
    let db = w.install.database();
    db.execute_batch(&format!("BEGIN; {} PRAGMA user_version = 5;", BEFORE_MEMORY.concat()))
        .unwrap();
    let hall = format!("telegram:{}", w.chat.chat_id(HALL));
    let ann = json!({"id": "telegram:1001", "name": "Ann", "kind": "person"});
    let place = json!({"address": hall, "kind": "group", "guild": null, "title": "Great Hall"});
    let said =
        |text: &str| json!({"said": {"author": ann, "text": text, "attention": "addressed"}});
    let short = vec![
        said("北京 lantern"),
        json!({"reply": {"text": "", "calls": [{"id": "a", "name": "file_read", "arguments": "{}"}]}}),
        json!({"result": {"call_id": "a", "text": "wick ".repeat(100) + "end", "failed": false}}),
        json!({"reply": {"text": "It is trimmed."}}),
    ];
    for entries in [short, vec![said("another lantern"); LONG]] {
        let sql = "INSERT INTO transcripts VALUES (NULL, ?1, ?1, 'closed', 'old', ?2, ?3, 0, 3)";
        db.execute(sql, params![hall, place, ann]).unwrap();
        let transcript = db.last_insert_rowid();
        let sql = "INSERT INTO entries (transcript, turn, at, entry) VALUES (?, -1, 0, ?)";
        let mut insert = db.prepare(sql).unwrap();
        for entry in entries {
            insert.execute(params![transcript, entry]).unwrap();
        }
    }
    db.execute_batch("COMMIT").unwrap();
    db
}

fn old_entries(db: &Connection) -> Vec<Value> {
    let mut query = db.prepare("SELECT entry FROM entries WHERE turn = -1 ORDER BY id").unwrap();
    query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

async fn a_database_from_before_memory_opens_whole(w: World) {
    let db = write_old_database(&w);
    let before = old_entries(&db);
    w.start(REMEMBER).await;
    let found = search(&w, "lantern").await;
    assert_has(&found, &format!("[#{}]", LONG + 4));
    let found = search(&w, "北京 lantern").await;
    assert_has(
        &found,
        "[#1] Thu 1970-01-01 00:00 UTC, user \"Ann\" (id 1001) wrote:\n> 北京 lantern",
    );

    let read = result(&w, ANN, HALL, "history_read", json!({"id": 3, "around": 1})).await;
    for part in ["Called file_read", &("wick ".repeat(100) + "end"), "It is trimmed."] {
        assert_has(&read, part);
    }
    assert_lacks(&read, "北京");
    let rest = result(&w, ANN, HALL, "history_read", json!({"id": 3, "offset": 500})).await;
    assert_has(&rest, "> …end");
    assert_eq!(old_entries(&db), before);
}
