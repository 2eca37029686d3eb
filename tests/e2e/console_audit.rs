//! The audit log in the console: its filters, and the page of a call.

use serde_json::json;

use crate::console::CONSOLE;
use crate::console_sessions::{all, crowded, leaf_through, neighbour, visitor_with_a_dm};
use crate::support::*;

on_both!(a_call_has_a_page_with_its_whole_story);
on!([telegram] a_call_under_a_grant_leads_to_that_grant);
on!([telegram] filters_and_pages_reach_the_whole_log);
on!([telegram] a_bad_filter_is_explained);
on!([telegram] a_row_without_a_call_or_a_damaged_one_can_be_opened);

fn calls(page: &str) -> Vec<String> {
    all(page, r#"href="/audit/([a-z0-9]+)""#)
}

/// The names that stand under `label` on a call's page.
fn named(page: &str, label: &str) -> Vec<String> {
    all(&all(page, &format!("<dt>{label}</dt><dd>(.*?)</dd>")).concat(), "<bdi>(.*?)</bdi>")
}

/// The names in a list's column "Decided by".
fn deciders(page: &str) -> Vec<String> {
    all(&all(page, r#"data-heading="Decided by">(.*?)</td>"#).concat(), "<bdi>(.*?)</bdi>")
}

async fn a_call_has_a_page_with_its_whole_story(w: World) {
    w.start(&format!("{CONSOLE}{ASK}quorum = 2")).await;
    let operator = visitor_with_a_dm(&w).await;
    let text = format!("{}<the end>", "word ".repeat(100));
    let card = w.say(ANN).model([call(INTERCOM, json!({"text": text}))]).card().await;
    w.press(BOB, &card, "Approve").await;
    w.press(ADMIN, &card, "Approve").await;
    let path = format!("/audit/{}", calls(&operator.page("/audit").await)[0]);
    let waiting = operator.page(&path).await;
    assert_eq!(named(&waiting, "Endorsed by"), [ADMIN.name]);
    assert_lacks(&waiting, "Decided by");
    w.press(DEPUTY, &card, "Approve").await;
    w.shown("Noted").await;

    let story = operator.page(&path).await;
    assert_has(&story, &text.replace("<the end>", "&lt;the end&gt;"));
    assert_has(&story, "It ran.");
    assert_eq!(named(&story, "Requester"), [ANN.name]);
    assert_eq!(named(&story, "Chat"), [TITLES[0]]);
    assert_eq!(named(&story, "Decided by"), [ADMIN.name, DEPUTY.name]);
    assert_eq!(named(&story, "Refused presses"), [BOB.name]);
    assert_eq!(all(&story, r#"href="/audit/row/([0-9]+)"#), ["1", "2", "3", "4", "5"]);

    let approved = operator.page("/audit?outcome=Approved").await;
    assert_eq!(deciders(&approved), [ADMIN.name, DEPUTY.name]);
    assert_has(&approved, r#"<option value="approved" selected>"#);
    let refused = operator.page("/audit?person=bob").await;
    assert_eq!(calls(&refused).len(), 1);
    assert_has(&refused, "<bdi>Bob</bdi>");
    assert!(deciders(&refused).is_empty());
}

async fn a_call_under_a_grant_leads_to_that_grant(w: World) {
    w.start(&format!("{CONSOLE}{ASK}")).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(ADMIN, &card, "Allow for 1 hour").await;
    w.shown("Noted").await;
    w.say(ANN).model([unlock("front")]).answered().await;
    let operator = visitor_with_a_dm(&w).await;
    let later = calls(&operator.page("/audit?outcome=allowed").await);
    let story = operator.page(&format!("/audit/{}", later[0])).await;
    assert_has(&story, "under a grant");
    assert_eq!(calls(&story), calls(&operator.page("/audit?outcome=granted").await));
    let granted = format!("/audit/{}", calls(&story)[0]);
    assert_has(&operator.page(&granted).await, "It stands until");
    w.command(ADMIN, HALL, "/pause").await;
    assert_has(&operator.page(&granted).await, "Revoked at");
}

async fn filters_and_pages_reach_the_whole_log(w: World) {
    let operator = crowded(&w, 100, 12_000).await;
    for (query, rows) in [
        ("outcome=failed", 1),
        ("outcome=denied", 0),
        ("call=CALL1", 3),
        ("person=Member+500001", 6),
        ("person=500001&outcome=done", 2),
        ("person=odile&call=call1", 2),
        ("person=telegram:500000&tool=web_*", 0),
        ("tool=nothing*", 0),
        ("tool=f?le_*&until=2025-01-01+00:03", 3),
        ("session=telegram:-7000000&since=2025-01-01T00:01Z&until=2025-01-01+00:02+UTC", 2),
        ("session=no42a&outcome=asked", 80),
        ("session=Club+7", 0),
        ("since=2025-01-01&until=2025-01-01T01:00", 120),
        ("since=2030-01-01", 0),
    ] {
        let pages = leaf_through(&operator, &format!("/audit?{query}"), "next").await;
        assert_lacks(&pages[0], r#"role="alert""#);
        assert_eq!(calls(&pages.concat()).len(), rows, "{query}");
    }
    let down = leaf_through(&operator, "/audit?until=2025-01-01T01:00", "next").await;
    let up = leaf_through(&operator, &neighbour(&down[2], "prev").unwrap(), "prev").await;
    assert_eq!(
        up.iter().map(|it| calls(it)).collect::<Vec<_>>(),
        [calls(&down[1]), calls(&down[0])]
    );
}

async fn a_bad_filter_is_explained(w: World) {
    w.start(CONSOLE).await;
    let operator = visitor_with_a_dm(&w).await;
    for (query, complaint) in [
        ("person=Zed", "Nobody is known as “Zed”"),
        ("session=Attic", "No chat is known as “Attic”"),
        ("outcome=fine", "“fine” is not an outcome"),
        ("tool=a.b", "can match no tool"),
        ("since=someday", "write a time such as"),
        ("since=2026-03-01&until=2026-03-01", "end at the next day"),
        ("before=x", "not the number of a row"),
    ] {
        assert_has(&operator.page(&format!("/audit?{query}")).await, complaint);
    }
    for path in ["/audit/nothing", "/audit/%22%20OR", "/audit/row/1", "/audit/row/x"] {
        assert_eq!(operator.get(path).await.0, 404, "{path}");
    }
}

async fn a_row_without_a_call_or_a_damaged_one_can_be_opened(w: World) {
    w.start(CONSOLE).await;
    let operator = visitor_with_a_dm(&w).await;
    let damage = "INSERT INTO audit (record, hash) VALUES ('<torn', ''), (CAST(x'ff' AS TEXT), '')";
    w.install.database().execute(damage, []).unwrap();
    w.command(ADMIN, HALL, "/pause").await;
    let list = operator.page("/audit").await;
    assert_eq!(all(&list, r#"href="/audit/row/([0-9]+)"#), ["3", "2", "1"]);
    assert_eq!(list.matches("cannot be read").count(), 2);
    assert_has(&operator.page("/audit/row/1").await, "&lt;torn");
    assert_has(&operator.page("/audit/row/2").await, "cannot be read");
    assert_eq!(named(&operator.page("/audit/row/3").await, "Pressed or given by"), [ADMIN.name]);
}
