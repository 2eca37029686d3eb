//! `doorkeep policy explain` and `coverage`, and the `[[policy_tests]]` that `check` runs.

mod bench;
mod coverage;
mod expectations;
mod explain;

use clap::Subcommand;

pub(super) use self::bench::Bench;
use self::bench::is_from;
pub use self::expectations::run_tests;
use super::Failure;

/// The subcommands of `doorkeep policy`.
#[derive(Subcommand)]
pub enum Action {
    /// Say which rules match a call and what becomes of it, without running it
    Explain(explain::Options),
    /// Show every loaded tool against every role, and flag rules that match nothing. Starts the MCP servers
    Coverage(coverage::Options),
}

/// Does what the subcommand asks for.
pub async fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::Explain(options) => explain::run(options).await,
        Action::Coverage(options) => coverage::run(&options).await,
    }
}
