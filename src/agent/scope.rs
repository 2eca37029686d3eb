//! One turn, as every step of the model loop sees it.

use super::checks::ReplyChecks;
use super::parts::Agent;
use crate::context::Layers;
use crate::domain::Turn;
use crate::identity::Scene;
use crate::services::Services;
use crate::store::Result;

/// A turn with the services that it began with.
pub struct Scope<'a> {
    pub agent: &'a Agent,
    pub services: &'a Services,
    pub turn: &'a Turn,
    /// The reply checks for this turn's chat and speakers.
    pub checks: ReplyChecks<'a>,
}

impl<'a> Scope<'a> {
    /// Reads who has spoken in the turn's transcript, for the reply checks.
    pub fn new(agent: &'a Agent, services: &'a Services, turn: &'a Turn) -> Result<Self> {
        let request = &turn.request;
        let speaker = &request.requester.sender.name;
        let members =
            agent.store.read(|db| agent.prompts.members.get(db, turn.transcript, speaker))?;
        let scene = Scene::among(&members, request.words());
        let checks = ReplyChecks::new(&services.config, turn.address(), scene);
        Ok(Self { agent, services, turn, checks })
    }

    /// The layers of the turn's prompt as they stand now.
    pub async fn layers(&self) -> Result<Layers> {
        let capacity = &self.turn.request.capacity;
        self.agent.prompts.layers(self.services, self.turn.transcript, capacity).await
    }
}
