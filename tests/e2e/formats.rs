//! Each folder of `tests/fixtures` holds a config and a database as one format wrote them.
//!
//! After adding a migration, record the new format's database beside a copy of the config:
//! `cargo test --test e2e -- --ignored formats::record`.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::json;

use crate::search::search;
use crate::support::*;

on!([telegram] record #[ignore = "writes a fixture"]);

const DATABASE: &str = "config/data/doorkeep.db";
/// Nothing in the fixture may run out.
const SETTINGS: &str = "
    model.context_tokens = 4096
    approvals.timeout = '36500d'
    limits.stale_after = '36500d'
    jobs = [{ name = 'news', chat = '$HALL', prompt = 'Report.', schedule = 'every 36500d' }]
    rules = [
        { tools = ['home__*'], action = 'ask', approvers = ['admin'] },
        { tools = ['memory_add', 'history_search', 'skill_propose'], action = 'allow' },
    ]";

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

async fn cli(w: &World, line: &str) -> String {
    let done = w.install.run(&line.split(' ').collect::<Vec<_>>(), "").await;
    assert_eq!(done.code, Some(0), "{line}: {}", done.output);
    done.output
}

async fn record(w: World) {
    w.start(SETTINGS).await;
    for _ in 0..12 {
        w.say(BOB).at(YARD).text(&"We spoke of the fence. ".repeat(40)).answered().await;
    }
    let note = call("memory_add", json!({"text": "The key is under the mat."}));
    let first = w.say(ANN).text("北京 lantern").model([note]).answered().await;
    let file = Upload::text("leaf.txt", "pressed fern");
    w.say(BOB).replying_to(&first.post).attach(file).send();
    let draft =
        call("skill_propose", json!({"name": "tea", "description": "Tea", "body": "Boil."}));
    w.say(ANN).model([draft]).answered().await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(ADMIN, &card, "Allow for 1 hour").await;
    w.prompted("The front door is unlocked").await;
    w.say(ANN).model([unlock("cellar")]).card().await;
    cli(&w, "job run news").await;

    (0..9).for_each(|_| w.fail(Op::Send, Fault::Status(502)));
    w.say(BOB).at(YARD).model([Reply::Text("An unsent reply".into())]).send();
    w.say(BOB).at(YARD).text("An unfinished turn").model([Latch::default().hold()]).heard().await;
    w.install.kill();

    let db = w.install.database();
    let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
    let file = fixtures().join(format!("format-{format}/doorkeep.db"));
    db.execute_batch("UPDATE runs SET run = json_set(run, '$.report', NULL)").unwrap();
    db.execute("VACUUM INTO ?", [file.to_str()]).unwrap();
}

#[tokio::test]
async fn every_config_is_still_valid() {
    for folder in fixtures().read_dir().unwrap() {
        let w = World::telegram().await;
        let file = folder.as_ref().unwrap().path().join("doorkeep.toml");
        w.install.write(Install::CONFIG, &fs::read_to_string(file).unwrap());
        w.install
            .write("skills/doors/SKILL.md", "---\nname: doors\ndescription: Doors\n---\nKnock.");
        cli(&w, "check").await;
    }
}

#[tokio::test]
async fn every_database_opens_whole() {
    for folder in fixtures().read_dir().unwrap() {
        let w = World::telegram().await;
        fs::create_dir_all(w.install.path("config/data")).unwrap();
        fs::copy(folder.unwrap().path().join("doorkeep.db"), w.install.path(DATABASE)).unwrap();
        w.configure(SETTINGS);
        assert_the_operator_finds_everything(&w).await;
        assert_the_chats_carry_on(&w).await;
    }
}

fn rows(db: &Connection) -> [i64; 4] {
    ["entries", "voices", "audit", "calls"].map(|table| {
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    })
}

async fn assert_the_operator_finds_everything(w: &World) {
    let before = rows(&w.install.database());
    assert_has(&cli(w, "sessions").await, "Courtyard");
    assert_eq!(rows(&w.install.database()), before);
    cli(w, "audit verify").await;
    assert_has(&cli(w, "audit list").await, "granted");
    assert_has(&cli(w, "memory list").await, "under the mat");
    assert_has(&cli(w, "skill list").await, "tea");
    assert_has(&cli(w, "job history news").await.to_lowercase(), "reported");
}

async fn assert_the_chats_carry_on(w: &World) {
    // Past the ids and the questions that the fixture has seen.
    w.chat.ledger().lock().last_id = 10_000;
    (0..100).for_each(|_| drop(w.model.script([])));
    w.restart().await;
    w.shown("An unsent reply").await;
    assert_has(&w.prompted("An unfinished turn").await.text(), "> Minutes");

    let prompt = w.request(&w.say(BOB).answered().await).text();
    for kept in ["北京 lantern", "pressed fern", "The front door is unlocked"] {
        assert_has(&prompt, kept);
    }
    assert_has(&search(w, "北京").await, "lantern");

    let sql = "SELECT id FROM calls WHERE state = 'pending'";
    let card: String = w.install.database().query_row(sql, [], |row| row.get(0)).unwrap();
    w.send_command(ADMIN, HALL, &format!("/approve {card}")).await;
    w.prompted("The cellar door is unlocked").await;
    assert_eq!(w.door.unlocked(), ["cellar"]);
}
