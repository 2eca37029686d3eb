//! The tasks of a running gateway, and the two steps in which they are stopped.

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// A handle on every task that must end with the gateway.
#[derive(Clone, Default)]
pub struct Tasks {
    tracker: TaskTracker,
    draining: CancellationToken,
    stopped: CancellationToken,
}

impl Tasks {
    /// Runs `task` until it ends or the gateway stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(self.stopped.clone().run_until_cancelled_owned(task));
    }

    /// From now on no new work is begun. What is queued waits for the next start.
    pub fn drain(&self) {
        self.draining.cancel();
    }

    /// Whether `drain` has been called.
    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    /// Ends every task, and waits until they have gone.
    pub async fn stop(&self) {
        self.stopped.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}

/// What one step of a worker has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    MayHaveMore,
    Empty,
}
