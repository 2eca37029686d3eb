//! How the gateway is doing now, today, and over the last two weeks.

use std::time::Duration;

use axum::extract::State;
use jiff::Timestamp;
use maud::{Markup, html};

use super::spending::figures;
use super::{health, spending, why};
use crate::chat::clock;
use crate::console::chart::chart;
use crate::console::layout::Page;
use crate::console::state::Shared;
use crate::store::Tally;
use crate::time::ago;

const DAYS: i64 = 14;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// The status page.
pub async fn show(State(console): Shared) -> Page {
    let core = &console.core;
    let services = core.services.get();
    let budget = services.config.gateway_limits().cost_per_day.limit();
    core.store.write_fates();
    let (now, fates, today, days) = core
        .store
        .read_apart(move |db| {
            let days = db.usage().by_day(DAYS)?;
            let today = days.last().map(|(_, tally)| *tally).unwrap_or_default();
            Ok((
                db.upkeep().overview()?,
                db.fates().counts(ago(DAY))?,
                spending::section(db, &today, budget)?,
                days,
            ))
        })
        .await?;
    let dependencies = services.dependencies(core.directory.platforms());
    let queues = [
        ("Sessions", now.sessions),
        ("Queued turns", now.turns),
        ("Open cards", now.cards),
        ("Unsent posts", now.unsent_posts),
    ];
    let content = html! {
        h1 { (services.config.persona.name) " " span.quiet { "running since " (clock(core.started)) } }
        @if now.paused { p.banner.deny { "All tools are paused, until an admin sends /resume." } }
        (health::section(&dependencies, &services.config.masker))
        h2 { "Now" }
        (figures(queues.map(|(label, count)| (label, count.to_string()))))
        @if !fates.is_empty() {
            p {
                "Messages in the last 24 hours: "
                @for (index, (fate, count)) in fates.into_iter().enumerate() {
                    @if index > 0 { ", " }
                    a href={ "/why?fate=" (fate.name()) } { (count) " " (why::badge(fate)) }
                }
            }
        }
        (today)
        h2 { "The last " (DAYS) " days " span.quiet { "in UTC" } }
        (charts(&days))
    };
    Ok(console.page("Status", &content))
}

fn charts(days: &[(Timestamp, Tally)]) -> Markup {
    let mut total = Tally::default();
    days.iter().for_each(|(_, tally)| total.add(tally));
    let plot = |title, unit, value: fn(&Tally) -> u64| {
        let bars: Vec<_> = days
            .iter()
            .map(|(day, tally)| (day.strftime("%b %-d").to_string(), value(tally)))
            .collect();
        chart(title, &format!("{}{unit}", value(&total)), &bars)
    };
    html! {
        div.charts {
            (plot("Model turns", "", |it| it.answers))
            (plot("Tokens", "", |it| it.input.saturating_add(it.output)))
            (plot("Cache hits", "%", |it| it.cached.saturating_mul(100) / it.input.max(1)))
            (plot("Identity slips", "", |it| it.slips))
        }
    }
}
