//! The runtime that a subcommand runs on.

use std::time::Duration;

use super::Failure;

/// How long the exit waits for a thread, such as one that is loading a model.
const THREADS_GRACE: Duration = Duration::from_secs(1);

/// Runs `work` on one thread, which outruns both platforms, and on which no task waits for the
/// store's lock.
pub(super) fn block_on(work: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Failure::fault(format!("cannot start: {error}")))?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(THREADS_GRACE);
    outcome
}
