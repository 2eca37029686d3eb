//! Takes the gateway's events, and what it missed, to the inbox in order.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::bot::Discord;
use super::directory::Directory;
use super::gaps::{Gap, Gaps};
use super::handover::{ChannelEvent, Handover};
use super::interaction::Action;
use super::queue::Queued;
use super::wire::{Event, Id, Interaction, InteractionData, Message};
use super::{history, inbound, menu, places};
use crate::chat::{
    ChatId, Command, CommandName, Inbox, Join, MessageId, Name, Network, Place, Press, SendError,
    Sender, Untrusted,
};
use crate::platform::retry::{beside_if_slow, until_stored};
use crate::platform::typed::Heard;

/// A checkpoint that lags costs only a second reading, so it is not written for every message.
const CHECKPOINT_STEP: SignedDuration = SignedDuration::from_secs(5);
const RECENT_DMS: u32 = 20;
/// How long history is left alone after Discord failed to give it.
const AFTER_FAILURE: Duration = Duration::from_secs(10);

/// Takes `events` to the inbox until the queue closes, and reads missed history in between.
pub async fn run(discord: &Discord, mut events: mpsc::Receiver<Queued>, inbox: &Arc<dyn Inbox>) {
    let checkpoint = until_stored(|| async { inbox.checkpoint(Network::DISCORD) }).await;
    let mut dispatcher = Dispatcher {
        discord,
        inbox,
        directory: &discord.directory,
        gaps: Gaps::new(checkpoint, Timestamp::now()),
        handover: Handover::new(inbox.as_ref(), Arc::clone(&discord.rest)),
        checkpoint,
        registration: None,
        retry_at: None,
    };
    loop {
        dispatcher.save_checkpoint();
        // History is read while no live event waits.
        if let Some(gap) = events.is_empty().then(|| dispatcher.gaps.next()).flatten() {
            dispatcher.catch_up(gap).await;
            continue;
        }
        let retry_at = dispatcher.retry_at;
        let next = tokio::select! {
            biased;
            Some(looked_up) = dispatcher.handover.looked_up() => {
                dispatcher.handover.release(looked_up, dispatcher.directory).await;
                continue;
            }
            next = events.recv() => next,
            () = sleep_until(retry_at.unwrap_or_else(Instant::now)), if retry_at.is_some() => {
                dispatcher.retry_at = None;
                dispatcher.gaps.resume();
                continue;
            }
        };
        match next {
            Some(Queued::Interaction(interaction, responder)) => {
                if let Some(action) = dispatcher.interaction(&interaction).await {
                    let inbox = Arc::clone(inbox);
                    beside_if_slow(
                        async move { responder.finish(action.carry_out(&*inbox).await) },
                    )
                    .await;
                }
            }
            Some(Queued::Event(event)) => dispatcher.event(event).await,
            None => return,
        }
    }
}

struct Dispatcher<'a> {
    discord: &'a Discord,
    inbox: &'a Arc<dyn Inbox>,
    directory: &'a Mutex<Directory>,
    gaps: Gaps,
    handover: Handover<'a>,
    /// As it is stored.
    checkpoint: Option<Timestamp>,
    registration: Option<AbortOnDropHandle<()>>,
    /// When the postponed gaps are tried again.
    retry_at: Option<Instant>,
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
                if !self.gaps.holds_back(Gap::around(
                    message.guild_id,
                    message.channel_id,
                    message.id,
                )) {
                    self.message(message).await;
                }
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
                self.handover.starters.forget_all();
                let served = guilds
                    .iter()
                    .map(|it| it.id)
                    .filter(|id| self.inbox.is_listed(Network::DISCORD, id.0.into()));
                self.gaps.session_began(shard.unwrap_or([0, 1]), served);
                if shard.is_none_or(|[shard, _]| shard == 0) {
                    let dms = until_stored(|| async {
                        self.inbox.recent_dms(Network::DISCORD, RECENT_DMS)
                    })
                    .await;
                    self.gaps
                        .await_dms(dms.into_iter().map(|dm| Id(dm.id.number())), Timestamp::now());
                }
                self.registration.get_or_insert_with(|| {
                    let work = menu::register(
                        Arc::clone(&self.discord.rest),
                        application.id,
                        self.discord.language,
                    );
                    AbortOnDropHandle::new(tokio::spawn(work))
                });
            }
            Event::GuildCreate(guild) => self.gaps.guild_arrived(guild, Timestamp::now()),
            Event::GuildDelete { id, unavailable: true }
                if self.inbox.is_listed(Network::DISCORD, id.0.into()) =>
            {
                self.gaps.await_guild(*id)
            }
            Event::GuildDelete { id, unavailable: false } => self.gaps.forget_guild(*id),
            _ => {}
        }
        self.directory.lock().learn(event);
    }

    async fn catch_up(&mut self, gap: Gap) {
        match self.read(gap).await {
            Ok(missed) => {
                for message in missed {
                    self.message(&message).await;
                }
            }
            Err(error) => self.postpone(gap, &error),
        }
        // A DM's gap ends at the present, which the other channels may not have reached.
        if gap.guild.is_some() {
            self.gaps.handed_over(gap.guild, gap.before);
        }
    }

    /// The place comes first, or a look-up that fails would be waited for at every message.
    async fn read(&mut self, gap: Gap) -> Result<Vec<Message>, SendError> {
        if let Some(guild) = gap.guild {
            self.guild_place(guild, gap.channel).await?;
        }
        history::read(&self.discord.rest, gap).await
    }

    fn postpone(&mut self, gap: Gap, error: &SendError) {
        let channel = gap.channel.0;
        if !matches!(error, SendError::Rejected(_)) && self.gaps.postpone(gap) {
            tracing::warn!("cannot read discord:{channel}, and will try again: {error}");
            self.retry_at.get_or_insert(Instant::now() + AFTER_FAILURE);
        } else {
            tracing::warn!("cannot catch up on discord:{channel}: {error}");
        }
    }

    fn save_checkpoint(&mut self) {
        let Some(reached) = self.gaps.checkpoint() else { return };
        let reached = self.handover.owed_since().map_or(reached, |owed| owed.min(reached));
        if self.checkpoint.is_none_or(|stored| reached.duration_since(stored) >= CHECKPOINT_STEP) {
            match self.inbox.set_checkpoint(Network::DISCORD, reached) {
                Ok(()) => self.checkpoint = Some(reached),
                Err(error) => tracing::warn!("cannot store how far Discord has been read: {error}"),
            }
        }
    }

    async fn message(&mut self, message: &Message) {
        let channel = message.channel_id;
        let served =
            message.guild_id.filter(|guild| self.inbox.is_listed(Network::DISCORD, guild.0.into()));
        if let Some(opening) = served.and(inbound::opening(message)) {
            self.handover
                .starters
                .set(channel, inbound::starter(opening, served, &self.directory.lock()));
        }
        if let Some((guild, newcomer)) = served.zip(inbound::newcomer(message)) {
            return self.join(guild, message, newcomer).await;
        }
        let (place, sender) = match self.origin(message).await {
            Some(Ok(origin)) => origin,
            Some(Err(error)) => {
                return self.postpone(
                    Gap::around(message.guild_id, message.channel_id, message.id),
                    &error,
                );
            }
            None => return,
        };
        let heard = inbound::message(message, place, sender, &self.directory.lock());
        let home = self.directory.lock().home_of_starter(channel);
        match heard {
            Some(Heard::Message(mut incoming)) => {
                incoming.in_own_thread |= self.discord.sending.opened(channel);
                if let Some((guild, home)) = served.zip(home) {
                    self.handover.need_starter(guild, home, channel);
                }
                self.handover.wait_out(channel, ChannelEvent::Message(incoming)).await;
            }
            Some(Heard::Command(command)) => {
                self.handover.wait_out(channel, ChannelEvent::Command(command)).await;
            }
            None => {}
        }
    }

    async fn edit(&mut self, message: &Message) {
        let edited = || inbound::starter(message, message.guild_id, &self.directory.lock());
        self.handover.starters.revise(message.id, edited);
        let Some(Ok((place, sender))) = self.origin(message).await else { return };
        let edit = inbound::edit(message, place, sender, &self.directory.lock());
        self.handover.wait_out(message.channel_id, ChannelEvent::Edit(edit)).await;
    }

    async fn join(&mut self, guild: Id, notice: &Message, newcomer: Sender) {
        match self.guild_place(guild, notice.channel_id).await {
            Ok(place) => {
                let join = Join { place, newcomer, at: inbound::sent_at(notice.id) };
                until_stored(|| self.inbox.joined(join.clone())).await;
            }
            Err(error) => {
                self.postpone(Gap::around(Some(guild), notice.channel_id, notice.id), &error)
            }
        }
    }

    async fn deletion(&mut self, guild: Option<Id>, channel: Id, ids: &[Id]) {
        ids.iter().for_each(|&id| self.handover.starters.revise(id, || None));
        let at = match guild {
            Some(guild) => self.guild_place(guild, channel).await.ok().map(|place| place.address),
            None => Some(ChatId { network: Network::DISCORD, id: channel.0.into() }.into()),
        };
        let Some(at) = at else { return };
        let ids: Vec<_> = ids.iter().map(|id| MessageId(id.0.into())).collect();
        self.handover.wait_out(channel, ChannelEvent::Deletion(at, ids)).await;
    }

    /// `None` for a message that nobody spoke.
    async fn origin(&mut self, message: &Message) -> Option<Result<(Place, Sender), SendError>> {
        let sender = inbound::speaker(message, &self.directory.lock())?;
        let place = self.place(message.guild_id, message.channel_id, &sender).await;
        Some(place.map(|place| (place, sender)))
    }

    async fn interaction(&mut self, interaction: &Interaction) -> Option<Action> {
        let sender = inbound::actor(interaction)?;
        let mut place =
            self.place(interaction.guild_id, interaction.channel_id, &sender).await.ok()?;
        // A command also comes from a channel that is hidden from the bot, and so has no title yet.
        if place.title.as_str().is_empty() && place.address.thread.is_none() {
            let name = interaction.channel.as_ref().and_then(|it| it.name.as_deref());
            place.title = Name::new(name.unwrap_or_default());
        }
        let (name, argument, quote) = match &interaction.data {
            InteractionData::Press { custom_id } => {
                return Some(Action::Press(Press { data: custom_id.clone(), place, sender }));
            }
            InteractionData::Report { target_id, resolved } => {
                let quote = inbound::quote(
                    resolved.messages.get(target_id)?,
                    interaction.guild_id,
                    &self.directory.lock(),
                );
                (CommandName::Report, Untrusted::default(), Some(quote))
            }
            InteractionData::Command { name, options } => {
                let name = CommandName::parse(name)?;
                (name, inbound::argument(name, options), None)
            }
        };
        let sent_at = inbound::sent_at(interaction.id);
        Some(Action::Command(Command {
            name,
            argument,
            place,
            sender,
            message: None,
            quote,
            sent_at,
        }))
    }

    async fn place(
        &mut self,
        guild: Option<Id>,
        channel: Id,
        sender: &Sender,
    ) -> Result<Place, SendError> {
        match guild {
            Some(guild) => self.guild_place(guild, channel).await,
            None => Ok(inbound::dm(channel, sender)),
        }
    }

    async fn guild_place(&mut self, guild: Id, channel: Id) -> Result<Place, SendError> {
        places::locate(&self.discord.rest, self.directory, guild, channel).await
    }
}
