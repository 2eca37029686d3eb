//! `doorkeep check`: all that `run` does before it opens the database or a connection, and the
//! policy tests.

use std::path::Path;

use super::output::{harmless, print};
use super::policy::{Bench, run_tests};
use super::run::{NO_PLATFORM, platforms};
use super::{Failure, dead_keys};
use crate::backend::{Models, Transcriber};
use crate::config::{Config, Purpose};
use crate::store::Store;

/// Checks the config in `file`, and runs its policy tests.
pub async fn check(file: &Path) -> Result<(), Failure> {
    let config = Config::load(file, Purpose::Serve)?;
    for warning in config.skills.warnings() {
        print(format_args!("warning: {}", harmless(&warning)));
    }
    let mistake =
        |cause| Failure::mistake(format!("{}, {cause}", file.display())).masked(&config.masker);
    Models::new(&config).map_err(mistake)?;
    if let Some(table) = &config.transcription {
        Transcriber::new(table, &config.secrets).map_err(mistake)?;
    }
    let servers: Vec<_> = config.mcp.keys().map(String::as_str).collect();
    let offline = Bench::new(&config, Store::blank()?, |_| false)?;
    for warning in dead_keys::warnings(&offline.services, &servers).await {
        print(format_args!("warning: {}", harmless(&warning)));
    }
    let verdict = if platforms(&config)?.is_empty() {
        format!("is valid, but only for `doorkeep try`: {NO_PLATFORM}")
    } else {
        "is valid".to_owned()
    };
    if !config.policy_tests.is_empty() {
        run_tests(&config, file).await?;
        print(format_args!("Policy tests passed: {}.", config.policy_tests.len()));
    }
    print(format_args!("{} {verdict}.", file.display()));
    Ok(())
}
