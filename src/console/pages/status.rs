//! How the gateway is doing, and the last two weeks in charts.

use axum::extract::State;
use maud::html;

use crate::chat::clock;
use crate::console::Shared;
use crate::console::chart::chart;
use crate::console::layout::{Page, table};
use crate::store::Tally;

const DAYS: i64 = 14;

/// The status page.
pub async fn show(State(console): Shared) -> Page {
    let core = &console.core;
    let services = console.core.services.get();
    let (now, days) =
        core.store.read(|db| Ok((db.upkeep().overview()?, db.usage().by_day(DAYS)?)))?;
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
        h1 { (services.config.persona.name) " " span.quiet { "on " (services.model().name()) ", since " (clock(core.started)) } }
        @if now.paused { p.deny { "All tools are paused, until an admin sends /resume." } }
        @for fault in services.tools.faults() { p.deny { "An MCP server is down: " (services.config.masker.mask(&fault).as_ref()) } }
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
