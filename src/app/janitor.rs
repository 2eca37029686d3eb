//! Clears away what has served its purpose, and what is past the retention period.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use crate::agent::Prompts;
use crate::services::{CurrentServices, NoticeLimiter, Tasks};
use crate::store::{Result, Store};

const SHORTEST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(3600);

/// How long a rendered transcript stays in memory after its last turn, at least.
const IDLE: Duration = Duration::from_secs(30);

/// Tidies the store and the tables in memory.
pub(super) struct Janitor {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub prompts: Arc<Prompts>,
    pub notices: Arc<NoticeLimiter>,
}

impl Janitor {
    /// Does its rounds until the gateway stops.
    pub fn start(self, tasks: &Tasks) {
        let janitor = Arc::new(self);
        tasks.spawn(janitor.clone().keep_tidy());
        tasks.spawn(janitor.let_idle_sessions_go());
    }

    async fn keep_tidy(self: Arc<Self>) {
        loop {
            let retention = self.services.get().config.retention;
            if let Err(error) = self.tidy(retention).await {
                tracing::error!(%error, "cannot tidy the database");
            }
            let rest =
                retention.map_or(LONGEST_REST, |it| (it / 4).clamp(SHORTEST_REST, LONGEST_REST));
            tokio::time::sleep(rest).await;
        }
    }

    async fn let_idle_sessions_go(self: Arc<Self>) {
        loop {
            tokio::time::sleep(IDLE).await;
            self.prompts.drop_unused_for(IDLE);
            self.services.get().throttle.forget_the_quiet();
            self.notices.forget_the_quiet();
        }
    }

    async fn tidy(&self, retention: Option<Duration>) -> Result<()> {
        self.store.expire_upgrade_copies(retention);
        self.store.write(|db| db.upkeep().tidy())?;
        let limit = retention.and_then(|it| Timestamp::now().checked_sub(it).ok());
        self.store.write(|db| {
            let retained = limit.unwrap_or(Timestamp::UNIX_EPOCH);
            db.room().expire(retained)?;
            db.sightings().expire(retained)?;
            db.fates().expire(retained)?;
            db.actions().expire()?;
            crate::commands::expire_reports(db, &self.services.get().config, retained)
        })?;
        let Some(limit) = limit else { return Ok(()) };

        self.store.write(|db| db.gaps().expire(limit))?;
        self.store.write_in_steps(|db| db.erasure().expire_a_turn(limit)).await?;
        // If a backup is reading the log, the next round empties it.
        self.store.purge_journal().await.map(drop)
    }
}
