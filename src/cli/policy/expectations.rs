//! Runs `[[policy_tests]]`, offline and whatever state a running gateway is in.

use std::path::Path;

use super::{Bench, Failure, is_from};
use crate::calls::forecast;
use crate::config::{Config, ConfigError, FailedTest, PolicyTest};
use crate::gate::Forecast;
use crate::store::{Store, StoreError};

/// Runs the config's policy tests, and reports each failure at its line in `file`.
pub async fn run_tests(config: &Config, file: &Path) -> Result<(), Failure> {
    let bench = Bench::new(config, Store::blank()?, |_| false)?;
    let mut failed = Vec::new();
    for (index, test) in config.policy_tests.iter().enumerate() {
        failed.extend(failure(config, &bench, index, test).await?);
    }
    if failed.is_empty() {
        return Ok(());
    }
    Err(Failure::from(ConfigError::of_tests(file, &failed)).masked(&config.masker))
}

async fn failure(
    config: &Config,
    bench: &Bench,
    index: usize,
    test: &PolicyTest,
) -> Result<Option<FailedTest>, StoreError> {
    let name = test.name.as_ref().map_or((index + 1).to_string(), |name| format!("\"{name}\""));
    let fail = |key, cause: String, remedy| {
        Ok(Some(FailedTest { index, key, cause: format!("policy test {name}: {cause}"), remedy }))
    };
    let situation = match test.situation(config) {
        Ok(situation) => situation,
        Err(cause) => return fail(None, cause.to_string(), "mend `roles` or `voices`"),
    };
    let tool = &test.tool;
    let of_a_server = config.mcp.keys().any(|server| is_from(server, tool));
    if !of_a_server && bench.services.tools.find(tool).await.is_none() {
        let remedy = "`doorkeep policy coverage` lists the tools";
        return fail(Some("tool"), format!("there is no tool `{tool}`"), remedy);
    }
    let Forecast { result, reason, rules, .. } =
        forecast(&bench.services, &bench.store, &situation, tool, test.args.clone()).await?;
    if result == test.expect {
        return Ok(None);
    }
    let deciding = rules.iter().filter(|it| it.decides);
    let rules: String = deciding.map(|it| format!(" (rule {})", it.rule)).collect();
    let cause = format!("expected {}, but the result is {result}{rules}: {reason}", test.expect);
    let remedy = "mend the rules or the test; `doorkeep policy explain` shows which rules match";
    fail(Some("expect"), cause, remedy)
}
