//! When the bot speaks: `settle`, `follow_up`, edits that add a mention, refused DMs and `/help`.

use serde_json::json;

use crate::support::discord::payload;
use crate::support::*;

on_both!(
    quick_messages_make_one_turn,
    a_follow_up_needs_no_mention,
    a_refused_dm_gets_one_line,
    help_lists_what_the_caller_may_use
);
on!([discord] quick_messages_move_into_the_thread_together);
on!([discord] an_edit_that_adds_the_mention_is_answered_once);

async fn quick_messages_make_one_turn(w: World) {
    w.start(&format!("chats.'*'.settle = '2s'\n{ALLOW}roles = ['admin']")).await;
    w.say(ANN).answered().await;
    let first = w.say(ADMIN).send();
    let aside = w.say(BOB).without_mention().send();
    let log = Upload::text("pump.log", "valve stuck");
    let last = w
        .say(ADMIN)
        .without_mention()
        .attach(log)
        .model([unlock("front"), unlock("front")])
        .answered()
        .await;
    let [prompt, replay, _] = w.requests(&last).try_into().unwrap();
    assert_has(&prompt.text(), "valve stuck");
    assert_lacks(&prompt.text(), &aside.tag);
    assert_has(&replay.text(), &first.tag);
    assert!(w.requests(&first).is_empty());
    assert_eq!(w.answer(&last).await.reply_to, Some(first.post.id));
}

async fn quick_messages_move_into_the_thread_together(w: World) {
    w.start("chats.'*' = { settle = '2s', recent = 5 }\ndiscord.auto_thread = true").await;
    let before = w.say(BOB).without_mention().send();
    let first = w.say(ANN).send();
    let last = w.say(ANN).without_mention().answered().await;
    assert_eq!(w.answer(&last).await.room, OPENED_THREAD);
    [before, first].iter().for_each(|it| assert_has(&w.request(&last).text(), &it.tag));
    assert_eq!(w.model.requests().len(), 1);
}

async fn a_follow_up_needs_no_mention(w: World) {
    w.start("chats.'*'.follow_up = '1h'").await;
    w.say(ANN).answered().await;
    let bystander = w.say(BOB).without_mention().send();
    let ignored = [
        w.say(ANN).without_mention().at(YARD).send(),
        w.say(ANN).without_mention().replying_to(&bystander.post).send(),
        bystander,
    ];
    w.say(ANN).without_mention().answered().await;
    w.say(ADMIN).at(YARD).answered().await;
    ignored.iter().for_each(|it| assert_lacks(&w.model.ever_saw(), &it.tag));
}

async fn an_edit_that_adds_the_mention_is_answered_once(w: World) {
    w.start("chats.'*'.listen = true").await;
    let asked = w.say(ANN).without_mention().send();
    w.say(BOB).answered().await;
    for _ in 0..2 {
        let mut edit = payload::message_event(&w.chat.ledger().lock(), &asked.post, true);
        edit["edited_timestamp"] = json!(jiff::Timestamp::now());
        w.chat.raw_event("MESSAGE_UPDATE", edit);
        w.answer(&asked).await;
    }
    assert_eq!(w.request(&w.settle().await).text().matches(&asked.tag).count(), 1);
    assert_eq!(w.requests(&asked).len(), 1);
}

async fn a_refused_dm_gets_one_line(w: World) {
    w.start("").await;
    for _ in 0..3 {
        w.say(ANN).at(ANN.dm()).send();
    }
    assert_eq!(w.shown("in private").await.room, ANN.dm());
    w.settle().await;
    assert_eq!((w.posts_with("in private").len(), w.model.requests().len()), (1, 2));
}

async fn help_lists_what_the_caller_may_use(w: World) {
    w.start(&format!("{ALLOW}roles = ['admin']")).await;
    let member = w.command(ANN, HALL, "/help").await;
    let admin = w.command(ADMIN, HALL, "/help").await;
    assert_has(member.text(), "/catchup");
    assert_has(member.text(), "conversation (admin)");
    for command in ["/pause", "/run", "/approve"] {
        assert_lacks(member.text(), command);
        assert_has(admin.text(), command);
    }
}
