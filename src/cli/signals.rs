//! Requests to stop or reload. From the moment that they are watched for, none kills the process or is lost.

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

use super::Failure;

/// The signals that ask the process to stop.
#[cfg(unix)]
pub struct StopSignals(Signal, Signal);
/// The signals that ask the process to stop.
#[cfg(windows)]
pub struct StopSignals(CtrlC, CtrlBreak);

impl StopSignals {
    /// Starts to watch for them.
    pub fn watch() -> Result<Self, Failure> {
        #[cfg(unix)]
        let [interrupt, end] = [SignalKind::interrupt(), SignalKind::terminate()].map(signal);
        #[cfg(windows)]
        let interrupt = ctrl_c();
        #[cfg(windows)]
        let end = ctrl_break();
        let failed = |error| Failure::fault(format!("cannot watch for signals: {error}"));
        Ok(Self(interrupt.map_err(failed)?, end.map_err(failed)?))
    }

    /// Abandons `work` at the next signal.
    pub async fn interrupt<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            done = work => Some(done),
            _ = self.0.recv() => None,
            _ = self.1.recv() => None,
        }
    }
}

/// SIGHUP, where there is one.
pub struct Hangups(#[cfg(unix)] Signal);

impl Hangups {
    /// Starts to watch for them.
    pub fn watch() -> Result<Self, Failure> {
        Ok(Self(
            #[cfg(unix)]
            signal(SignalKind::hangup()).map_err(Failure::fault)?,
        ))
    }

    /// Waits for the next one.
    pub async fn next(&mut self) {
        #[cfg(unix)]
        if self.0.recv().await.is_some() {
            return;
        }
        std::future::pending().await
    }
}

/// Makes a write past the limit on file size fail as on a full disk, instead of ending the process.
pub fn survive_file_limit() {
    #[cfg(unix)]
    {
        const SIGXFSZ: i32 = 25;
        // The handler outlives the listener.
        let _ = signal(SignalKind::from_raw(SIGXFSZ));
    }
}
