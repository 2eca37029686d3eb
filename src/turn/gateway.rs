//! The running core: what its parts share, and how it starts and stops.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::RwLock;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::activity::Activities;
use super::throttle::{BotStreaks, Hush};
use super::workers::{Task, Workers};
use super::{Setup, StartError};
use crate::chat::Platform;
use crate::config::Config;
use crate::gate::{Directory, Gate};
use crate::store::{Db, Result, Store, Wake};

/// Under the ten seconds that a container gets between SIGTERM and SIGKILL.
const DRAIN: Duration = Duration::from_secs(8);

pub struct Gateway {
    pub started: Timestamp,
    pub(super) store: Arc<Store>,
    pub(super) directory: Arc<Directory>,
    pub(super) gate: Gate,
    pub(super) activities: Activities,
    pub(super) hush: Hush,
    pub(super) bot_streaks: BotStreaks,
    pub(super) workers: Workers,
    /// Told whenever a call on a card changes its state.
    pub(super) cards_changed: Notify,
    /// No new work is begun. What is queued waits for the next start.
    draining: CancellationToken,
    setup: RwLock<Arc<Setup>>,
    tasks: TaskTracker,
    stopped: CancellationToken,
}

impl Gateway {
    /// Opens the data folder, and takes up whatever the last process left.
    pub fn open(config: Config, platforms: &[Arc<dyn Platform>]) -> Result<Arc<Self>, StartError> {
        Self::open_with(config, platforms, Setup::new)
    }

    /// As `open`, with the model and the tools that `set_up` gives.
    pub fn open_with(
        config: Config,
        platforms: &[Arc<dyn Platform>],
        set_up: impl FnOnce(Config, &Arc<Store>) -> Result<Setup, StartError>,
    ) -> Result<Arc<Self>, StartError> {
        let (store, wakes) = Store::open(&config.data_dir)?;
        let store = Arc::new(store);
        let gateway = Self::beside(set_up(config, &store)?, store, platforms);
        gateway.report_calls_cut_off()?;
        for lane in gateway.store.read(|db| db.busy_lanes())? {
            gateway.wake(Task::Turns(lane));
        }
        for address in gateway.store.read(|db| db.addresses_with_posts())? {
            gateway.wake(Task::Posts(address));
        }
        gateway.setup().tools.servers().iter().for_each(|server| gateway.watch_tools(server));
        gateway.spawn(gateway.clone().dispatch(wakes));
        gateway.spawn(gateway.clone().watch_calls());
        gateway.spawn(gateway.clone().keep_tidy());
        gateway.spawn(gateway.clone().let_idle_sessions_go());
        Ok(gateway)
    }

    /// For a subcommand. It starts no worker, and so leaves the queues to the gateway that serves.
    pub fn beside(setup: Setup, store: Arc<Store>, platforms: &[Arc<dyn Platform>]) -> Arc<Self> {
        let directory = Arc::new(Directory::new(platforms));
        let gateway = Arc::new(Self {
            gate: Gate::new(store.clone(), directory.clone()),
            setup: RwLock::new(Arc::new(setup)),
            store,
            directory,
            activities: Activities::default(),
            started: Timestamp::now(),
            hush: Hush::default(),
            bot_streaks: BotStreaks::default(),
            workers: Workers::default(),
            cards_changed: Notify::new(),
            draining: CancellationToken::new(),
            tasks: TaskTracker::new(),
            stopped: CancellationToken::new(),
        });
        gateway.setup().gateway.get_or_init(|| Arc::downgrade(&gateway));
        gateway
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    pub fn setup(&self) -> Arc<Setup> {
        self.setup.read().clone()
    }

    pub(super) fn replace_setup(&self, config: Config) -> Result<Arc<Setup>, StartError> {
        let setup = Arc::new(Setup::after(Some(&self.setup()), config, &self.store)?);
        *self.setup.write() = setup.clone();
        Ok(setup)
    }

    /// Resolves when nothing is left to do but wait for people.
    pub async fn idle(&self) {
        self.until(|db| db.is_idle()).await;
    }

    /// Gives the work in progress a moment to finish and be delivered, then ends every task.
    pub async fn shut_down(&self) {
        self.draining.cancel();
        let drained = self.until(|db| {
            let waiting = db.addresses_with_posts()?;
            let deliverable = waiting.iter().any(|&at| self.directory.platform(at).is_some());
            Ok(self.activities.is_empty() && !deliverable)
        });
        if tokio::time::timeout(DRAIN, drained).await.is_err() {
            tracing::warn!("stopping with work in progress; the next start takes it up");
        }
        self.stopped.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// The task ends with the gateway.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopped.clone().run_until_cancelled_owned(task));
    }

    async fn until(&self, holds: impl Fn(&Db<'_>) -> Result<bool>) {
        loop {
            let rested = self.workers.rested.notified();
            // With the database gone there is nothing to wait for.
            if self.store.read(&holds).unwrap_or(true) {
                return;
            }
            rested.await;
        }
    }

    async fn dispatch(self: Arc<Self>, mut wakes: UnboundedReceiver<Wake>) {
        while let Some(wake) = wakes.recv().await {
            match wake {
                Wake::Turns(lane) => self.wake(Task::Turns(lane)),
                Wake::Posts(address) => self.wake(Task::Posts(address)),
                Wake::Cards => self.cards_changed.notify_waiters(),
            }
        }
    }
}
