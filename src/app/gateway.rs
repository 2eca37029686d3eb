//! The parts of the core, wired together.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Notify;

use super::assembly::assemble;
use super::health_watch::HealthWatch;
use super::indexer::keep_indexed;
use super::janitor::Janitor;
use super::tool_watch::watch_tools;
use crate::agent::{Agent, Prompts};
use crate::calls::{CallRunner, CardWatch};
use crate::chat::Platform;
use crate::commands::Commands;
use crate::config::Config;
use crate::delivery::Delivery;
use crate::gate::{Directory, Gate};
use crate::intake::{AccessCheck, Admission, BotStreaks, Intake, LookUps, Reception};
use crate::jobs::Jobs;
use crate::services::{
    CurrentServices, FollowUps, NoticeLimiter, PictureMemory, Services, Slots, StartError, Tasks,
};
use crate::sessions::{Activities, Sessions, Workers};
use crate::store::Store;
use crate::tools::McpServer;

/// Under the ten seconds that a container gets between SIGTERM and SIGKILL.
const DRAIN: Duration = Duration::from_secs(8);

/// A whole gateway, without the listeners that feed its intake.
pub struct Gateway {
    pub services: Arc<CurrentServices>,
    pub intake: Arc<Intake>,
    pub agent: Arc<Agent>,
    pub jobs: Arc<Jobs>,
    store: Arc<Store>,
    directory: Arc<Directory>,
    notices: Arc<NoticeLimiter>,
    workers: Arc<Workers>,
    tasks: Tasks,
    reloaded: Arc<Notify>,
    started: Timestamp,
}

impl Gateway {
    /// Opens the data folder, and takes up whatever the last process left.
    pub fn open(config: Config, platforms: &[Arc<dyn Platform>]) -> Result<Self, StartError> {
        Self::open_with(config, platforms, |config, store| assemble(None, config, store))
    }

    /// As `open`, with the model and the tools that `first_services` gives.
    pub fn open_with(
        config: Config,
        platforms: &[Arc<dyn Platform>],
        first_services: impl FnOnce(Config, &Store) -> Result<Services, StartError>,
    ) -> Result<Self, StartError> {
        let (store, wakes) = Store::open(&config.data_dir)?;
        let gateway =
            Self::without_workers(first_services(config, &store)?, Arc::new(store), platforms);
        gateway.workers.start(wakes)?;
        gateway.intake.look_ups.start()?;
        gateway
            .services
            .get()
            .tools
            .servers()
            .iter()
            .for_each(|server| gateway.watch_tools(server));
        let janitor = Janitor {
            store: gateway.store.clone(),
            services: gateway.services.clone(),
            prompts: gateway.agent.prompts.clone(),
            notices: gateway.notices.clone(),
        };
        janitor.start(&gateway.tasks);
        Ok(gateway)
    }

    /// Wires the parts and starts no worker, so a subcommand leaves the queues to the gateway that serves.
    pub fn without_workers(
        services: Services,
        store: Arc<Store>,
        platforms: &[Arc<dyn Platform>],
    ) -> Self {
        let started = Timestamp::now();
        let tasks = Tasks::default();
        let services = Arc::new(CurrentServices::new(services, assemble));
        let directory = Arc::new(Directory::new(platforms));
        let gate = Arc::new(Gate::new(store.clone(), directory.clone()));
        let notices = Arc::new(NoticeLimiter::default());
        let activities = Arc::new(Activities::default());
        let follow_ups = Arc::new(FollowUps::default());
        let runner = CallRunner {
            store: store.clone(),
            services: services.clone(),
            gate: gate.clone(),
            directory: directory.clone(),
        };
        let agent = Arc::new(Agent {
            store: store.clone(),
            services: services.clone(),
            prompts: Arc::new(Prompts::new(store.clone())),
            runner: Arc::new(runner),
            cards: Arc::new(CardWatch::new(store.clone())),
            notices: notices.clone(),
            pictures: PictureMemory::default(),
        });
        let sessions = Sessions {
            store: store.clone(),
            services: services.clone(),
            directory: directory.clone(),
            agent: agent.clone(),
            activities: activities.clone(),
            notices: notices.clone(),
            tasks: tasks.clone(),
            slots: Slots::default(),
            follow_ups: follow_ups.clone(),
        };
        let delivery = Delivery {
            store: store.clone(),
            services: services.clone(),
            directory: directory.clone(),
        };
        let commands = Commands {
            store: store.clone(),
            gate: gate.clone(),
            directory: directory.clone(),
            prompts: agent.prompts.clone(),
            activities: activities.clone(),
            notices: notices.clone(),
            started,
        };
        let admission = Admission {
            store: store.clone(),
            access: AccessCheck { directory: directory.clone(), notices: notices.clone() },
            bot_streaks: BotStreaks::default(),
            follow_ups,
        };
        let reception = Arc::new(Reception {
            store: store.clone(),
            services: services.clone(),
            admission,
            commands,
        });
        let intake = Intake {
            store: store.clone(),
            services: services.clone(),
            gate: gate.clone(),
            look_ups: Arc::new(LookUps::new(reception.clone(), tasks.clone())),
            reception,
        };
        let jobs = Jobs {
            store: store.clone(),
            gate,
            directory: directory.clone(),
            agent: agent.clone(),
            activities,
        };
        Self {
            workers: Arc::new(Workers::new(sessions, delivery, tasks.clone())),
            intake: Arc::new(intake),
            jobs: Arc::new(jobs),
            reloaded: Arc::default(),
            services,
            agent,
            store,
            directory,
            notices,
            tasks,
            started,
        }
    }

    /// Runs the config's jobs as they fall due.
    pub fn start_jobs(&self) {
        crate::jobs::start(self.jobs.clone(), self.services.clone(), &self.tasks);
    }

    /// Keeps the knowledge index up to date.
    pub fn start_indexing(&self) {
        self.tasks.spawn(keep_indexed(self.services.clone(), self.reloaded.clone()));
    }

    /// Tells the staff of outages, and tries the models that are down.
    pub fn start_health_watch(&self) {
        let watch = HealthWatch::new(
            self.store.clone(),
            self.services.clone(),
            self.directory.clone(),
            self.tasks.clone(),
        );
        self.tasks.spawn(watch.run());
    }

    /// Serves the console until the gateway stops, and returns where.
    pub async fn start_console(
        &self,
        listen: std::net::SocketAddr,
        token: &str,
        room: Option<Arc<crate::console::Room>>,
    ) -> Result<std::net::SocketAddr, crate::console::ListenError> {
        let core = crate::console::Core {
            store: self.store.clone(),
            services: self.services.clone(),
            directory: self.directory.clone(),
            prompts: self.agent.prompts.clone(),
            inbox: self.intake.clone(),
            started: self.started,
        };
        crate::console::start(core, &self.tasks, listen, token, room).await
    }

    /// Swaps the config. Turns in progress finish under the old one, which stays on an error.
    pub fn reload(&self, mut config: Config) -> Result<(), StartError> {
        let old = self.services.get();
        for key in config.keep_what_needs_a_restart(&old.config) {
            tracing::warn!("the change to {key} takes effect only after a restart");
        }
        let new = self.services.replace(config, &self.store)?;
        new.config.skills.log_warnings();
        self.reloaded.notify_one();
        let is_new = |server| !old.tools.servers().iter().any(|known| Arc::ptr_eq(known, server));
        new.tools.servers().iter().filter(|it| is_new(it)).for_each(|it| self.watch_tools(it));
        Ok(())
    }

    /// Resolves when nothing is left to do but wait for people.
    pub async fn idle(&self) {
        self.workers.idle().await;
    }

    /// Gives the work in progress a moment to finish and be delivered, then ends every task.
    pub async fn shut_down(&self) {
        self.tasks.drain();
        if tokio::time::timeout(DRAIN, self.workers.drained()).await.is_err() {
            tracing::warn!("stopping with work in progress; the next start takes it up");
        }
        self.tasks.stop().await;
        self.store.write_fates();
    }

    fn watch_tools(&self, server: &McpServer) {
        self.tasks.spawn(watch_tools(self.store.clone(), self.services.clone(), server));
    }
}
