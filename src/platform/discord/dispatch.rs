//! The one queue that takes the gateway's events to the inbox in order.

use std::sync::Arc;

use reqwest::Method;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::directory::Directory;
use super::interaction::{Outcome, Responder};
use super::rest::{Rest, Route};
use super::wire::{Event, Id, Interaction, InteractionData, Message};
use super::{inbound, outbound};
use crate::chat::{Command, CommandName, Inbox, Place, Press, Sender, Untrusted};
use crate::platform::retry::{repeat, until_stored};
use crate::platform::typed::Heard;

/// The gateway cannot be paused, so this is all that waits while the database is stuck.
const CAPACITY: usize = 20_000;

pub enum Queued {
    Event(Event),
    Interaction(Box<Interaction>, Responder),
}

#[derive(Clone)]
pub struct Queue {
    events: mpsc::Sender<Queued>,
    rest: Arc<Rest>,
    runtime: Handle,
}

pub fn queue(rest: Arc<Rest>) -> (Queue, mpsc::Receiver<Queued>) {
    let (events, receiver) = mpsc::channel(CAPACITY);
    (Queue { events, rest, runtime: Handle::current() }, receiver)
}

impl Queue {
    pub fn push(&self, event: Event) {
        let queued = match event {
            Event::InteractionCreate(interaction) => {
                let responder = Responder::start(&self.runtime, &self.rest, &interaction);
                Queued::Interaction(interaction, responder)
            }
            event => Queued::Event(event),
        };
        if let Err(mpsc::error::TrySendError::Full(_)) = self.events.try_send(queued) {
            tracing::error!("dropped a Discord event: {CAPACITY} are waiting to be stored");
        }
    }
}

pub async fn run(rest: &Arc<Rest>, mut events: mpsc::Receiver<Queued>, inbox: &dyn Inbox) {
    let mut dispatcher = Dispatcher { rest, inbox, directory: Directory::default() };
    let mut registration = None;
    while let Some(queued) = events.recv().await {
        match queued {
            Queued::Interaction(interaction, responder) => {
                if let Some(outcome) = dispatcher.interaction(&interaction).await {
                    responder.finish(outcome);
                }
            }
            Queued::Event(Event::MessageCreate(message)) => dispatcher.message(&message).await,
            Queued::Event(event) => {
                if let Event::Ready { user, application } = &event {
                    tracing::info!("listening on Discord as {}", user.username);
                    registration.get_or_insert_with(|| {
                        let work = register_commands(Arc::clone(rest), application.id);
                        AbortOnDropHandle::new(tokio::spawn(work))
                    });
                }
                dispatcher.directory.learn(event);
            }
        }
    }
}

async fn register_commands(rest: Arc<Rest>, Id(application): Id) {
    let path = format!("applications/{application}/commands");
    let route = Route::new("commands", Method::PUT, application, path);
    let body = outbound::commands();
    if let Err(error) = repeat(5, || async { Ok(rest.request(&route, Some(&body)).await?) }).await {
        tracing::warn!("cannot register Discord's slash commands; typed ones still work: {error}");
    }
}

struct Dispatcher<'a> {
    rest: &'a Rest,
    inbox: &'a dyn Inbox,
    directory: Directory,
}

impl Dispatcher<'_> {
    async fn message(&mut self, message: &Message) {
        let Some(sender) = inbound::speaker(message, &self.directory) else { return };
        let Some(place) = self.place(message.guild_id, message.channel_id, &sender).await else {
            return;
        };
        match inbound::message(message, place, sender, &self.directory) {
            Heard::Message(message) => until_stored(|| self.inbox.message(message.clone())).await,
            Heard::Command(command) => {
                until_stored(|| self.inbox.command(command.clone())).await;
            }
        }
    }

    async fn interaction(&mut self, interaction: &Interaction) -> Option<Outcome> {
        let sender = inbound::actor(interaction)?;
        let place = self.place(interaction.guild_id, interaction.channel_id, &sender).await?;
        Some(match &interaction.data {
            InteractionData::Press { custom_id } => {
                let press = Press { data: custom_id.clone(), place, sender };
                Outcome::Line(until_stored(|| self.inbox.press(press.clone())).await)
            }
            InteractionData::Command { name, options } => {
                let argument = options.first().and_then(|option| option.value.as_str());
                let argument = Untrusted::new(argument.unwrap_or_default().trim());
                let name = CommandName::parse(name)?;
                let command = Command {
                    name,
                    argument,
                    place,
                    sender,
                    message: None,
                    sent_at: jiff::Timestamp::now(),
                };
                Outcome::Answer(until_stored(|| self.inbox.command(command.clone())).await)
            }
        })
    }

    /// A place that cannot be looked up is not guessed: it could be a private thread, or one
    /// whose channel has stricter rules.
    async fn place(&mut self, guild: Option<Id>, channel: Id, sender: &Sender) -> Option<Place> {
        let Some(guild) = guild else { return Some(inbound::dm(channel, sender)) };
        // At worst the thread is missing, and then its parent.
        for _ in 0..2 {
            let missing = match self.directory.place(guild, channel) {
                Ok(place) => return Some(place),
                Err(missing) => missing,
            };
            let (rest, route) = (self.rest, Route::channel("channel", Method::GET, missing.0, ""));
            match repeat(3, || async { Ok(rest.fetch(&route, None).await?) }).await {
                Ok(found) => self.directory.learn(Event::Channel(found)),
                Err(error) => {
                    tracing::warn!("ignored an event in discord:{}: {error}", channel.0);
                    return None;
                }
            }
        }
        self.directory.place(guild, channel).ok()
    }
}
