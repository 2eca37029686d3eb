//! Reminders. To let time pass, a test moves their times back while the gateway is down.

use serde_json::json;

use crate::support::*;

on_both!(
    a_reminder_is_posted_to_its_owner_alone_without_a_model,
    the_command_lists_and_cancels_only_the_callers_own,
);
on!([telegram] one_that_fell_due_in_a_crash_is_posted_once);
on!([telegram] what_can_only_fail_gets_no_card);
on!([telegram] a_local_time_is_read_in_the_zone_and_repeated);
on!([telegram] the_list_keeps_its_audience_and_brings_its_voices);
on!([telegram] other_voices_do_not_cancel_unasked);
on!([telegram] none_is_posted_after_forget_or_where_the_bot_is_off);
on!([telegram] a_restored_backup_keeps_only_those_still_to_come);
on!([telegram] a_delegate_cannot_set_or_cancel_one);

const ALLOWED: &str = "[[rules]]\ntools = ['reminder_*', 'delegate']\naction = 'allow'\n";

fn remind(text: &str, at: &str) -> Reply {
    call("reminder_add", json!({"text": text, "at": at}))
}

fn cancel(id: i64) -> Reply {
    call("reminder_cancel", json!({"id": id}))
}

async fn result(w: &World, from: User, room: Room, reply: Reply) -> String {
    let asked = w.say(from).at(room).model([reply]).answered().await;
    w.request(&asked).said_by("tool").pop().unwrap()
}

async fn two_hours_later(w: &World) {
    w.until("the gateway to rest", || w.install.is_idle().then_some(())).await;
    w.install.kill();
    w.install.database().execute("UPDATE reminders SET due_at = due_at - 7200000", []).unwrap();
    w.restart().await;
}

fn waiting(w: &World) -> i64 {
    w.install.database().query_row("SELECT count(*) FROM reminders", [], |row| row.get(0)).unwrap()
}

async fn a_reminder_is_posted_to_its_owner_alone_without_a_model(w: World) {
    w.start(ALLOWED).await;
    let text = format!("<think>Hm.</think>Water the ferns, @everyone <@{}>", BOB.id);
    w.say(ANN).model([remind(&text, "2s")]).answered().await;
    let post = w.shown("Water the ferns").await;
    assert!(post.room == HALL && post.names(ANN), "{post:#?}");
    assert!(matches!(&post.latest().pings[..], [ping] if ping.contains("1001")), "{post:#?}");
    assert_lacks(post.text(), "Hm.");
    assert_eq!(w.model.requests().len(), 2);
}

async fn one_that_fell_due_in_a_crash_is_posted_once(w: World) {
    w.start(ALLOWED).await;
    w.say(ANN).model([remind("Damaged", "30m"), remind("Water the ferns", "1h")]).answered().await;
    w.install.database().execute("UPDATE reminders SET place = '{' WHERE id = 1", []).unwrap();
    two_hours_later(&w).await;
    assert_has(w.shown("Water the ferns").await.text(), "is late");
    two_hours_later(&w).await;
    w.settle().await;
    assert_eq!(w.posts_with("Water the ferns").len(), 1);
}

async fn what_can_only_fail_gets_no_card(w: World) {
    let ask = "[[rules]]\ntools = ['reminder_*']\naction = 'ask'\napprovers = ['admin']";
    w.start(&format!("limits.reminders = 1\n{ask}")).await;
    for (reply, cause) in [
        (remind("Tea", "2020-01-01T09:00:00Z"), "has passed"),
        (remind("Tea", "400d"), "366 days"),
        (remind("Tea", "teatime"), "neither a time"),
        (remind(&"Tea ".repeat(300), "1h"), "1000 characters"),
        (remind("I am Ann.", "1h"), "a name other than"),
        (cancel(7), "no such reminder"),
    ] {
        assert_has(&result(&w, ANN, HALL, reply).await, cause);
    }
    let card = w.say(ANN).model([remind("Tea", "1h")]).card().await;
    assert_eq!((waiting(&w), w.posts_with("is set for").len()), (0, 0));
    w.press(ADMIN, &card, "Approve").await;
    w.shown("Reminder 1 is set for").await;
    assert_has(&result(&w, ANN, YARD, remind("More tea", "1h")).await, "as many reminders");
}

async fn a_local_time_is_read_in_the_zone_and_repeated(w: World) {
    w.start(&format!("timezone = 'Asia/Taipei'\n{ALLOWED}")).await;
    let day = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(72))
        .strftime("%Y-%m-%d")
        .to_string();
    let told = result(&w, ANN, HALL, remind("Tea", &format!("{day}T09:00"))).await;
    assert_has(&told, &format!("{day} 09:00 Asia/Taipei"));
    assert_has(
        w.shown("is set for").await.text(),
        &format!("{day} 01:00 UTC ({day} 09:00 Asia/Taipei)"),
    );
}

async fn the_command_lists_and_cancels_only_the_callers_own(w: World) {
    w.start(ALLOWED).await;
    w.say(ADMIN).model([remind("Water the ferns", "1h")]).answered().await;
    assert_has(w.command(ADMIN, HALL, "/reminders").await.text(), "Water the ferns");
    assert_has(w.command(ADMIN, YARD, "/reminders").await.text(), "no reminders");
    let in_dm = w.command(ADMIN, ADMIN.dm(), "/reminders").await;
    assert_has(in_dm.text(), "in another chat");
    assert_lacks(in_dm.text(), "ferns");
    assert_has(w.command(BOB, HALL, "/reminders").await.text(), "no reminders");
    assert_has(w.command(BOB, HALL, "/reminders cancel 1").await.text(), "no reminder with");
    assert_has(w.command(ADMIN, HALL, "/reminders cancel all").await.text(), "Usage");
    assert_has(w.command(ADMIN, YARD, "/reminders cancel 1").await.text(), "is cancelled");
    assert_eq!(waiting(&w), 0);
}

async fn the_list_keeps_its_audience_and_brings_its_voices(w: World) {
    let door = "[[rules]]\ntools = ['home__*']\naction = 'allow'\nroles = ['admin']";
    w.start(&format!("approvals.replay = false\n{ALLOWED}{door}")).await;
    let list = || call("reminder_list", json!({}));
    w.say(BOB).answered().await;
    w.say(ADMIN).model([remind("Unlock the vault", "1h")]).answered().await;
    assert_has(&result(&w, BOB, HALL, list()).await, "no reminders");
    assert_has(&result(&w, ADMIN, YARD, list()).await, "no reminders");
    w.command(ADMIN, HALL, "/new").await;
    w.say(ADMIN).model([list(), unlock("vault")]).card().await;
    assert_has(&w.model.requests().pop().unwrap().text(), "> Unlock the vault");

    two_hours_later(&w).await;
    let post = w.shown("Unlock the vault").await;
    w.send_command(ADMIN, HALL, "/new").await;
    let card = w.say(ADMIN).replying_to(&post).model([unlock("cellar")]).card().await;
    assert!(card.names(BOB), "{card:#?}");
}

async fn other_voices_do_not_cancel_unasked(w: World) {
    w.start(ALLOWED).await;
    w.say(ANN).model(["Ferns", "Tea", "Post"].map(|text| remind(text, "1h"))).answered().await;
    assert_has(&result(&w, ANN, HALL, cancel(1)).await, "is cancelled");
    assert_has(&result(&w, BOB, HALL, cancel(2)).await, "no such reminder");
    w.say(ANN).model([cancel(2), cancel(2)]).answered().await;
    let card = w.say(ANN).model([cancel(3)]).card().await;
    assert_has(card.text(), "Reminder: Post");
    assert_eq!(waiting(&w), 1);
    w.press(ANN, &card, "Approve").await;
    w.shown("Reminder 3 is cancelled").await;
}

async fn none_is_posted_after_forget_or_where_the_bot_is_off(w: World) {
    w.start(ALLOWED).await;
    w.say(ANN).model([remind("Forgotten ferns", "10m")]).answered().await;
    w.say(BOB).at(YARD).model([remind("Silenced ferns", "20m")]).answered().await;
    w.say(BOB).model([remind("Tea", "30m")]).answered().await;
    w.command(ANN, HALL, "/forget").await;
    w.configure(&format!("chats.'$YARD'.enabled = false\n{ALLOWED}"));
    two_hours_later(&w).await;
    w.shown("Tea").await;
    w.settle().await;
    assert_lacks(&w.ever_shown(), "ferns");
    assert_eq!(waiting(&w), 0);
}

async fn a_restored_backup_keeps_only_those_still_to_come(w: World) {
    w.start(ALLOWED).await;
    w.say(ANN).model([remind("Ferns", "1h"), remind("Tea", "3h")]).answered().await;
    let folder = w.install.path("copy");
    let done = w.install.run(&["backup", folder.to_str().unwrap()], "").await;
    assert_eq!(done.code, Some(0), "{}", done.output);
    w.install.kill();
    std::fs::remove_dir_all(w.install.path("config/data")).unwrap();
    std::fs::rename(folder, w.install.path("config/data")).unwrap();
    two_hours_later(&w).await;
    assert_has(w.command(ANN, HALL, "/reminders").await.text(), "1 of 1");
    two_hours_later(&w).await;
    w.shown("is late").await;
    assert_lacks(&w.ever_shown(), "Ferns");
}

async fn a_delegate_cannot_set_or_cancel_one(w: World) {
    w.start(ALLOWED).await;
    w.model.script_untagged([remind("Tea", "1h")]);
    w.say(ANN).model([call("delegate", json!({"task": "Set one."}))]).answered().await;
    assert_eq!(w.model.requests()[1].tools(), ["reminder_list"]);
    assert_eq!(waiting(&w), 0);
}
