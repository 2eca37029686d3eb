//! Which messages reach the model.

use serde_json::json;

use crate::support::*;

on_both!(
    a_mention_is_answered_as_a_reply,
    chatter_is_not_heard,
    a_reply_to_the_bot_needs_no_mention,
    a_reply_to_someone_else_is_chatter,
    only_admins_may_dm_by_default,
    dms_can_be_opened_to_everyone,
    a_blocked_role_is_ignored,
    an_unlisted_chat_is_logged_once_and_not_heard,
    answer_always_holds_for_its_chat_alone,
    other_bots_are_ignored,
    an_unknown_event_is_skipped,
    a_lost_connection_loses_no_message,
);
on!([discord] mentioning_the_bots_own_role_addresses_it);

async fn a_mention_is_answered_as_a_reply(w: World) {
    w.start("").await;
    let question = w.say(ANN).text("Is the gate open?").send();
    let answer = w.answer(&question).await;
    assert_eq!((answer.room, answer.reply_to), (HALL, Some(question.post.id)));
    assert_eq!(answer.text(), question.answer);
    assert_has(&w.request(&question).text(), &format!("> Is the gate open? {}", question.tag));
}

async fn chatter_is_not_heard(w: World) {
    w.start("").await;
    let chatter = w.say(ANN).without_mention().send();
    w.say(BOB).answered().await;
    assert_lacks(&w.model.ever_saw(), &chatter.tag);
    assert_eq!(w.posts().len(), 1);
}

async fn a_reply_to_the_bot_needs_no_mention(w: World) {
    w.start("").await;
    let answer = w.answer(&w.say(ANN).send()).await;
    w.say(BOB).replying_to(&answer).without_mention().answered().await;
}

async fn a_reply_to_someone_else_is_chatter(w: World) {
    w.start("").await;
    let first = w.say(ANN).answered().await;
    let aside = w.say(BOB).replying_to(&first.post).without_mention().send();
    w.say(ANN).answered().await;
    assert_lacks(&w.model.ever_saw(), &aside.tag);
}

async fn only_admins_may_dm_by_default(w: World) {
    w.start("").await;
    let member = w.say(ANN).at(ANN.dm()).send();
    let admin = w.say(ADMIN).at(ADMIN.dm()).send();
    assert_eq!(w.answer(&admin).await.room, ADMIN.dm());
    w.settle().await;
    assert_lacks(&w.model.ever_saw(), &member.tag);
}

async fn dms_can_be_opened_to_everyone(w: World) {
    w.start("access.dm = ['everyone']").await;
    let question = w.say(ANN).at(ANN.dm()).send();
    assert_eq!(w.answer(&question).await.room, ANN.dm());
}

async fn a_blocked_role_is_ignored(w: World) {
    w.start("roles.muted = ['$NET:1001']\naccess.blocked = ['muted']").await;
    let blocked = w.say(ANN).send();
    w.say(BOB).answered().await;
    assert_lacks(&w.model.ever_saw(), &blocked.tag);
}

async fn an_unlisted_chat_is_logged_once_and_not_heard(w: World) {
    w.start("").await;
    let unheard = [ADMIN, ANN, ADMIN].map(|user| w.say(user).at(UNLISTED).send());
    w.settle().await;
    for question in unheard {
        assert_lacks(&w.model.ever_saw(), &question.tag);
    }
    let id = w.chat.listing_id(UNLISTED).to_string();
    let log = w.install.log();
    assert_eq!(log.lines().filter(|line| line.contains(&id)).count(), 1);
}

async fn answer_always_holds_for_its_chat_alone(w: World) {
    w.start("chats.'$HALL'.answer = 'always'").await;
    let elsewhere = w.say(ANN).at(YARD).without_mention().send();
    w.say(ANN).without_mention().answered().await;
    w.say(ANN).at(YARD).answered().await;
    assert_lacks(&w.model.ever_saw(), &elsewhere.tag);
}

async fn other_bots_are_ignored(w: World) {
    w.start("chats.'$HALL'.answer = 'always'").await;
    let from_a_bot = w.say(OTHER_BOT).send();
    w.settle().await;
    assert_lacks(&w.model.ever_saw(), &from_a_bot.tag);
    assert_eq!(w.model.requests().len(), 2, "nor does it answer itself");
}

async fn an_unknown_event_is_skipped(w: World) {
    w.start("").await;
    w.chat.raw_event("SOMETHING_NEW", json!({"surprise": [1, 2]}));
    w.say(ANN).answered().await;
}

async fn a_lost_connection_loses_no_message(w: World) {
    w.start("").await;
    let before = w.say(ANN).answered().await;
    for close_code in [None, Some(4000)] {
        w.chat.disconnect(close_code);
        w.say(BOB).answered().await;
    }
    assert_eq!(w.posts_with(&before.answer).len(), 1);
}

async fn mentioning_the_bots_own_role_addresses_it(w: World) {
    use discord::payload::{BOT_ROLE, ROLE, message_event};

    w.start("").await;
    for (role, words) in [(ROLE, "for the wardens"), (BOT_ROLE, "for the bot")] {
        let mut ledger = w.chat.ledger().lock();
        let post = ledger.add(ANN, HALL, None, Version::plain(&format!("<@&{role}> {words}")));
        let mut event = message_event(&ledger, &post, false);
        event["mention_roles"] = json!([role.to_string()]);
        w.chat.raw_event("MESSAGE_CREATE", event);
    }
    assert_lacks(&w.prompted("for the bot").await.text(), "for the wardens");
}
