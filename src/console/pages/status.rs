//! How the gateway is doing, and the last two weeks in charts.

use axum::extract::State;
use maud::html;

use crate::console::Shared;
use crate::console::chart::chart;
use crate::console::layout::{Page, table};
use crate::gate::clock;
use crate::store::Tally;

const DAYS: i64 = 14;

pub async fn show(State(console): Shared) -> Page {
    let (gateway, setup) = (&console.gateway, console.gateway.setup());
    let (now, days) = gateway.store().read(|db| Ok((db.overview()?, db.usage_by_day(DAYS)?)))?;
    let mut total = Tally::default();
    days.iter().for_each(|(_, tally)| total.add(tally));
    let plot = |title, unit, value: fn(&Tally) -> u64| {
        let bars: Vec<_> = days
            .iter()
            .map(|(day, tally)| (day.strftime("%b %-d").to_string(), value(tally)))
            .collect();
        chart(title, &format!("{}{unit}", value(&total)), &bars)
    };
    let counts = html! { td { (now.sessions) } td { (now.turns) } td { (now.cards) } td { (now.unsent_posts) } };
    let content = html! {
        h1 { (setup.config.persona.name) " " span.quiet { "on " (setup.model().name()) ", since " (clock(gateway.started)) } }
        @if now.paused { p.deny { "All tools are paused, until an admin sends /resume." } }
        @for fault in setup.tools.faults() { p.deny { "An MCP server is down: " (setup.config.masker.mask(&fault).as_ref()) } }
        (table(["Sessions", "Queued turns", "Open cards", "Unsent posts"], [counts]))
        h2 { "The last " (DAYS) " days " span.quiet { "in UTC" } }
        div.charts {
            (plot("Model turns", "", |it| it.answers))
            (plot("Tokens", "", |it| it.input.saturating_add(it.output)))
            (plot("Cache hits", "%", |it| it.cached.saturating_mul(100) / it.input.max(1)))
            (plot("Identity slips", "", |it| it.slips))
        }
    };
    Ok(console.page("Status", &content))
}
