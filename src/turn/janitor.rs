//! Clears away what has served its purpose, and what is past the retention period.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::Gateway;
use super::recent::IDLE;
use crate::store::Result;

const SHORTEST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(3600);

impl Gateway {
    pub(super) async fn keep_tidy(self: Arc<Self>) {
        loop {
            let retention = self.setup().config.retention;
            if let Err(error) = self.tidy(retention).await {
                tracing::error!(%error, "cannot tidy the database");
            }
            let rest =
                retention.map_or(LONGEST_REST, |it| (it / 4).clamp(SHORTEST_REST, LONGEST_REST));
            tokio::time::sleep(rest).await;
        }
    }

    pub(super) async fn let_idle_sessions_go(self: Arc<Self>) {
        loop {
            tokio::time::sleep(IDLE).await;
            let setup = self.setup();
            setup.recent.drop_unused_for(IDLE);
            setup.throttle.forget_the_quiet();
            self.hush.forget_the_quiet();
        }
    }

    async fn tidy(&self, retention: Option<Duration>) -> Result<()> {
        self.store.write(|db| db.tidy())?;
        let Some(limit) = retention.and_then(|it| Timestamp::now().checked_sub(it).ok()) else {
            return Ok(());
        };
        while self.store.write(|db| db.erase_before(limit))? {
            tokio::task::yield_now().await;
        }
        self.store.purge_journal()
    }
}
