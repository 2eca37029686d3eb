//! `/report`, and the buttons that it gives the staff.

use serde_json::json;

use crate::moderation::{MODERATE, start};
use crate::support::discord::payload;
use crate::support::house::{SENIOR, Standing};
use crate::support::*;

on_both!(
    reports_join_and_each_button_is_a_call_by_its_presser,
    a_button_that_needs_approval_gets_its_card_in_the_staffs_chat,
    reporting_is_limited_and_needs_a_message_and_a_staff,
    being_forgotten_takes_the_words_and_leaves_the_report,
);
on!([discord] a_messages_menu_reports_in_private);

const STAFF: &str = "approvals.chat = '$YARD'\n";

fn spam(w: &World) -> Post {
    w.say(BOB).text("cheap watches @everyone").without_mention().send().post
}

/// Returns the bot's answer.
async fn report(w: &World, from: User, post: &Post, reason: &str) -> Post {
    w.command_on(from, post, &format!("/report {reason}")).await
}

async fn reports_join_and_each_button_is_a_call_by_its_presser(w: World) {
    start(&w, &format!("{STAFF}{MODERATE}")).await;
    let spam = spam(&w);
    assert_has(report(&w, ANN, &spam, "a scam").await.text(), "Thank you");
    report(&w, ANN, &spam, "again").await;
    report(&w, DEPUTY, &spam, "").await;
    let post = w.shown("Reports: 2").await;
    assert!(
        post.room == YARD && post.names(BOB) && post.names(ANN) && post.latest().pings.is_empty()
    );
    assert_has(post.text(), "cheap watches");
    assert_eq!(w.posts_with("Reported").len(), 1);

    w.restart().await;
    w.press(DEPUTY, &post, "Ban").await;
    assert_eq!(w.shown("does not lend").await.room, YARD);
    for label in ["Delete", "Ban", "Ban"] {
        w.press(ADMIN, &post, label).await;
    }
    let outcome = w.shown("banned user 1002").await;
    assert!(w.is_deleted(&spam) && w.standing(BOB) == Standing::Banned && outcome.room == YARD);
    w.send_command(ADMIN, YARD, &outcome.text()[outcome.text().find("/undo ").unwrap()..][..16])
        .await;
    assert_eq!(w.shown("lifted the ban").await.room, YARD);
    assert_eq!(w.posts_with("banned user").len(), 1);

    w.press(ANN, &post, "Dismiss").await;
    w.press(SENIOR, &post, "Dismiss").await;
    assert_has(w.closed(&post).await.text(), "Dismissed by Rhea");
    assert!(w.model.requests().is_empty());
}

async fn a_button_that_needs_approval_gets_its_card_in_the_staffs_chat(w: World) {
    start(&w, &format!("{STAFF}{}", MODERATE.replace("'allow'", "'ask'\napprovers = ['admin']")))
        .await;
    report(&w, ANN, &spam(&w), "").await;
    w.press(DEPUTY, &w.shown("Reported").await, "Time out 1h").await;
    let card = w.until("a card", || w.cards().pop()).await;
    assert_eq!((card.room, w.standing(BOB)), (YARD, Standing::Member));
    w.press(ADMIN, &card, "Approve").await;
    assert_eq!(w.shown("timed out user 1002 for 1h").await.room, YARD);
    assert_eq!(w.posts().iter().filter(|it| it.room == HALL).count(), 1);
}

async fn reporting_is_limited_and_needs_a_message_and_a_staff(w: World) {
    start(&w, "").await;
    assert_has(report(&w, ANN, &spam(&w), "").await.text(), "staff chat");
    w.start(&format!("{STAFF}limits.reports_per_hour = 1")).await;
    assert_has(w.command(ANN, HALL, "/report").await.text(), "in a reply");
    report(&w, ANN, &spam(&w), "").await;
    assert_has(report(&w, ANN, &spam(&w), "").await.text(), "too many reports");
    w.shown("Reported").await;
    assert_eq!(w.posts_with("Reported").len(), 1);
}

async fn being_forgotten_takes_the_words_and_leaves_the_report(w: World) {
    start(&w, &format!("{STAFF}{MODERATE}")).await;
    report(&w, ANN, &spam(&w), "a scam").await;
    w.shown("cheap watches").await;
    for user in [ANN, BOB] {
        w.command(user, HALL, "/forget").await;
    }
    let is_bare =
        |post: &Post| !["watches", "scam", "Ann", "Bob"].iter().any(|it| post.text().contains(it));
    let post = w.until("the edit", || w.posts_with("Reported").into_iter().find(is_bare)).await;
    w.press(ADMIN, &post, "Ban").await;
    w.shown("banned user 1002").await;
}

async fn a_messages_menu_reports_in_private(w: World) {
    start(&w, STAFF).await;
    w.command(ANN, HALL, "/whoami").await;
    assert!(w.chat.ledger().lock().commands.iter().any(|it| it["type"] == 3));
    let spam = spam(&w);
    w.chat.pick_from_menu(
        ANN,
        HALL,
        json!({
            "id": "1", "name": "Report to staff", "type": 3, "target_id": spam.id.to_string(),
            "resolved": {"messages": {spam.id.to_string(): payload::message(&spam)}},
        }),
    );
    assert_eq!(
        w.shown("Thank you").await.latest().params["flags"].as_u64().unwrap() & 1 << 6,
        1 << 6
    );
    assert_eq!(w.shown("cheap watches").await.room, YARD);
    w.command(
        DEPUTY,
        HALL,
        &format!("/report https://discord.example/channels/1/2/{} a scam", spam.id),
    )
    .await;
    assert_has(w.shown("Reports: 2").await.text(), "a scam");
}
