//! Messages that people change or take back.

use serde_json::json;

use crate::support::discord::payload::{GUILD, channel_id};
use crate::support::*;

on_both!(an_edit_changes_the_next_prompt_and_starts_no_turn, an_edit_leaves_a_waiting_card_alone);
on!([discord] deleted_messages_leave_the_next_prompt);
on!([discord] a_deletion_leaves_a_waiting_card_alone);

fn edit(w: &World, post: &Post, text: &str) {
    w.chat.edit(&Post { versions: vec![Version::plain(text)], ..post.clone() });
}

fn delete(w: &World, posts: &[&Post]) {
    let channel = channel_id(posts[0].room).to_string();
    let guild = GUILD.to_string();
    let ids: Vec<_> = posts.iter().map(|post| post.id.to_string()).collect();
    let (kind, key, value) = match &ids[..] {
        [id] => ("MESSAGE_DELETE", "id", json!(id)),
        _ => ("MESSAGE_DELETE_BULK", "ids", json!(ids)),
    };
    w.chat.raw_event(kind, json!({key: value, "channel_id": channel, "guild_id": guild}));
}

async fn an_edit_changes_the_next_prompt_and_starts_no_turn(w: World) {
    w.start("").await;
    let question = w.say(ANN).text("I like tea").answered().await;
    edit(&w, &question.post, "I like coffee");
    edit(&w, &w.say(ADMIN).answered().await.post, "/new");
    let prompt = w.request(&w.settle().await).text();
    assert_has(&prompt, "I like coffee");
    assert_lacks(&prompt, "I like tea");
    assert_eq!(w.model.requests().len(), 4);
}

async fn deleted_messages_leave_the_next_prompt(w: World) {
    w.start("").await;
    let ask = || w.say(ANN).at(Room::Thread(2)).answered();
    let [kept, single, first, second] = [ask().await, ask().await, ask().await, ask().await];
    delete(&w, &[&single.post]);
    delete(&w, &[&first.post, &second.post]);
    let prompt = w.request(&ask().await).text();
    assert_has(&prompt, &kept.tag);
    [single, first, second].iter().for_each(|gone| assert_lacks(&prompt, &gone.tag));
}

async fn the_card_stands_after(w: &World, change: impl FnOnce(&Post)) {
    w.start(ASK).await;
    let question = w.say(ANN).model([unlock("front")]).send();
    let card = w.until("a card", || w.cards().pop()).await;
    change(&question.post);
    assert_lacks(&w.request(&w.settle().await).text(), &question.tag);
    assert_eq!(w.cards().pop().unwrap().text(), card.text());
    w.press(ADMIN, &card, "Approve").await;
    w.prompted("The front door is unlocked").await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn an_edit_leaves_a_waiting_card_alone(w: World) {
    the_card_stands_after(&w, |post| edit(&w, post, "I meant the vault")).await;
}

async fn a_deletion_leaves_a_waiting_card_alone(w: World) {
    the_card_stands_after(&w, |post| delete(&w, &[post])).await;
}
