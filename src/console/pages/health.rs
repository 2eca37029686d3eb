//! The part of the status page that shows each platform, model and MCP server.

use maud::{Markup, html};

use crate::chat::clock;
use crate::console::widgets::{moment, table};
use crate::health::{Condition, State};
use crate::policy::Masker;
use crate::services::{Dependency, DependencyKind};

/// A warning for each of `dependencies` that is down, and then a table of them all.
pub(super) fn section(dependencies: &[Dependency], masker: &Masker) -> Markup {
    let all: Vec<_> = dependencies.iter().map(|it| (it, it.monitor.condition())).collect();
    let rows = all.iter().map(|(dependency, condition)| {
        [
            html! { (dependency.title()) },
            state(dependency, condition),
            moment(condition.since),
            last_error(condition, masker),
        ]
    });
    html! {
        @for (dependency, condition) in all.iter().filter(|(_, it)| it.state.is_down()) {
            p.banner.deny { (dependency.title()) " has been down since " (clock(condition.since)) "." }
        }
        (table(&["Service", "State", "Since", "Last error"], rows))
    }
}

fn state(dependency: &Dependency, condition: &Condition) -> Markup {
    let (class, words) = match (condition.state, &dependency.kind) {
        (State::Untried, DependencyKind::Model(_)) => ("quiet", "not asked yet"),
        (State::Untried, _) => ("ask", "connecting"),
        (State::Up, _) => ("allow", "up"),
        (State::Failing, _) => ("deny", "down, trying again"),
        (State::Broken, _) => ("deny", "down"),
    };
    html! { span class=(class) { (words) } }
}

fn last_error(condition: &Condition, masker: &Masker) -> Markup {
    let Some(error) = &condition.last_error else { return html! {} };
    let (cause, remedy) = error.cause_and_remedy();
    html! {
        div.quiet[!condition.state.is_down()] {
            (masker.mask(cause)) " " small.quiet { (clock(error.at)) }
            div { strong { "Remedy: " } (masker.mask(remedy.unwrap_or("see the log, or run `doorkeep doctor`"))) }
        }
    }
}
