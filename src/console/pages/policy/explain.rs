//! The form that explains one call, as `doorkeep policy explain` does.

use std::sync::Arc;

use anyhow::bail;
use maud::{Markup, html};

use super::question::Question;
use crate::calls::{Written, explain, explanation};
use crate::config::Expectation;
use crate::console::widgets::facts;
use crate::gate::Forecast;
use crate::services::Services;
use crate::store::Store;
use crate::tools::Tool;

/// The form, filled in with `question`.
pub(super) fn form(
    question: &Question,
    community: Option<&str>,
    tools: &[Arc<dyn Tool>],
) -> Markup {
    html! {
        form action="/policy" {
            @if let Some(name) = community { input type="hidden" name="community" value=(name); }
            label.grow { "Tool" input name="tool" value=(question.tool) list="tools" required; }
            label.grow { "Arguments" input name="arguments" value=(question.arguments) placeholder="key=value, or JSON"; }
            label { "Person" input name="person" value=(question.person) placeholder="telegram:1001"; }
            label { "Roles" input name="roles" value=(question.roles) placeholder="admin,helper"; }
            label { "Other voices" input name="voices" value=(question.voices) placeholder="everyone outside"; }
            label { "Chat" input name="chat" value=(question.chat) placeholder="telegram:-100123"; }
            button { "Explain" }
            datalist id="tools" { @for tool in tools { option value=(tool.spec().name) {} } }
        }
    }
}

/// What would become of the call in `question`, or what is wrong with the question.
pub(super) async fn answer(services: &Services, store: &Store, question: &Question) -> Markup {
    let masker = &services.config.masker;
    match forecast(services, store, question).await {
        Ok(None) => html! {},
        Err(mistake) => html! {
            p.banner.deny { "That call cannot be explained: " (masker.mask(&mistake.to_string())) }
        },
        Ok(Some(forecast)) => {
            let lines = explanation(&forecast);
            let colour = match forecast.result {
                Expectation::Allow => "allow",
                Expectation::Confirm | Expectation::Ask => "ask",
                Expectation::Deny | Expectation::Invalid => "deny",
            };
            let shown = lines.iter().map(|(label, text)| {
                let class = (label == "result").then_some(colour);
                (label.as_str(), html! { span class=[class] { (masker.mask(text)) } })
            });
            html! {
                (facts(shown))
                @if !question.person.trim().is_empty() {
                    p.quiet { "Roles that come from a platform are not looked up. Add them under “Roles”." }
                }
            }
        }
    }
}

async fn forecast(
    services: &Services,
    store: &Store,
    question: &Question,
) -> anyhow::Result<Option<Forecast>> {
    let chat = question.chat()?;
    let Some(tool) = question.tool() else { return Ok(None) };
    if let (Some(community), None) = (question.community(), chat) {
        bail!("name a chat of {community}, since its rules hold only there");
    }
    let situation = services.config.situation(
        question.person()?,
        &question.roles(),
        &question.voices(),
        chat,
    )?;
    Ok(Some(explain(services, store, &situation, tool, Written::Line(&question.arguments)).await?))
}
