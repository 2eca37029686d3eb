//! `recent`, `chat_read`, `/catchup` and a job's `history`.

use jiff::Timestamp;
use serde_json::json;

use crate::support::*;

on_both!(
    a_mention_sees_the_newest_messages_once,
    recent_messages_bring_their_voices_and_leave_out_the_blocked,
    chat_read_gives_a_period_and_says_what_it_left_out,
    what_is_forgotten_is_not_read_back,
    catchup_summarises_a_long_period_in_parts,
    a_job_reads_one_chat_for_another,
);
on!([telegram] only_what_recent_needs_is_stored);
on!([telegram] catchup_says_when_a_chat_keeps_too_little);
on!([discord] a_turn_goes_on_if_history_is_refused);

const READ: &str = "chats.'*'.keep = '48h'\n[[rules]]\ntools = ['chat_read']\naction = 'allow'\n";

fn chatter(w: &World, count: usize) -> Vec<Question> {
    [ANN, BOB]
        .into_iter()
        .cycle()
        .take(count)
        .map(|who| w.say(who).without_mention().send())
        .collect()
}

/// The indexes of those of `messages` that `text` holds, in its order and as often as it holds them.
fn found(messages: &[Question], text: &str) -> Vec<usize> {
    let places = messages
        .iter()
        .enumerate()
        .flat_map(|(index, it)| text.match_indices(&it.tag).map(move |(at, _)| (at, index)));
    places.collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
}

async fn read(w: &World, arguments: serde_json::Value) -> String {
    w.request(&w.say(ADMIN).model([call("chat_read", arguments)]).answered().await)
        .said_by("tool")
        .pop()
        .unwrap()
}

async fn a_mention_sees_the_newest_messages_once(w: World) {
    w.start("chats.'*'.recent = 3").await;
    let mut messages = chatter(&w, 5);
    assert_eq!(found(&messages, &w.request(&w.say(ADMIN).answered().await).text()), [2, 3, 4]);
    messages.extend(chatter(&w, 1));
    assert_eq!(found(&messages, &w.request(&w.say(ADMIN).answered().await).text()), [2, 3, 4, 5]);

    // Telegram dates a message only to the second.
    let second = messages[5].post.at.as_second();
    w.until("the next second", || (Timestamp::now().as_second() > second).then_some(())).await;
    w.command(ADMIN, HALL, "/new").await;
    assert!(found(&messages, &w.request(&w.say(ADMIN).answered().await).text()).is_empty());
}

async fn recent_messages_bring_their_voices_and_leave_out_the_blocked(w: World) {
    w.chat.ledger().lock().badged.push(BOB);
    let blocked = format!("roles.muted = ['{}']\naccess.blocked = ['muted']", w.chat.badge());
    w.start(&format!("chats.'*'.recent = 9\n{blocked}\n{ALLOW}roles = ['admin']")).await;
    let messages = chatter(&w, 2);
    assert!(w.say(ADMIN).model([unlock("front")]).card().await.names(ANN));
    assert_eq!(found(&messages, &w.model.ever_saw()), [0]);
}

async fn only_what_recent_needs_is_stored(w: World) {
    w.start("chats.'$HALL'.recent = 2").await;
    chatter(&w, 6);
    w.say(ANN).at(YARD).without_mention().send();
    w.say(ADMIN).at(YARD).answered().await;
    let kept: i64 = w
        .install
        .database()
        .query_row("SELECT count(*) FROM room_messages", [], |row| row.get(0))
        .unwrap();
    assert_eq!(kept, 2);
}

async fn a_turn_goes_on_if_history_is_refused(w: World) {
    w.start("chats.'*'.recent = 3").await;
    w.say(ANN).answered().await;
    w.fail(Op::History, Fault::Code(403, 50001));
    w.say(ANN).answered().await;
    assert!(w.chat.ledger().lock().faults.is_empty());
}

async fn chat_read_gives_a_period_and_says_what_it_left_out(w: World) {
    w.start(READ).await;
    let mut messages = vec![w.say(BOB).at(YARD).without_mention().send()];
    messages.extend(chatter(&w, 4));
    let whole = read(&w, json!({"since": "1h"})).await;
    assert_eq!(found(&messages, &whole), [1, 2, 3, 4]);
    assert_lacks(&whole, "left out");
    let newest = read(&w, json!({"since": "1h", "limit": 2})).await;
    assert_eq!(found(&messages, &newest), [4]);
    assert_has(&newest, "left out");
    assert_has(&read(&w, json!({"since": "yesterday"})).await, "not a duration");
}

async fn what_is_forgotten_is_not_read_back(w: World) {
    w.start(READ).await;
    let messages = chatter(&w, 2);
    assert_eq!(found(&messages, &read(&w, json!({"since": "1h"})).await), [0, 1]);
    w.command(ANN, HALL, "/forget").await;
    assert_eq!(found(&messages, &read(&w, json!({"since": "1h"})).await), [1]);
    assert_eq!(found(&messages, &w.model.requests().pop().unwrap().text()), [1]);
}

async fn catchup_summarises_a_long_period_in_parts(w: World) {
    w.start(&format!("model.context_tokens = 4096\n{READ}")).await;
    let messages: Vec<_> = (0..30)
        .map(|_| w.say(ANN).without_mention().text(&"We spoke of the fence. ".repeat(30)).send())
        .collect();
    w.send_command(BOB, HALL, "/catchup 2h").await;
    let last = w.prompted("asks what they missed").await;
    w.shown(&messages[29].answer).await;
    assert!(w.model.summaries().len() > 1 && last.tools().is_empty());
    assert_has(&last.text(), "Minutes 2");
    assert_eq!(found(&messages, &w.model.ever_saw()), Vec::from_iter(0..30));
    assert_has(w.command(BOB, HALL, "/catchup soon").await.text(), "Usage");
}

async fn catchup_says_when_a_chat_keeps_too_little(w: World) {
    w.start("").await;
    chatter(&w, 1);
    let answer = w.command(BOB, HALL, "/catchup").await;
    assert_has(answer.text(), "no messages");
    assert_has(answer.text(), "Not every message");
}

async fn a_job_reads_one_chat_for_another(w: World) {
    let job = "[[jobs]]\nname = 'news'\nschedule = 'every 9d'\nchat = '$YARD'\nreads = '$HALL'\nhistory = '1h'\nprompt = 'Report.'";
    w.start(&format!("{READ}{job}")).await;
    let messages = chatter(&w, 2);
    w.say(ADMIN).at(YARD).answered().await;
    w.install.run(&["job", "run", "news"], "").await;
    assert_eq!(found(&messages, &w.prompted("scheduled job news").await.text()), [0, 1]);
}
