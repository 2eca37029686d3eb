//! `web_fetch`: a public page as text.

mod address;
mod charset;
mod encoding;
mod fetch;
pub(super) mod link;
pub(super) mod page;
mod route;

use std::sync::Arc;

use fetch::{Answer, from_server};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{BuiltIn, Output, OutputKind, Retry, Tool, ToolContext, ToolError};
use crate::config::Config;
use crate::domain::{Call, Detail, Effects};
use crate::gate::Arguments;
use crate::policy::{Decision, JudgedCall, Policy, Rule};

/// The tool.
pub fn web_tool() -> Arc<dyn Tool> {
    WebFetch.into_tool()
}

struct WebFetch;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fetch {
    /// Begins with https:// or http://
    url: String,
}

impl BuiltIn for WebFetch {
    type Arguments = Fetch;
    const NAME: &str = "web_fetch";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Read a public web page as text.".into()
    }

    fn normalise(&self, arguments: &mut Fetch, _: &Config) -> Result<(), ToolError> {
        arguments.url = url_in(arguments)?.into();
        Ok(())
    }

    /// Only an address in the URL is judged here. Looking a name up would already tell its owner something.
    async fn inspect(
        &self,
        arguments: Fetch,
        _: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let url = url_in(&arguments)?;
        if url.domain().is_none() {
            route::choose(&url, url.socket_addrs(|| None), None, &context.config.web)?;
        }
        Ok(Vec::new())
    }

    async fn run(
        &self,
        arguments: Fetch,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let timeout = context.config.web.timeout;
        let reading = read(context.config, call, url_in(&arguments)?);
        let text = tokio::time::timeout(timeout, reading).await.map_err(|_| {
            ToolError::new("fetch", format!("timed out after {timeout:?}"), "try another page")
                .retry(Retry::MayHelp)
        })??;
        Ok(Output { kind: OutputKind::Page, ..Output::new(text, true) })
    }
}

async fn read(config: &Config, call: &Call, mut url: Url) -> Result<String, ToolError> {
    for hop in 0..=config.web.redirects {
        // After a redirect, an error can quote an address that a server chose.
        let answer = fetch::get(&url, &config.web).await;
        url = match answer.map_err(|it| ToolError { outside: it.outside || hop > 0, ..it })? {
            Answer::Page(page) => {
                return tokio::task::spawn_blocking(move || page.into_text())
                    .await
                    .unwrap_or_else(|_| Err(page::unreadable("its markup is broken")));
            }
            Answer::Moved(target) => target,
        };
        // Or any open redirect on a permitted site would lead around the rules on `url`.
        if !reaches(config.at(call.address()).rules, call, &url) {
            let cause = format!("it redirects to {url}, which the rules treat differently");
            return Err(from_server("redirect", cause, "ask for that address itself"));
        }
    }
    let cause = format!("more than {} redirects", config.web.redirects);
    Err(ToolError::new("redirect", cause, "try another page"))
}

/// Whether the gate would ask no more of a call for `target` than it did of the permitted one.
fn reaches(policy: &Policy, call: &Call, target: &Url) -> bool {
    let requester = &call.requester.roles;
    let voices = &call.voices;
    let first = call.judged();
    let arguments = Arguments::from_iter([("url".to_owned(), target.as_str().into())]);
    let next = JudgedCall { arguments: &arguments, ..first };
    let has_checks =
        |rule: &Rule| !rule.validators.is_empty() || rule.review.is_some() || rule.skill.is_some();
    let needs_checking = policy.matching_anyone(requester, voices, next).any(has_checks);
    let [before, after] = [first, next].map(|call| policy.decide(requester, voices, call));
    !needs_checking && (after.decision == Decision::Allow || after == before)
}

fn url_in(arguments: &Fetch) -> Result<Url, ToolError> {
    link::normalise(&arguments.url, None)
        .map_err(|why| ToolError::new("check", why, "give an address such as https://example.org/"))
}
