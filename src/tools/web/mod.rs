//! `web_fetch`: a public page as text.

mod address;
mod charset;
mod encoding;
mod fetch;
mod html;
pub(super) mod link;
pub(super) mod page;
mod route;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;
use url::Url;

use super::{Output, Retry, Tool, ToolError};
use crate::config::{Config, WebConfig};
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::json::Fields;
use crate::policy::{Call, Decision, Policy, Rule};
use fetch::Answer;

const URL: &str = "url";

pub fn web_tool(config: &Config) -> Arc<dyn Tool> {
    let schema = json!({
        "type": "object",
        "properties": {URL: {"type": "string", "description": "Begins with https:// or http://"}},
        "required": [URL],
        "additionalProperties": false,
    });
    let description = "Read a public web page as text.".into();
    let spec = Arc::new(ToolSpec { name: "web_fetch".into(), description, schema });
    Arc::new(WebFetch { spec, config: config.web.clone(), policy: config.rules.clone() })
}

struct WebFetch {
    spec: Arc<ToolSpec>,
    config: WebConfig,
    policy: Policy,
}

#[async_trait]
impl Tool for WebFetch {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn only_reads(&self) -> bool {
        true
    }

    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        arguments.insert(URL.into(), url_in(arguments)?.as_str().into());
        Ok(())
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let timeout = self.config.timeout;
        let text = tokio::time::timeout(timeout, self.read(&permit)).await.map_err(|_| {
            ToolError::new("fetch", format!("timed out after {timeout:?}"), "try another page")
                .retry(Retry::MayHelp)
        })??;
        Ok(Output::new(text, true))
    }
}

impl WebFetch {
    async fn read(&self, permit: &Permit) -> Result<String, ToolError> {
        let mut url = url_in(permit.arguments())?;
        for hop in 0..=self.config.redirects {
            // After a redirect, an error can quote an address that a server chose.
            let answer = fetch::get(&url, &self.config).await;
            url = match answer.map_err(|it| ToolError { outside: it.outside || hop > 0, ..it })? {
                Answer::Page(page) => {
                    return tokio::task::spawn_blocking(move || page.into_text())
                        .await
                        .unwrap_or_else(|_| Err(page::unreadable("its markup is broken")));
                }
                Answer::Moved(target) => target,
            };
            // Or any open redirect on a permitted site would lead around the rules on `url`.
            if !self.reaches(permit, &url) {
                let cause = format!("it redirects to {url}, which the rules treat differently");
                return Err(from_server("redirect", cause, "ask for that address itself"));
            }
        }
        let cause = format!("more than {} redirects", self.config.redirects);
        Err(ToolError::new("redirect", cause, "try another page"))
    }

    /// Whether the gate would ask no more of a call for `target` than it did of the permitted one.
    fn reaches(&self, permit: &Permit, target: &Url) -> bool {
        let (requester, voices) = (&permit.call().requester.roles, &permit.call().voices);
        let first = permit.call().judged();
        let arguments = Arguments::from_iter([(URL.to_owned(), target.as_str().into())]);
        let next = Call { arguments: &arguments, ..first };
        let has_checks = |rule: &Rule| {
            !rule.validators.is_empty() || rule.review.is_some() || rule.skill.is_some()
        };
        let needs_checking = self.policy.matching_anyone(requester, voices, next).any(has_checks);
        let [before, after] = [first, next].map(|call| self.policy.decide(requester, voices, call));
        !needs_checking && (after.decision == Decision::Allow || after == before)
    }
}

fn url_in(arguments: &Arguments) -> Result<Url, ToolError> {
    link::normalise(arguments.text(URL).unwrap_or_default(), None)
        .map_err(|why| ToolError::new("check", why, "give an address such as https://example.org/"))
}

/// An error whose cause may hold a server's words.
fn from_server(step: &'static str, cause: impl ToString, hint: &'static str) -> ToolError {
    ToolError { outside: true, ..ToolError::new(step, cause, hint) }
}
