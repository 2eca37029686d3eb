//! Damage to the database is named as such, and costs no more than what is damaged.

use std::fs;

use crate::support::*;

on!([telegram] an_emptied_database_is_refused);
on!([telegram] a_damaged_entry_is_left_out_with_its_round);
on!([telegram] a_damaged_turn_does_not_block_its_chat);
on!([telegram] a_malformed_page_is_not_blamed_on_the_disk);

const DATABASE: &str = "config/data/doorkeep.db";

async fn an_emptied_database_is_refused(w: World) {
    w.start("").await;
    w.install.kill();
    w.install.write(DATABASE, "");
    for command in [&["run"][..], &["audit", "list"]] {
        let refused = w.install.run(command, "").await;
        assert_ne!(refused.code, Some(0));
        assert_has(&refused.output, "doorkeep.db is empty");
    }
    fs::remove_file(w.install.path(DATABASE)).unwrap();
    w.restart().await;
    w.say(ANN).answered().await;
}

/// The fake model refuses a prompt in which a call and its result do not pair up.
async fn a_damaged_entry_is_left_out_with_its_round(w: World) {
    w.start(ALLOW).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    let kept = w.say(ANN).model([unlock("back")]).answered().await;
    w.install.kill();
    // The first turn's call, and the second turn's result.
    let sql = "UPDATE entries SET entry = substr(entry, 1, 20) WHERE id IN (2, 7)";
    w.install.database().execute(sql, []).unwrap();
    w.restart().await;
    let request = w.request(&w.say(BOB).answered().await);
    assert_has(&request.text(), &kept.answer);
    assert_has(&request.text(), "was damaged");
    assert!(request.said_by("tool").is_empty());
    assert_has(w.command(ANN, HALL, "/forget").await.text(), "I have erased");
}

async fn a_damaged_turn_does_not_block_its_chat(w: World) {
    w.start("").await;
    w.say(ANN).model([Latch::default().hold()]).heard().await;
    w.install.kill();
    w.install.database().execute("UPDATE inbox SET request = substr(request, 1, 20)", []).unwrap();
    w.restart().await;
    w.say(BOB).answered().await;
    assert_has(&w.install.log(), "queued rows were damaged");
}

async fn a_malformed_page_is_not_blamed_on_the_disk(w: World) {
    w.start("").await;
    w.say(ANN).answered().await;
    w.install.kill();
    let db = w.install.database();
    let sql = "SELECT rootpage FROM sqlite_master WHERE name = 'seen'";
    let page = db.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize;
    drop(db);
    let mut bytes = fs::read(w.install.path(DATABASE)).unwrap();
    bytes[(page - 1) * 4096..page * 4096].fill(0);
    fs::write(w.install.path(DATABASE), bytes).unwrap();
    w.install.start();
    w.until("the complaint", || {
        w.install.log().contains("malformed; restore a backup").then_some(())
    })
    .await;
    assert_lacks(&w.install.log(), "has room");
}
