//! Discord's threads and forums, and the ways in which they refuse a message.

use crate::support::*;

on!([discord] auto_thread_answers_in_a_thread_that_needs_no_mention);
on!([discord] a_forum_gets_one_post_for_a_whole_reply);
on!([discord] a_card_in_an_archived_thread_is_closed_by_a_new_message);
on!([discord] a_locked_or_deleted_thread_is_tried_once);
on!([discord] a_reply_arrives_without_the_right_to_read_history);

async fn auto_thread_answers_in_a_thread_that_needs_no_mention(w: World) {
    w.start("discord.auto_thread = true").await;
    let first = w.say(ANN).at(FORUM).send();
    assert_eq!(w.answer(&first).await.room, OPENED_THREAD);
    for restart in [false, true] {
        if restart {
            w.restart().await;
        }
        let aside = w.say(BOB).at(Room::Thread(1)).without_mention().send();
        let next = w.say(BOB).at(OPENED_THREAD).without_mention().answered().await;
        assert_has(&w.request(&next).text(), &first.tag);
        w.say(BOB).at(Room::Thread(1)).answered().await;
        assert_lacks(&w.model.ever_saw(), &aside.tag);
    }
}

async fn a_forum_gets_one_post_for_a_whole_reply(w: World) {
    w.start("").await;
    for _ in 0..2 {
        w.fail(Op::Send, Fault::Code(400, 50008));
    }
    let text = format!("{}\n\n{} The end", "a".repeat(1500), "b".repeat(1500));
    w.say(ANN).at(FORUM).model([Reply::Text(text)]).send();
    w.shown("The end").await;
    assert_eq!(w.posts().iter().map(|post| post.room).collect::<Vec<_>>(), [OPENED_THREAD; 2]);
    assert_eq!(w.calls(Op::Other).iter().filter(|it| it.name.ends_with("/threads")).count(), 1);
}

async fn a_card_in_an_archived_thread_is_closed_by_a_new_message(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).at(Room::Thread(1)).model([unlock("front")]).card().await;
    w.fail(Op::Edit, Fault::Code(400, 50083));
    w.press(ADMIN, &card, "Deny").await;
    let is_copy = |post: &Post| post.id > card.id && post.room == card.room && post.names(ADMIN);
    w.until("the closed card", || w.posts_with("front").into_iter().find(is_copy)).await;
}

async fn a_locked_or_deleted_thread_is_tried_once(w: World) {
    w.start("").await;
    for (status, code, remedy) in [(403, 160_005, "unlock the thread"), (404, 10003, "deleted")] {
        let before = w.calls(Op::Send).len();
        w.fail(Op::Send, Fault::Code(status, code));
        w.say(ANN).at(Room::Thread(1)).send();
        w.say(ANN).at(Room::Thread(1)).answered().await;
        assert_eq!(w.calls(Op::Send).len(), before + 2);
        assert_eq!(w.install.log().matches(remedy).count(), 1);
    }
}

async fn a_reply_arrives_without_the_right_to_read_history(w: World) {
    w.start("").await;
    for code in [160_002, 160_009] {
        w.fail(Op::Send, Fault::Code(400, code));
        let question = w.say(ANN).send();
        assert_eq!(w.answer(&question).await.reply_to, None);
    }
}
