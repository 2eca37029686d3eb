//! Every tool that is loaded, against every role.

use axum::extract::State;
use maud::html;

use crate::console::Shared;
use crate::console::layout::{Page, table};
use crate::policy::Survey;

/// The page of the policy.
pub async fn show(State(console): Shared) -> Page {
    let services = console.core.services.get();
    let config = &services.config;
    let tools = services.tools.all().await;
    let tools = tools.iter().map(|it| (it.spec().name.as_str(), &it.spec().schema)).collect();
    let coverage = Survey {
        policy: &config.rules,
        roster: &config.roles,
        blocked: &config.access.blocked,
        tools,
        chat: None,
    }
    .coverage();
    let rows = coverage.tools.iter().map(|row| {
        html! {
            td { (row.tool) }
            @for cell in coverage.roles.iter().filter_map(|role| row.roles.get(role)) {
                td title={ "rules " (format!("{:?}", cell.rules)) } {
                    @for result in &cell.results {
                        @let word = format!("{result:?}").to_lowercase();
                        span class=(word) { (word) } " "
                    }
                }
            }
        }
    });
    let content = html! {
        h1 { "Policy " span.quiet { "two results mean that it depends on the chat or the arguments" } }
        @for flag in &coverage.flags { p.ask { "Rule " (flag.rule) ": " (flag.problem) } }
        (table(["Tool"].into_iter().chain(coverage.roles.iter().map(String::as_str)), rows))
    };
    Ok(console.page("Policy", &content))
}
