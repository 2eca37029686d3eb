//! `doorkeep audit`.

use serde_json::{Value, json};

use crate::support::*;

on!([telegram] a_row_holds_the_whole_decision_and_filters_pick_rows);
on!([telegram] csv_cells_stay_text);
on!([telegram] verify_names_the_first_break);
on!([telegram] a_long_log_is_read_to_its_end);

async fn audit(w: &World, line: &str) -> (Option<i32>, String) {
    let words: Vec<_> = ["audit"].into_iter().chain(line.split_whitespace()).collect();
    let done = w.install.run(&words, "").await;
    (done.code, done.output)
}

async fn exported(w: &World, filters: &str) -> Vec<Value> {
    let (code, text) = audit(w, &format!("export {filters}")).await;
    assert_eq!(code, Some(0), "{text}");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Leaves four rows: refused, asked, approved and done.
async fn history(w: &World) {
    w.start(ASK).await;
    w.say(BOB).at(YARD).model([call("file_list", json!({}))]).answered().await;
    w.say(BOB).answered().await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(ADMIN, &card, "Approve").await;
    w.shown("Noted").await;
}

async fn a_row_holds_the_whole_decision_and_filters_pick_rows(w: World) {
    history(&w).await;
    let done = exported(&w, "").await.pop().unwrap();
    assert_eq!((&done["outcome"], &done["rules"]), (&json!("done"), &json!([1])));
    assert_eq!(done["arguments"], json!({"door": "front"}));
    assert_eq!(done["requester"]["id"], "telegram:1001");
    assert_eq!(done["approvers"][0]["id"], "telegram:1101");
    assert_has(&done["voices"].to_string(), "telegram:1002");

    for (filters, rows) in [
        ("--person telegram:1101", json!([3, 4])),
        ("--tool home__* --outcome asked,refused", json!([2])),
        (&format!("--session telegram:{}", w.chat.chat_id(YARD)), json!([1])),
        (&format!("--call {}", done["call"].as_str().unwrap()), json!([2, 3, 4])),
        (&format!("--since {}", done["at"].as_str().unwrap()), json!([4])),
        ("--since 1d --until 2999-01-01", json!([1, 2, 3, 4])),
        ("--until 1d", json!([])),
    ] {
        let found: Value = exported(&w, filters).await.iter().map(|it| it["row"].clone()).collect();
        assert_eq!(found, rows, "{filters}");
    }
    let (_, newest) = audit(&w, "list --limit 1 --json").await;
    assert_eq!(serde_json::from_str::<Value>(&newest).unwrap(), json!([done]));
    let (_, table) = audit(&w, "list --limit 2").await;
    assert_has(&table, "Odile (telegram:1101)");
    assert_has(&table, "there are older rows");
    for mistake in ["list --since someday", "list --outcome fine", "verify --head abc"] {
        assert_eq!(audit(&w, mistake).await.0, Some(2));
    }
}

async fn csv_cells_stay_text(w: World) {
    w.start("").await;
    w.say(User::new(1077, "=1+1")).model([call("@SUM(A1)", json!({"a": 1}))]).answered().await;
    let (_, csv) = audit(&w, "export --format csv").await;
    assert!(csv.starts_with("\u{FEFF}row,at,outcome,"));
    assert_has(&csv, r#","'@SUM(A1)","{""a"":1}","'=1+1 (telegram:1077)","#);
}

async fn verify_names_the_first_break(w: World) {
    history(&w).await;
    let (_, whole) = audit(&w, "verify").await;
    let with_head = format!("verify --head {}", whole.rsplit_once("head: ").unwrap().1);
    w.command(ADMIN, HALL, "/pause").await;
    assert_has(&audit(&w, &with_head).await.1, "that of row 4");
    w.install.kill();

    let db = w.install.database();
    db.execute_batch("CREATE TEMP TABLE kept AS SELECT * FROM audit").unwrap();
    for (damage, complaint) in [
        ("UPDATE audit SET record = replace(record, 'front', 'back')", "row 2 was altered"),
        ("UPDATE audit SET record = CAST(x'ff' AS TEXT) WHERE id = 3", "row 3 was altered"),
        ("DELETE FROM audit WHERE id = 1", "row 1 is missing"),
        ("DELETE FROM audit WHERE id > 3", "truncated: row 4"),
        (
            "DELETE FROM audit WHERE id > 3; UPDATE sqlite_sequence SET seq = 3 WHERE name = 'audit'",
            "no row has that head hash",
        ),
    ] {
        db.execute_batch(&format!("REPLACE INTO audit SELECT * FROM kept; {damage}")).unwrap();
        let (code, text) = audit(&w, &with_head).await;
        assert_eq!(code, Some(1), "{damage}");
        assert_has(&text, complaint);
    }
    db.execute_batch("UPDATE audit SET record = '' WHERE id = 2").unwrap();
    let (code, text) = audit(&w, "list").await;
    assert_eq!(code, Some(1));
    assert_has(&text, "approved");
    assert_has(&text, "such as row 2");
}

async fn a_long_log_is_read_to_its_end(w: World) {
    w.start("").await;
    let round = |round| (0..15).map(|it| (format!("tool{}", round * 15 + it), json!({}))).collect();
    w.say(ANN).model((0..10).map(round).map(Reply::Calls)).answered().await;
    assert_eq!(exported(&w, "").await.len(), 150);
    assert_has(&audit(&w, "verify").await.1, "up to row 150.");
    assert_has(&audit(&w, "list --tool tool0").await.1, "tool0");
}
