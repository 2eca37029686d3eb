//! What would become of a call that the operator describes, for the command line and the console.

use serde_json::Value;

use super::typed_arguments::{BadArguments, arguments, typed_arguments};
use crate::config::Situation;
use crate::gate::{Arguments, Forecast, Proposal};
use crate::services::Services;
use crate::store::{Store, StoreError};

/// The arguments of a call, as the operator typed them.
pub enum Written<'a> {
    /// As `/run` takes them.
    Line(&'a str),
    /// Split and unquoted by a shell.
    Words(&'a [String]),
}

/// Why a call cannot be explained.
#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    #[error("the server of `{tool}` is down: {fault}")]
    ServerDown { tool: String, fault: String },
    #[error("there is no tool `{0}`; `doorkeep policy coverage` lists the tools")]
    NoTool(String),
    #[error(transparent)]
    Arguments(#[from] BadArguments),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// What the policy would say of a call of `tool`, which must be loaded.
pub async fn explain(
    services: &Services,
    store: &Store,
    at: &Situation,
    tool: &str,
    written: Written<'_>,
) -> Result<Forecast, ExplainError> {
    let Some(found) = services.tools.find(tool).await else {
        let server = services.tools.servers().iter().find(|server| server.owns(tool));
        let tool = tool.to_owned();
        return Err(match server.and_then(|server| server.fault()) {
            Some(fault) => ExplainError::ServerDown { tool, fault },
            None => ExplainError::NoTool(tool),
        });
    };
    let schema = &found.spec().schema;
    let arguments = match written {
        Written::Line(line) => arguments(line.trim(), schema)?,
        Written::Words(words) => typed_arguments(words, schema)?,
    };
    Ok(forecast(services, store, at, tool, arguments).await?)
}

/// What the policy would say of a call. A tool that is loaded checks and normalises `arguments`.
/// Any other's stand as written.
pub async fn forecast(
    services: &Services,
    store: &Store,
    at: &Situation,
    tool: &str,
    arguments: Arguments,
) -> Result<Forecast, StoreError> {
    let Services { tools, config, .. } = services;
    let proposed = match tools.find(tool).await {
        Some(_) => tools.propose(tool, arguments.clone()).await,
        None => Ok(Proposal::attempt(tool, arguments.clone())),
    };
    match proposed {
        Ok(proposal) => store.read(|db| Forecast::of(config, db, at, proposal)),
        Err(why) => Ok(Forecast::invalid(at, arguments, &why)),
    }
}

/// The steps to the result of `forecast`, and then that result, each under a label.
pub fn explanation(forecast: &Forecast) -> Vec<(String, String)> {
    let mut lines = vec![
        ("roles".into(), forecast.roles.to_string()),
        ("arguments".into(), Value::from(forecast.arguments.clone()).to_string()),
    ];
    for it in &forecast.rules {
        let effect = if it.decides { "decides" } else { "matches, but is overridden" };
        lines.push((format!("rule {}", it.rule), format!("{}; {effect}", it.action)));
    }
    for voice in &forecast.voices_against {
        lines.push(("voice".into(), format!("{voice} could not run it unasked")));
    }
    for name in &forecast.validators {
        lines.push(("validator".into(), format!("{name} must also pass; it was not run")));
    }
    lines.push(("result".into(), format!("{}; {}", forecast.result, forecast.reason)));
    lines
}
