//! Rights as they are now. What was stored with a message or a press says only what they were.

use std::sync::Arc;

use futures_util::future::join_all;

use super::Gate;
use crate::chat::{Address, Network, Place, Sender, SenderKind, UserId};
use crate::config::Config;
use crate::domain::{Call, Turn};
use crate::policy::{Member, Roles, Voice};
use crate::store::Result;

const VERIFIED_AT_ONCE: usize = 64;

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
            let mut approvers = Vec::new();
            for approver in &call.approvers {
                approvers.push(self.approver_now(&config, call, place, approver).await);
            }
            call.approvers = approvers;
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

    /// Someone who pressed in `place`, with the roles that they hold now.
    pub(super) async fn approver_now(
        &self,
        config: &Config,
        call: &Call,
        place: &Place,
        approver: &Member,
    ) -> Member {
        let there = self.directory.refresh(config, place, approver).await;
        self.with_roles_at_source(config, call, place, there).await
    }

    /// `person`, who is in `place`, with their roles in the chat of `call` as well. So a group's
    /// admins can decide its cards in the staff's chat.
    pub(super) async fn with_roles_at_source(
        &self,
        config: &Config,
        call: &Call,
        place: &Place,
        mut person: Member,
    ) -> Member {
        let source = &call.place;
        let [here, there] = [place, source].map(|it| config.at(it.address).community());
        if here != there {
            // A community's roles count inside it only, while those of the top level count everywhere.
            let mut at_source = self.directory.refresh(config, source, &person).await;
            at_source.roles.extend(self.directory.top_level_roles(config, place, &person).await);
            return at_source;
        }
        let is_elsewhere = source.address.chat.network == place.address.chat.network
            && source.listed_id() != place.listed_id();
        if is_elsewhere && config.at(source.address).roles.uses_badges_in(source) {
            let at_source = self.directory.refresh(config, source, &person).await;
            person.roles.extend(at_source.roles);
        }
        person
    }

    /// Looks up the speakers of `turn`'s transcript whose roles could not be looked up when they
    /// spoke, so that one failure does not put every later call on a card.
    pub async fn verify_voices(&self, config: &Config, turn: &Turn) -> Result<()> {
        let voices = self.store.read(|db| db.voices().of(turn.transcript))?;
        let look_up = async |voice: &Voice| {
            let (id, name) = voice.speaker.clone()?;
            let sender = Sender { id, name, kind: SenderKind::Person, badges: None };
            let roles = self.directory.member(config, &turn.request.place, sender).await.roles;
            (!roles.is_unverified()).then(|| (voice.clone(), roles))
        };
        let mut look_ups = Vec::new();
        for voice in voices.iter().filter(|it| it.roles.is_unverified()).take(VERIFIED_AT_ONCE) {
            look_ups.push(look_up(voice));
        }
        for (voice, roles) in join_all(look_ups).await.into_iter().flatten() {
            self.store.write(|db| db.voices().correct(turn.transcript, &voice, roles))?;
        }
        Ok(())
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
