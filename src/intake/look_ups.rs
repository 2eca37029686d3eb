//! Keeps a look-up of someone's roles from holding up any chat but their own.
//!
//! An event that needs one is stored as it came, and so is every later event of its chat. A worker
//! for that chat then looks many people up at once, and deals with the events in order.

use std::collections::HashMap;
use std::sync::Arc;

use dashmap::DashSet;
use futures_util::future::join_all;

use super::reception::Reception;
use crate::chat::{Badge, ChatId, CommandName, UserId};
use crate::config::Config;
use crate::domain::Arrival;
use crate::gate::Directory;
use crate::services::{Queue, Tasks};
use crate::store::{AFTER_FAILURE, Result};

/// How many events share one round of look-ups.
const AT_ONCE: u32 = 64;

/// The chats whose events wait for look-ups.
pub struct LookUps {
    reception: Arc<Reception>,
    tasks: Tasks,
    waiting: DashSet<ChatId>,
}

impl LookUps {
    /// With no chat waiting yet.
    pub fn new(reception: Arc<Reception>, tasks: Tasks) -> Self {
        Self { reception, tasks, waiting: DashSet::new() }
    }

    /// Takes up the events that the last process left.
    pub fn start(self: &Arc<Self>) -> Result<()> {
        let chats = self.reception.store.read(|db| db.arrivals().chats())?;
        chats.into_iter().for_each(|chat| self.wake(chat));
        Ok(())
    }

    /// Deals with `arrival` at once, or stores it if it would have to wait.
    pub(super) async fn take(self: &Arc<Self>, mut arrival: Arrival) -> Result<()> {
        let config = self.reception.services.get().config.clone();
        let chat = arrival.address_mut().chat;
        let is_behind = self.waiting.contains(&chat);
        let must_wait = is_behind || needs_a_look_up(&config, &mut arrival);
        if !must_wait || !self.reception.matters(&config, &arrival, is_behind)? {
            return self.reception.handle(arrival).await;
        }
        let sender = arrival.people_mut().first().map(|(_, sender)| sender.id);
        self.reception.store.write(|db| db.arrivals().add(chat, sender, &arrival))?;
        self.wake(chat);
        Ok(())
    }

    fn wake(self: &Arc<Self>, chat: ChatId) {
        if self.waiting.insert(chat) {
            self.tasks.spawn(self.clone().work(chat));
        }
    }

    async fn work(self: Arc<Self>, chat: ChatId) {
        loop {
            match self.take_a_batch(chat).await {
                Ok(Queue::MayHaveMore) => tokio::task::consume_budget().await,
                Ok(Queue::Empty) => break,
                Err(error) => {
                    tracing::error!(%chat, %error, "work is held up");
                    // If this fails too, the next round says why.
                    let _ = self.reception.store.write(|db| db.upkeep().drop_damaged_rows());
                    tokio::time::sleep(AFTER_FAILURE).await;
                }
            }
        }
        self.waiting.remove(&chat);
    }

    async fn take_a_batch(&self, chat: ChatId) -> Result<Queue> {
        let store = &self.reception.store;
        let mut batch = store.read(|db| db.arrivals().oldest(chat, AT_ONCE))?;
        let badges = match batch.len() {
            0 => return Ok(Queue::Empty),
            1 => HashMap::new(),
            _ => self.look_up(&mut batch).await,
        };
        for (id, _) in batch {
            // Read again, since someone may have been forgotten meanwhile.
            let Some(mut arrival) = store.read(|db| db.arrivals().get(id))? else { continue };
            for (_, person) in arrival.people_mut() {
                person.badges = person.badges.take().or_else(|| badges.get(&person.id).cloned());
            }
            if let Some(to) = store.read(|db| db.moves().new_id_of(chat))? {
                arrival.address_mut().chat = to;
            }
            self.reception.handle(arrival).await?;
            store.write(|db| db.arrivals().remove(id))?;
        }
        Ok(Queue::MayHaveMore)
    }

    /// The badges of the people in `batch`. One whose look-up fails is left to their own event.
    async fn look_up(&self, batch: &mut [(i64, Arrival)]) -> HashMap<UserId, Vec<Badge>> {
        let config = &self.reception.services.get().config;
        let directory = &self.reception.admission.access.directory;
        let people = batch.iter_mut().flat_map(|(_, arrival)| arrival.people_mut());
        let unknown =
            people.filter(|(place, person)| Directory::must_look_up(config, place, person));
        let places: HashMap<_, _> =
            unknown.map(|(place, person)| (person.id, place.clone())).collect();
        let mut look_ups = Vec::new();
        for (&person, place) in &places {
            look_ups.push(async move { Some((person, directory.badges(place, person).await?)) });
        }
        join_all(look_ups).await.into_iter().flatten().collect()
    }
}

fn needs_a_look_up(config: &Config, arrival: &mut Arrival) -> bool {
    // These look up roles in the chats that the cards come from too.
    if let Arrival::Command(command) = arrival
        && matches!(command.name, CommandName::Approve | CommandName::Deny | CommandName::Pending)
    {
        let settings = config.at(command.place.address);
        return settings.roles.uses_badges_in(&command.place)
            || settings.is_staff_chat(command.place.address);
    }
    arrival
        .people_mut()
        .iter()
        .any(|(place, person)| Directory::must_look_up(config, place, person))
}
