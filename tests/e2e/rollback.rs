//! The copy of the database that is kept before a migration.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rusqlite::Connection;

use crate::support::*;

on!([telegram] the_copy_is_whole_and_private_and_leads_back);
on!([telegram] without_a_copy_nothing_is_migrated);
on!([telegram] the_first_forget_deletes_the_copy);
on!([telegram] the_copy_goes_after_a_week_or_after_retention);
on!([telegram] a_new_or_current_database_gets_no_copy);

const DATABASE: &str = "config/data/doorkeep.db";
const COPY: &str = "config/data/doorkeep-format-9.db";
const PARTIAL: &str = "config/data/doorkeep-format.partial";

fn install_format_9(w: &World) {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-9/doorkeep.db");
    fs::create_dir_all(w.install.path("config/data")).unwrap();
    fs::copy(fixture, w.install.path(DATABASE)).unwrap();
    w.configure("");
    // Past the ids and the questions that the fixture has seen.
    w.chat.ledger().lock().last_id = 10_000;
    (0..100).for_each(|_| drop(w.model.script([])));
}

fn number(w: &World, file: &str, sql: &str) -> i64 {
    Connection::open(w.install.path(file)).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

async fn the_copy_is_whole_and_private_and_leads_back(w: World) {
    install_format_9(&w);
    fs::set_permissions(w.install.path(DATABASE), fs::Permissions::from_mode(0o600)).unwrap();
    w.install.write(PARTIAL, "what a crash left");
    w.install.write(COPY, "from an earlier try");
    // While this is open, its row is only in the write-ahead log.
    let db = w.install.database();
    db.execute_batch("PRAGMA journal_mode = WAL; INSERT INTO meta VALUES ('late', '')").unwrap();
    let entries = number(&w, DATABASE, "SELECT count(*) FROM entries");

    assert_has(&w.install.run(&["sessions"], "").await.output, "doorkeep-format-9.db");
    assert_eq!(number(&w, COPY, "PRAGMA user_version"), 9);
    assert_eq!(number(&w, COPY, "SELECT count(*) FROM entries"), entries);
    assert_eq!(number(&w, COPY, "SELECT count(*) FROM meta WHERE key = 'late'"), 1);
    assert_eq!(w.install.path(COPY).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!w.install.path(PARTIAL).exists());

    db.execute_batch("PRAGMA user_version = 999").unwrap();
    drop(db);
    let refused = w.install.run(&["sessions"], "").await;
    assert_eq!(refused.code, Some(1));
    assert_has(&refused.output, "doorkeep-format-9.db to doorkeep.db");
    fs::rename(w.install.path(COPY), w.install.path(DATABASE)).unwrap();
    assert_has(&w.install.run(&["sessions"], "").await.output, "Courtyard");
}

async fn without_a_copy_nothing_is_migrated(w: World) {
    install_format_9(&w);
    fs::create_dir(w.install.path(COPY)).unwrap();
    let refused = w.install.run(&["run"], "").await;
    assert_eq!(refused.code, Some(1));
    assert_has(&refused.output, "was not upgraded");
    assert_eq!(number(&w, DATABASE, "PRAGMA user_version"), 9);
    assert!(!w.install.path(PARTIAL).exists());
}

async fn the_first_forget_deletes_the_copy(w: World) {
    install_format_9(&w);
    w.restart().await;
    w.command(ANN, HALL, "/whoami").await;
    assert_has(&w.install.log(), "doorkeep-format-9.db");
    assert!(w.install.path(COPY).exists());
    w.send_command(ANN, HALL, "/forget").await;
    w.shown("I have erased").await;
    assert!(!w.install.path(COPY).exists());
}

async fn the_copy_goes_after_a_week_or_after_retention(w: World) {
    for (days, settings) in [(8, ""), (2, "retention = '1d'")] {
        w.install.kill();
        w.install.write(COPY, "old words");
        let made = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        fs::File::open(w.install.path(COPY)).unwrap().set_modified(made).unwrap();
        w.start(settings).await;
        w.until("the copy to go", || (!w.install.path(COPY).exists()).then_some(())).await;
    }
}

async fn a_new_or_current_database_gets_no_copy(w: World) {
    w.start("").await;
    w.restart().await;
    for entry in w.install.path("config/data").read_dir().unwrap() {
        assert_lacks(&entry.unwrap().file_name().to_string_lossy(), "format");
    }
}
