//! What people said while the gateway was not listening.

use jiff::{SignedDuration, Timestamp};

use crate::support::*;

on_both!(what_was_missed_is_answered_once_and_in_order, a_stale_backlog_gets_one_notice);
on!([discord] nothing_from_before_the_first_start_is_answered);
on!([discord] a_new_session_catches_up);
on!([discord] a_dm_catches_up_when_it_next_speaks);
on!([discord] a_dm_in_recent_use_catches_up_by_itself);
on!([discord] roles_are_looked_up_for_a_message_from_history);
on!([discord] a_channel_whose_history_is_refused_still_works);
on!([discord] the_history_of_a_server_that_is_not_served_is_left_unread);
on!([discord] history_that_fails_is_read_later);
on!([discord] a_failed_look_up_is_made_again_before_someone_is_ignored);
on!([telegram] a_backlog_is_limited_as_it_was_written);
on_both!(a_reply_waits_for_a_new_token);

/// Runs the gateway for a while, and kills it with nothing in progress.
async fn go_down(w: &World, config: &str) {
    w.start(config).await;
    w.say(ANN).answered().await;
    w.command(ANN, HALL, "/whoami").await;
    w.install.kill();
}

fn answers(w: &World, questions: &[&Question]) -> Vec<String> {
    let texts = w.posts().into_iter().map(|post| post.text().to_owned());
    texts.filter(|text| questions.iter().any(|it| it.answer == *text)).collect()
}

async fn what_was_missed_is_answered_once_and_in_order(w: World) {
    go_down(&w, "").await;
    let first = w.say(ANN).send();
    let aside = w.say(BOB).without_mention().send();
    let second = w.say(BOB).send();
    let in_a_thread = w.say(BOB).at(Room::Thread(1)).send();
    w.restart().await;
    let live = w.say(ANN).answered().await;
    w.answer(&in_a_thread).await;
    w.settle().await;
    w.restart().await;
    w.settle().await;
    let expected = [&first, &second, &live].map(|it| it.answer.clone());
    assert_eq!(answers(&w, &[&first, &aside, &second, &live]), expected);
}

async fn a_stale_backlog_gets_one_notice(w: World) {
    // Ids only rise, so the past has to come first.
    let hours = SignedDuration::from_hours;
    w.chat.ledger().lock().backdating = hours(2);
    w.start("").await;
    w.install.kill();
    let database = w.install.database();
    let sql = "INSERT OR REPLACE INTO meta VALUES ('checkpoint discord', ?)";
    database.execute(sql, [(Timestamp::now() - hours(3)).as_millisecond()]).unwrap();
    drop(database);

    let missed = [ANN, BOB, ANN].map(|person| w.say(person).send());
    w.chat.ledger().lock().backdating = SignedDuration::ZERO;
    w.restart().await;
    assert_has(w.notice(&missed[2]).await.text(), "3, from Ann, Bob");
    let prompt = w.request(&w.settle().await).text();
    missed.iter().for_each(|it| assert_has(&prompt, &it.tag));
    assert_eq!((w.posts().len(), w.model.requests().len()), (3, 2));
}

async fn nothing_from_before_the_first_start_is_answered(w: World) {
    let old = w.say(ANN).send();
    go_down(&w, "").await;
    w.restart().await;
    w.settle().await;
    assert_lacks(&w.model.ever_saw(), &old.tag);
}

async fn a_new_session_catches_up(w: World) {
    w.start("").await;
    w.say(ANN).answered().await;
    w.chat.disconnect(Some(4009));
    w.say(BOB).at(YARD).answered().await;
    assert_eq!(w.chat.ledger().lock().logins.len(), 2);
}

async fn a_dm_catches_up_when_it_next_speaks(w: World) {
    go_down(&w, "").await;
    let missed = w.say(ADMIN).at(ADMIN.dm()).send();
    w.restart().await;
    let live = w.say(ADMIN).at(ADMIN.dm()).answered().await;
    assert_eq!(answers(&w, &[&missed, &live]), [missed.answer, live.answer]);
}

async fn a_dm_in_recent_use_catches_up_by_itself(w: World) {
    w.start("").await;
    w.say(ADMIN).at(ADMIN.dm()).answered().await;
    w.install.kill();
    let missed = w.say(ADMIN).at(ADMIN.dm()).send();
    w.restart().await;
    w.answer(&missed).await;
}

async fn roles_are_looked_up_for_a_message_from_history(w: World) {
    w.chat.ledger().lock().badged.push(ANN);
    go_down(&w, &format!("roles.crew = ['{}']\naccess.group = ['crew']", w.chat.badge())).await;
    let stranger = w.say(BOB).send();
    let member = w.say(ANN).send();
    w.restart().await;
    w.answer(&member).await;
    assert_lacks(&w.model.ever_saw(), &stranger.tag);
}

async fn a_channel_whose_history_is_refused_still_works(w: World) {
    go_down(&w, "").await;
    w.fail(Op::History, Fault::Code(403, 50001));
    w.restart().await;
    w.settle().await;
    assert_eq!(w.calls(Op::History).len(), 1);
    assert_has(&w.install.log(), "View Channel");
}

async fn history_that_fails_is_read_later(w: World) {
    go_down(&w, "").await;
    let missed = w.say(ANN).send();
    (0..4).for_each(|_| w.fail(Op::History, Fault::Status(502)));
    w.restart().await;
    let live = w.say(BOB).answered().await;
    assert_eq!(answers(&w, &[&missed, &live]), [missed.answer, live.answer]);
    assert_has(&w.install.log(), "will try again");
}

async fn a_failed_look_up_is_made_again_before_someone_is_ignored(w: World) {
    w.chat.ledger().lock().badged.push(ANN);
    go_down(&w, &format!("roles.crew = ['{}']\naccess.group = ['crew']", w.chat.badge())).await;
    let missed = w.say(ANN).send();
    w.fail(Op::Lookup, Fault::Status(502));
    w.restart().await;
    w.answer(&missed).await;
}

async fn a_backlog_is_limited_as_it_was_written(w: World) {
    let [first, too_fast, later] = [9, 9, 5].map(|minutes| {
        let now = Timestamp::now().as_second();
        w.chat.ledger().lock().backdating = SignedDuration::from_secs(minutes * 60 + now % 60 - 30);
        w.say(ANN).send()
    });
    w.start("[limits]\nmessages_per_minute = 1").await;
    w.answer(&later).await;
    assert_eq!((w.requests(&first).len(), w.requests(&too_fast).len()), (1, 0));
}

async fn a_reply_waits_for_a_new_token(w: World) {
    w.start("").await;
    (0..50).for_each(|_| w.fail(Op::Send, Fault::Status(401)));
    let question = w.say(ANN).send();
    w.until("a send", || w.calls(Op::Send).pop()).await;
    w.install.signal("TERM");
    w.until("the exit", || w.install.exited()).await;
    w.chat.ledger().lock().faults.clear();
    w.restart().await;
    w.answer(&question).await;
}

async fn the_history_of_a_server_that_is_not_served_is_left_unread(w: World) {
    go_down(&w, "").await;
    let [_, served] = [UNLISTED, YARD].map(|room| w.say(ANN).at(room).send());
    w.restart().await;
    w.answer(&served).await;
    w.settle().await;
    let is_read = |room| {
        let channel = format!("/{}/", w.chat.chat_id(room));
        w.calls(Op::History).iter().any(|call| call.name.contains(&channel))
    };
    assert_eq!([UNLISTED, YARD].map(is_read), [false, true]);
}
