//! Order within a session, and the walls between sessions.

use crate::support::*;

on_both!(
    turns_run_in_arrival_order,
    a_busy_session_blocks_no_other,
    each_thread_is_a_session,
    a_thread_inherits_its_chats_settings,
    chatter_in_a_thread_is_not_heard,
    it_types_while_the_model_thinks,
);
on!([discord] a_private_thread_is_a_session);

async fn turns_run_in_arrival_order(w: World) {
    w.start("").await;
    let latch = Latch::default();
    let mut questions = vec![w.say(ANN).model([latch.hold()]).heard().await];
    questions.extend([BOB, ADMIN, ANN, BOB].map(|user| w.say(user).send()));
    w.say(ANN).at(YARD).answered().await;
    assert_lacks(&w.model.ever_saw(), &questions[1].tag);

    latch.release();
    for pair in questions.windows(2) {
        assert!(w.answer(&pair[0]).await.id < w.answer(&pair[1]).await.id);
        assert_lacks(&w.request(&pair[0]).text(), &pair[1].tag);
        assert_has(&w.request(&pair[1]).text(), &pair[0].answer);
    }
}

async fn a_busy_session_blocks_no_other(w: World) {
    w.start("").await;
    let stuck = w.say(ANN).model([Latch::default().hold()]).heard().await;
    for room in [YARD, ADMIN.dm()] {
        let question = w.say(ADMIN).at(room).answered().await;
        assert_lacks(&w.request(&question).text(), &stuck.tag);
    }
}

async fn each_thread_is_a_session(w: World) {
    assert_apart(&w, &[FORUM, Room::Thread(1), Room::Thread(2)]).await;
}

async fn a_private_thread_is_a_session(w: World) {
    assert_apart(&w, &[FORUM, Room::PrivateThread(1)]).await;
}

async fn assert_apart(w: &World, rooms: &[Room]) {
    w.start("").await;
    let mut openers = Vec::new();
    for &room in rooms {
        openers.push(w.say(ANN).at(room).answered().await);
    }
    for &room in rooms {
        let question = w.say(BOB).at(room).send();
        assert_eq!(w.answer(&question).await.room, room);
        let prompt = w.request(&question).text();
        for opener in &openers {
            assert_eq!(prompt.contains(&opener.tag), opener.post.room == room, "{prompt}");
        }
    }
    for request in w.model.requests() {
        assert_lacks(&request.said_by("system").concat(), THREAD_TITLE);
    }
}

async fn a_thread_inherits_its_chats_settings(w: World) {
    w.start(&format!("chats.'$NET:{}'.answer = 'always'", w.chat.chat_id(FORUM))).await;
    w.say(ANN).at(Room::Thread(2)).without_mention().answered().await;
}

async fn chatter_in_a_thread_is_not_heard(w: World) {
    w.start("").await;
    let chatter = w.say(ANN).at(Room::Thread(1)).without_mention().send();
    w.say(BOB).at(Room::Thread(1)).answered().await;
    assert_lacks(&w.model.ever_saw(), &chatter.tag);
}

async fn it_types_while_the_model_thinks(w: World) {
    w.start("").await;
    w.say(ANN).at(Room::Thread(1)).model([Latch::default().hold()]).send();
    let typing = w.until("typing", || w.calls(Op::Typing).pop()).await;
    assert_eq!(typing.room, Some(Room::Thread(1)));
}
