//! The part of the status page that shows today's use of models, and who used the most.

use maud::{Markup, html};

use crate::console::names::{known_chat, known_person};
use crate::console::widgets::table;
use crate::store::{Db, Grouping, Result, Share, Tally};

const LISTED: usize = 5;

/// The figures of `today`, whose cost may reach `budget`, and the largest shares of them.
pub(super) fn section(db: &Db<'_>, today: &Tally, budget: Option<f64>) -> Result<Markup> {
    let costs = db.costs().shares(Grouping::Model, 1, None)?;
    let cost = match (costs.iter().filter_map(|it| it.cost).reduce(|a, b| a + b), budget) {
        (cost, Some(budget)) => format!("{} of {budget}", money(cost.unwrap_or(0.0))),
        (Some(cost), None) => money(cost),
        (None, None) if costs.is_empty() => "0".into(),
        (None, None) => "no price set".into(),
    };
    let tokens = today.input.saturating_add(today.output);
    let people =
        largest(db, Grouping::Person, |id| id.parse().ok().map(|id| known_person(db, id)))?;
    let chats = largest(db, Grouping::Chat, |id| id.parse().ok().map(|id| known_chat(db, id)))?;
    Ok(html! {
        h2 { "Today " span.quiet { "since midnight UTC" } }
        (figures([("Model turns", today.answers.to_string()), ("Tokens", tokens.to_string()), ("Cost", cost)]))
        @if !costs.is_empty() {
            h2 { "Who used the most today" }
            (table(&["Person", "Tokens", "Cost"], people))
            h2 { "Which chats used the most today" }
            (table(&["Chat", "Tokens", "Cost"], chats))
        }
    })
}

/// A row of large numbers, each under its label.
pub(super) fn figures<const N: usize>(figures: [(&str, String); N]) -> Markup {
    html! {
        div.figures {
            @for (label, value) in figures { figure { figcaption { span.quiet { (label) } strong { (value) } } } }
        }
    }
}

fn largest(
    db: &Db<'_>,
    by: Grouping,
    name: impl Fn(&str) -> Option<Result<Markup>>,
) -> Result<Vec<[Markup; 3]>> {
    let row = |Share { id, tokens, cost }: Share| {
        let name = name(&id).unwrap_or_else(|| Ok(html! { (id) }))?;
        Ok([name, html! { (tokens) }, html! { (cost.map(money).unwrap_or_default()) }])
    };
    db.costs().shares(by, 1, None)?.into_iter().take(LISTED).map(row).collect()
}

/// A small cost would round to nothing with two decimals.
fn money(cost: f64) -> String {
    format!("{cost:.*}", if cost < 0.1 { 4 } else { 2 })
}
