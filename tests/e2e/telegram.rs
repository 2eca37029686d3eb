//! What the real Telegram sends and demands.

use serde_json::json;

use crate::support::*;

on!([telegram] a_paste_arrives_whole_and_survives_an_edit);
on!([telegram] half_a_paste_is_not_confirmed);
on!([telegram] a_topic_in_a_private_chat_gets_its_answer);
on!([telegram] a_new_bot_hears_old_ids_and_posts_open_cards_again);
on!([telegram] a_pause_on_the_list_of_admins_is_heeded);
on!([telegram] forget_cannot_be_given_at_one_tap);
on!([telegram] doctor_finds_a_webhook);
on!([telegram] a_press_with_no_message_is_logged);
on!([telegram] a_server_in_local_mode_is_named);

/// Sends what a client would cut off at the limit.
fn first_part(w: &World, room: Room) -> Post {
    let text = Version::plain(&format!("{}pump", "word ".repeat(800)));
    let post = w.chat.ledger().lock().add(ADMIN, room, None, text);
    w.chat.deliver(&post, room == HALL);
    post
}

async fn a_paste_arrives_whole_and_survives_an_edit(w: World) {
    let sent = [HALL, ADMIN.dm()].map(|room| {
        first_part(&w, room);
        w.say(ADMIN).at(room).text("stopped").without_mention().send()
    });
    w.start("").await;
    for rest in &sent {
        w.answer(rest).await;
        assert_has(&w.request(rest).text().replace("\n> ", "\n"), "word pump\nstopped");
    }
    assert_eq!(w.model.requests().len(), 2);

    w.chat.edit(&Post { versions: vec![Version::plain("started")], ..sent[0].post.clone() });
    assert_has(&w.request(&w.settle().await).text(), "word pump\n> started");
}

async fn half_a_paste_is_not_confirmed(w: World) {
    first_part(&w, HALL);
    let other = w.say(BOB).at(YARD).send();
    w.start("").await;
    w.answer(&other).await;
    // Whether or not it was still held at the crash, the model gets it.
    w.restart().await;
    w.prompted("word pump").await;
    assert_eq!(w.requests(&other).len(), 1);
}

async fn a_topic_in_a_private_chat_gets_its_answer(w: World) {
    w.start("").await;
    let (tag, _) = w.model.script([Reply::Text("In the topic.".into())]);
    let message = json!({
        "message_id": 8, "date": jiff::Timestamp::now().as_second(), "text": tag,
        "from": {"id": ADMIN.id}, "chat": {"id": ADMIN.id, "type": "private"},
        "message_thread_id": 7, "is_topic_message": true,
    });
    w.chat.raw_event("message", message);
    assert_eq!(w.shown("In the topic.").await.latest().params["message_thread_id"], 7);
}

async fn a_new_bot_hears_old_ids_and_posts_open_cards_again(mut w: World) {
    w.start(ASK).await;
    let private = w.say(ADMIN).at(ADMIN.dm()).text("I like tea").answered().await;
    let public = w.say(BOB).at(YARD).answered().await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.settle().await;
    let (variable, token) = w.chat.token();
    w.install.env.insert(variable.into(), token.replacen("900", "950", 1));
    w.restart().await;
    let again = w.until("a new card", || w.cards().into_iter().find(|it| it.id != card.id)).await;
    assert_eq!(again.card_id(), card.card_id());

    // A supergroup numbers its own messages, so there the same id is the same message.
    w.chat.deliver(&public.post, true);
    let (tag, _) = w.model.script([Reply::Text("Heard anew.".into())]);
    let reused = Post { versions: vec![Version::plain(&tag)], ..private.post };
    w.chat.deliver(&reused, false);
    w.shown("Heard anew.").await;
    w.chat.edit(&Post { versions: vec![Version::plain("Edited")], ..reused });
    let later = w.say(ADMIN).at(ADMIN.dm()).answered().await;
    assert_has(&w.request(&later).text(), "I like tea");
    w.say(BOB).at(YARD).answered().await;
    assert_eq!(w.requests(&public).len(), 1);
}

async fn a_pause_on_the_list_of_admins_is_heeded(w: World) {
    w.start(&format!("roles.crew = ['{}']", w.chat.badge())).await;
    w.fail(Op::Lookup, Fault::RetryAfter(3600));
    for user in [ANN, BOB, ANN] {
        w.say(user).answered().await;
    }
    assert_eq!(w.calls(Op::Lookup).len(), 1);
}

async fn forget_cannot_be_given_at_one_tap(w: World) {
    w.start("").await;
    let help = w.command(ANN, HALL, "/help").await;
    let offset = help.text()[..help.text().find("/forget").unwrap()].encode_utf16().count();
    let code = json!([{"type": "code", "offset": offset, "length": 7}]);
    assert_eq!(help.latest().params["entities"], code);
    assert_lacks(&json!(w.chat.ledger().lock().commands).to_string(), "forget");
}

async fn doctor_finds_a_webhook(w: World) {
    w.configure("");
    let doctor = || w.install.run(&["doctor", "--config", Install::CONFIG], "");
    assert_lacks(&doctor().await.output, "deleteWebhook");

    let config: toml::Table = w.chat.config().parse().unwrap();
    let api = config["telegram"]["api_url"].as_str().unwrap();
    let set = http().post(format!("{api}/bot{}/setWebhook", w.chat.token().1));
    set.json(&json!({"url": "https://hooks.test/secret-path"})).send().await.unwrap();
    let found = doctor().await;
    assert_ne!(found.code, Some(0));
    assert_has(&found.output, "updates to hooks.test,");
    assert_lacks(&found.output, "secret-path");
}

async fn a_press_with_no_message_is_logged(w: World) {
    w.start("").await;
    w.chat.raw_event("callback_query", json!({"id": "1", "from": {"id": ANN.id}, "data": "a"}));
    w.settle().await;
    assert_has(&w.install.log(), "callback_query_mode=default");
}

async fn a_server_in_local_mode_is_named(w: World) {
    w.start("").await;
    w.say(ANN).attach(Upload::text("/srv/bot-api/notes.txt", "hello")).answered().await;
    assert_has(&w.install.log(), "start it without --local");
    assert_lacks(&w.install.log(), "/srv/bot-api");
}
