//! Rights as they are now. What was stored with a message or a press says only what they were.

use std::sync::Arc;

use super::Gate;
use crate::chat::{Address, Network, UserId};
use crate::config::Config;
use crate::domain::Call;
use crate::policy::{Member, Roles, Voice};

/// The config in force, which a reload may replace while the gate waits for something.
pub trait CurrentConfig: Sync {
    /// The one in force at this moment.
    fn config(&self) -> Arc<Config>;
}

impl Gate {
    /// Gives the requester and the approvers of `call` the roles that they hold now, and returns
    /// the config that is still in force after those look-ups.
    pub(super) async fn look_up_people(
        &self,
        current: &dyn CurrentConfig,
        call: &mut Call,
    ) -> Arc<Config> {
        loop {
            let config = current.config();
            call.requester = self.requester_now(&config, call).await;
            let place = call.approved_in.as_ref().unwrap_or(&call.place);
            for approver in &mut call.approvers {
                *approver = self.directory.refresh(&config, place, approver).await;
            }
            if Arc::ptr_eq(&config, &current.config()) {
                return config;
            }
        }
    }

    /// The requester of `call`, with the roles that they hold now.
    pub(super) async fn requester_now(&self, config: &Config, call: &Call) -> Member {
        match call.job(config) {
            Some(job) => job.member(),
            None => self.directory.refresh(config, &call.place, &call.requester).await,
        }
    }
}

/// `voices`, and beside each whose speaker has other roles today, the voice with those. Both count,
/// so a voice holds no more than it did then, and no more than its speaker does now.
pub(super) fn voices_now(config: &Config, at: Address, voices: &[Voice]) -> Vec<Voice> {
    let changed = voices.iter().filter_map(|voice| {
        let roles = roles_now(config, at, voice.id()?, &voice.roles);
        if roles.has_any(&config.at(at).access.blocked) {
            return Some(Voice::outside());
        }
        (roles != voice.roles).then(|| Voice { roles, ..voice.clone() })
    });
    voices.iter().cloned().chain(changed).collect()
}

fn roles_now(config: &Config, at: Address, speaker: UserId, then: &Roles) -> Roles {
    let jobs = config.jobs.iter().filter(|_| speaker.network == Network::LOCAL);
    match jobs.map(|job| job.member()).find(|job| job.id() == speaker) {
        Some(job) => job.roles,
        None => config.at(at).roles.roles_now(speaker, then),
    }
}
