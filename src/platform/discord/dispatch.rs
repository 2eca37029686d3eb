//! The one queue that takes the gateway's events to the inbox in order.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::directory::Directory;
use super::gaps::{Gap, Gaps};
use super::interaction::{Outcome, Responder};
use super::rest::{Rest, Route};
use super::wire::{Event, Id, Interaction, InteractionData, Message};
use super::{Discord, history, inbound, outbound};
use crate::chat::{
    ChatId, Command, CommandName, Inbox, MessageId, Network, Place, Press, Sender, Untrusted,
};
use crate::platform::retry::{repeat, until_stored};
use crate::platform::typed::Heard;

/// The gateway cannot be paused, so this is all that waits while the database is stuck.
const CAPACITY: usize = 20_000;
/// A checkpoint that lags costs only a second reading, so it is not written for every message.
const CHECKPOINT_STEP: SignedDuration = SignedDuration::from_secs(5);
const RECENT_DMS: u32 = 20;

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

pub async fn run(discord: &Discord, mut events: mpsc::Receiver<Queued>, inbox: &dyn Inbox) {
    let checkpoint = until_stored(|| async { inbox.checkpoint(Network::Discord) }).await;
    let mut dispatcher = Dispatcher {
        discord,
        inbox,
        directory: Directory::default(),
        gaps: Gaps::new(discord.served.clone(), checkpoint, Timestamp::now()),
        checkpoint,
        registration: None,
    };
    loop {
        dispatcher.save_checkpoint();
        // History is read while no live event waits.
        if let Some(gap) = events.is_empty().then(|| dispatcher.gaps.next()).flatten() {
            dispatcher.catch_up(gap).await;
            continue;
        }
        match events.recv().await {
            Some(Queued::Interaction(interaction, responder)) => {
                if let Some(outcome) = dispatcher.interaction(&interaction).await {
                    responder.finish(outcome);
                }
            }
            Some(Queued::Event(event)) => dispatcher.event(event).await,
            None => return,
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
    discord: &'a Discord,
    inbox: &'a dyn Inbox,
    directory: Directory,
    gaps: Gaps,
    /// As it is stored.
    checkpoint: Option<Timestamp>,
    registration: Option<AbortOnDropHandle<()>>,
}

impl Dispatcher<'_> {
    async fn event(&mut self, event: Event) {
        match &event {
            Event::MessageCreate(message) => {
                if let Some(gap) =
                    self.gaps.before(message.guild_id, message.channel_id, message.id)
                {
                    self.catch_up(gap).await;
                }
                self.message(message).await;
                self.gaps.handed_over(message.guild_id, message.id);
            }
            Event::MessageUpdate(message) if inbound::is_edit(message) => self.edit(message).await,
            &Event::MessageDelete { id, channel_id, guild_id } => {
                self.deletion(guild_id, channel_id, &[id]).await;
            }
            Event::MessageDeleteBulk { ids, channel_id, guild_id } => {
                self.deletion(*guild_id, *channel_id, ids).await;
            }
            Event::Ready { user, application, guilds, shard } => {
                tracing::info!("listening on Discord as {}", user.username);
                self.gaps.session_began(shard.unwrap_or([0, 1]), guilds.iter().map(|it| it.id));
                if shard.is_none_or(|[shard, _]| shard == 0) {
                    let dms = until_stored(|| async {
                        self.inbox.recent_dms(Network::Discord, RECENT_DMS)
                    })
                    .await;
                    self.gaps.await_dms(dms.into_iter().map(|dm| Id(dm.id)), Timestamp::now());
                }
                self.registration.get_or_insert_with(|| {
                    let work = register_commands(Arc::clone(&self.discord.rest), application.id);
                    AbortOnDropHandle::new(tokio::spawn(work))
                });
            }
            Event::GuildCreate(guild) => self.gaps.guild_arrived(guild, Timestamp::now()),
            Event::GuildDelete { id, unavailable: true } => self.gaps.await_guild(*id),
            Event::GuildDelete { id, unavailable: false } => self.gaps.forget_guild(*id),
            _ => {}
        }
        self.directory.learn(event);
    }

    async fn catch_up(&mut self, gap: Gap) {
        for message in history::read(&self.discord.rest, gap).await {
            self.message(&message).await;
        }
        // A DM's gap ends at the present, which the other channels may not have reached.
        if gap.guild.is_some() {
            self.gaps.handed_over(gap.guild, gap.before);
        }
    }

    fn save_checkpoint(&mut self) {
        let Some(reached) = self.gaps.checkpoint() else { return };
        if self.checkpoint.is_none_or(|stored| reached.duration_since(stored) >= CHECKPOINT_STEP) {
            match self.inbox.set_checkpoint(Network::Discord, reached) {
                Ok(()) => self.checkpoint = Some(reached),
                Err(error) => tracing::warn!("cannot store how far Discord has been read: {error}"),
            }
        }
    }

    async fn message(&mut self, message: &Message) {
        let Some((place, sender)) = self.origin(message).await else { return };
        match inbound::message(message, place, sender, &self.directory) {
            Some(Heard::Message(mut incoming)) => {
                incoming.in_own_thread |= self.discord.sending.opened(message.channel_id);
                until_stored(|| self.inbox.message(incoming.clone())).await;
            }
            Some(Heard::Command(command)) => {
                until_stored(|| self.inbox.command(command.clone())).await;
            }
            None => {}
        }
    }

    async fn edit(&mut self, message: &Message) {
        let Some((place, sender)) = self.origin(message).await else { return };
        let edit = inbound::edit(message, place, sender, &self.directory);
        until_stored(|| self.inbox.edited(edit.clone())).await;
    }

    async fn deletion(&mut self, guild: Option<Id>, channel: Id, ids: &[Id]) {
        let at = match guild {
            Some(guild) => self.guild_place(guild, channel).await.map(|place| place.address),
            None => Some(ChatId { network: Network::Discord, id: channel.0 }.into()),
        };
        let Some(at) = at else { return };
        let ids: Vec<_> = ids.iter().map(|id| MessageId(id.0)).collect();
        until_stored(|| self.inbox.deleted(at, &ids)).await;
    }

    async fn origin(&mut self, message: &Message) -> Option<(Place, Sender)> {
        let sender = inbound::speaker(message, &self.directory)?;
        Some((self.place(message.guild_id, message.channel_id, &sender).await?, sender))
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
                let sent_at = inbound::sent_at(interaction.id);
                let command = Command { name, argument, place, sender, message: None, sent_at };
                Outcome::Answer(until_stored(|| self.inbox.command(command.clone())).await)
            }
        })
    }

    async fn place(&mut self, guild: Option<Id>, channel: Id, sender: &Sender) -> Option<Place> {
        match guild {
            Some(guild) => self.guild_place(guild, channel).await,
            None => Some(inbound::dm(channel, sender)),
        }
    }

    /// A place that cannot be looked up is not guessed: it could be a private thread, or one
    /// whose channel has stricter rules.
    async fn guild_place(&mut self, guild: Id, channel: Id) -> Option<Place> {
        // At worst the thread is missing, and then its parent.
        for _ in 0..2 {
            let missing = match self.directory.place(guild, channel) {
                Ok(place) => return Some(place),
                Err(missing) => missing,
            };
            let (rest, route) =
                (&self.discord.rest, Route::channel("channel", Method::GET, missing.0, ""));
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
