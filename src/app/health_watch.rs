//! Tells the operator's staff once when something goes down, and once when it is back.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::chat::{Body, Span};
use crate::config::Config;
use crate::domain::NewPost;
use crate::gate::Directory;
use crate::health::{Condition, State, without_quote};
use crate::i18n::Phrase;
use crate::services::{CurrentServices, Dependency, DependencyKind, Tasks};
use crate::store::{Result, Store};
use crate::time::ago;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A failure that may pass is an outage once it has been repeated, and has lasted this long.
const GRACE: Duration = Duration::from_secs(10);
/// How often a model that is down gets a trial, since no chat may ask it.
const PROBE_EVERY: Duration = Duration::from_secs(60);
/// Further outages of one thing wait to be told, so that one which flaps floods nobody.
const OUTAGES_AN_HOUR: usize = 3;
const HOUR: Duration = Duration::from_secs(3600);

/// Looks at every dependency's monitor.
pub(super) struct HealthWatch {
    store: Arc<Store>,
    services: Arc<CurrentServices>,
    directory: Arc<Directory>,
    tasks: Tasks,
    /// The tables of those whose outage has been told. The store has the same, for the next start.
    told: BTreeSet<String>,
    lately_told: Vec<(String, Instant)>,
    probed: HashMap<String, Instant>,
}

impl HealthWatch {
    /// With nothing known yet.
    pub fn new(
        store: Arc<Store>,
        services: Arc<CurrentServices>,
        directory: Arc<Directory>,
        tasks: Tasks,
    ) -> Self {
        Self {
            store,
            services,
            directory,
            tasks,
            told: BTreeSet::new(),
            lately_told: Vec::new(),
            probed: HashMap::new(),
        }
    }

    /// Watches until the gateway stops.
    pub async fn run(mut self) {
        self.told = self.store.read(|db| db.meta().outages()).unwrap_or_default();
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if self.tasks.is_draining() {
                return;
            }
            let services = self.services.get();
            for dependency in services.dependencies(self.directory.platforms()) {
                let condition = dependency.monitor.condition();
                self.probe_if_due(&dependency, &condition);
                if let Err(error) = self.review(&services.config, &dependency, &condition) {
                    tracing::debug!(%error, "cannot store news of an outage yet");
                }
            }
        }
    }

    fn review(
        &mut self,
        config: &Config,
        dependency: &Dependency,
        condition: &Condition,
    ) -> Result<()> {
        let table = &dependency.table;
        let is_told = self.told.contains(table);
        if is_told && condition.state == State::Up {
            self.tell(config, dependency, None)?;
            self.told.remove(table);
        } else if !is_told && is_an_outage(condition) && !self.is_flapping(table) {
            let error = condition.last_error.as_ref().map(|it| without_quote(&it.text));
            self.tell(config, dependency, Some(error.unwrap_or_default()))?;
            self.told.insert(table.clone());
            self.lately_told.push((table.clone(), Instant::now()));
        }
        Ok(())
    }

    fn is_flapping(&mut self, table: &str) -> bool {
        self.lately_told.retain(|(_, at)| at.elapsed() < HOUR);
        self.lately_told.iter().filter(|(told, _)| told == table).count() >= OUTAGES_AN_HOUR
    }

    /// Says that `dependency` is down with `error`, or without one that it is back.
    fn tell(&self, config: &Config, dependency: &Dependency, error: Option<String>) -> Result<()> {
        let (staff, language) = config.operators_chat();
        let name = &dependency.title();
        let is_down = error.is_some();
        let news = language.say(if is_down {
            Phrase::WentDown { name }
        } else {
            Phrase::CameBack { name }
        });
        let mut body = Body::text(&news);
        body.spans.extend(error.map(Span::Literal));
        self.store.write(|db| {
            db.meta().set_outage(&dependency.table, is_down)?;
            staff.map_or(Ok(()), |chat| db.outbox().post(NewPost::notice(chat, None), &body))
        })?;
        tracing::info!("{news}");
        Ok(())
    }

    fn probe_if_due(&mut self, dependency: &Dependency, condition: &Condition) {
        let DependencyKind::Model(model) = &dependency.kind else { return };
        let table = &dependency.table;
        let is_due = match condition.state {
            State::Up => false,
            // A restart or a reload may have mended it.
            State::Untried => self.told.contains(table),
            State::Failing | State::Broken => {
                condition.last_error.as_ref().is_some_and(|it| it.at < ago(PROBE_EVERY))
            }
        };
        if !is_due {
            self.probed.remove(table);
        } else if self.probed.get(table).is_none_or(|at| at.elapsed() >= PROBE_EVERY) {
            self.probed.insert(table.clone(), Instant::now());
            let model = model.clone();
            self.tasks.spawn(async move { model.probe().await });
        }
    }
}

fn is_an_outage(condition: &Condition) -> bool {
    match condition.state {
        State::Untried | State::Up => false,
        State::Failing => condition.failures_in_a_row > 1 && condition.since < ago(GRACE),
        State::Broken => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::health::Monitor;

    #[test]
    fn a_passing_failure_is_an_outage_only_once_it_has_lasted_and_been_repeated() {
        let check = |failures_in_a_row, seconds, expected| {
            let since = ago(Duration::from_secs(seconds));
            let untried = Monitor::default().condition();
            let condition =
                Condition { state: State::Failing, since, failures_in_a_row, ..untried };
            assert_eq!(is_an_outage(&condition), expected, "{failures_in_a_row} in {seconds} s");
        };
        check(1, 60, false);
        check(5, 1, false);
        check(2, 60, true);
    }
}
