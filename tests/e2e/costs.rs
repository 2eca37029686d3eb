//! Prices, `cost_per_day`, `/usage` and `doorkeep usage`.

use serde_json::Value;

use crate::communities::communities;
use crate::support::*;

on_both!(
    a_spent_budget_stops_only_its_communitys_answers,
    a_model_without_a_price_shows_tokens_only,
);
on!([telegram] the_gateways_budget_stops_every_chat);

async fn usage(w: &World, by: &str) -> Vec<Value> {
    serde_json::from_str(&w.install.run(&["usage", "--by", by, "--json"], "").await.output).unwrap()
}

/// What one answer costs at `PRICE`.
async fn cost_of_an_answer(w: &World, config: &str) -> f64 {
    w.start(&format!("{PRICE}{config}")).await;
    w.say(ANN).answered().await;
    usage(w, "model").await[0]["cost"].as_f64().unwrap()
}

const PRICE: &str = "model.price = { input = 0, output = 100000 }\n";

async fn a_spent_budget_stops_only_its_communitys_answers(w: World) {
    let each = cost_of_an_answer(&w, &communities(&w, "", "")).await;
    let budget = format!("limits.cost_per_day = {}\napprovals.chat = '$YARD'", each * 2.4);
    w.start(&format!("{PRICE}{}{ALLOW}", communities(&w, &budget, ""))).await;
    w.say(ANN).answered().await;
    assert_eq!(w.shown("Most of today's budget").await.room, YARD);
    w.say(ANN).answered().await;
    let refused = [w.say(BOB).send(), w.say(ANN).send()];
    w.shown("budget is used up").await;
    w.say(BOB).at(UNLISTED).answered().await;
    w.send_command(ANN, HALL, "/run home__unlock_door door=front").await;
    w.until("the call", || w.door.unlocked().pop()).await;
    assert!(refused.iter().all(|it| w.requests(it).is_empty()));
    assert_eq!(
        ["Most of today's", "Today's budget is spent", "is used up"]
            .map(|it| w.posts_with(it).len()),
        [1, 1, 1]
    );

    let shown = w.command(BOB, UNLISTED, "/usage").await;
    assert!(
        shown.text().contains("harbour")
            && !shown.text().contains("inkwell")
            && !shown.text().contains(":1001"),
        "{}",
        shown.text()
    );
    let rows = usage(&w, "community").await;
    assert_eq!([&rows[0]["id"], &rows[1]["id"]], ["inkwell", "harbour"]);
    assert!((rows[0]["cost"].as_f64().unwrap() - 3.0 * each).abs() < 1e-9);
}

async fn the_gateways_budget_stops_every_chat(w: World) {
    let each = cost_of_an_answer(&w, "").await;
    w.start(&format!("{PRICE}limits.cost_per_day = {each}")).await;
    w.say(BOB).at(YARD).send();
    assert_eq!(w.shown("budget is used up").await.room, YARD);
}

async fn a_model_without_a_price_shows_tokens_only(w: World) {
    w.start("").await;
    w.say(ANN).answered().await;
    let row = usage(&w, "person").await.remove(0);
    assert!(row["cost"].is_null() && row["tokens"].as_i64() > Some(0), "{row}");
    assert_lacks(w.command(ADMIN, HALL, "/usage").await.text(), "Cost");
    assert_has(w.command(ANN, HALL, "/usage").await.text(), "admin");
}
