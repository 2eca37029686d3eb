//! Decides which events are heard, and stores those that are.

use std::sync::LazyLock;

use super::attachments::unopened;
use super::backlog::is_stale;
use super::quotes::Cited;
use super::throttle::{Bucket, Topic};
use super::{Gateway, Setup};
use crate::backoff::Backoff;
use crate::chat::{Body, Incoming, Network, Phrase, Place, SenderKind, UserId};
use crate::config::{AnswerMode, Config};
use crate::context::{Attention, Author, Entry, Quoted, Said};
use crate::policy::{Member, Voice};
use crate::store::{Db, Lane, NewPost, Request, Result, Work};

impl Gateway {
    pub(super) async fn admit(&self, setup: &Setup, mut message: Incoming) -> Result<()> {
        let config = &setup.config;
        if self.take_claim(config, &message)? {
            return Ok(());
        }
        let Some((requester, attention)) = self.hear(config, &message).await else { return Ok(()) };
        let cited = self.cite(config, &mut message).await?;
        let (at, id, sent_at) = (message.place.address, message.id, message.sent_at);
        let costs_a_turn = attention != Attention::Overheard && !is_stale(config, sent_at);
        let wants_thread =
            attention == Attention::Addressed && opens_threads(config, &message.place);
        let quote = cited.clone().map(Quoted::from);
        let quoted_attachments = cited.iter().flat_map(Cited::attachments).cloned().collect();
        let request = Request {
            wants_thread,
            quoted_attachments,
            ..request(message, requester, attention, quote)
        };
        let person = request.requester.id();
        // Spent once, however often the disk refuses the message.
        let within_rate =
            LazyLock::new(|| setup.throttle.admits(person, Bucket::of_message(sent_at)));
        let store = |db: &Db<'_>| {
            if !db.see(at, id, None)? {
                return Ok(());
            }
            let reply = NewPost::notice(at, Some(id));
            if costs_a_turn && !*within_rate {
                return self.say_too_fast(db, config, person, reply);
            }
            if costs_a_turn && !self.has_room(db, config, person, reply)? {
                return Ok(());
            }
            let (mut request, author) = (request.clone(), Author::from(&request.requester.sender));
            let transcript = db.ensure_transcript(&request.place, &author, &config.persona)?;
            if let Some(cited) = &cited {
                let into = Some(transcript).filter(|_| !wants_thread);
                request.voices.extend(cited.voices(db, &request.place, into)?);
                if let Some(starter) = cited.thread_starter() {
                    db.see(at, starter, None)?;
                }
            }
            db.enqueue(Lane::of_session(at), transcript, &request)
        };
        self.store.keep(store).await;
        Ok(())
    }

    /// Who is speaking and what they ask of the agent, unless the message is to be ignored.
    async fn hear(&self, config: &Config, message: &Incoming) -> Option<(Member, Attention)> {
        let place = &message.place;
        if !config.hears(&message.sender) || !self.is_listed(config, place) {
            return None;
        }
        let is_bot = message.sender.kind == SenderKind::Bot;
        if message.sender.kind == SenderKind::Person {
            self.bot_streaks.end(place.address);
        }
        let attention = attention(config, message)?;
        let speaker = self.speaker(config, message).await;
        let may_ask = attention != Attention::Overheard
            && self.may_speak(config, place, &speaker)
            && (!is_bot || self.bot_streaks.allows_another(place.address));
        match may_ask {
            _ if config.blocks(&speaker) => None,
            true => Some((speaker, attention)),
            false => config.listens(place).then_some((speaker, Attention::Overheard)),
        }
    }

    /// A look-up that fails is made once more where it decides whether they are heard at all.
    /// All intake waits for that, so it is not done while look-ups keep failing.
    async fn speaker(&self, config: &Config, Incoming { place, sender, .. }: &Incoming) -> Member {
        let speaker = self.directory.member(config, place, sender.clone()).await;
        let is_heard_anyway =
            speaker.roles.has_any(config.speakers(place)) && config.access.blocked.is_empty();
        if is_heard_anyway
            || !speaker.roles.is_unverified()
            || !self.hush.is_news(Topic::NoRoles(place.address.chat))
        {
            return speaker;
        }
        Backoff::default().wait().await;
        self.directory.refresh(config, place, &speaker).await
    }

    pub(super) fn is_listed(&self, config: &Config, place: &Place) -> bool {
        let (listed, chat) = (config.serves(place), place.address.chat);
        if !listed && !config.is_off(place.address) && self.hush.is_news(Topic::Unlisted(chat)) {
            let (id, key) = match place.guild {
                Some(guild) => (guild, "discord.guilds"),
                None => (chat.id, "telegram.chats"),
            };
            let title = place.title.as_str();
            tracing::warn!(%chat, title, "ignoring a chat that is not listed; to serve it, add {id} to `{key}`");
        }
        listed
    }

    pub(super) fn may_speak(&self, config: &Config, place: &Place, person: &Member) -> bool {
        let may = person.roles.has_any(config.speakers(place));
        if !may && self.hush.is_news(Topic::Stranger(person.id())) {
            let key = if place.is_dm() { "access.dm" } else { "access.group" };
            tracing::info!(user = %person.id(), "ignoring someone who holds no role in `{key}`");
        }
        may
    }

    /// A full queue makes room at the cost of whoever filled it.
    fn has_room(
        &self,
        db: &Db<'_>,
        config: &Config,
        person: UserId,
        reply: NewPost,
    ) -> Result<bool> {
        let lane = Lane::of_session(reply.to);
        if !config.limits.queued_turns.is_reached_by(db.waiting_turns(&lane)?) {
            return Ok(true);
        }
        let evicted = db.greediest_turn(&lane, person)?;
        let skipped = evicted.as_ref().map_or(reply.reply_to, |turn| turn.request.message);
        let reply = NewPost::notice(reply.to, skipped);
        self.say_once(db, config, Topic::QueueFull(reply.to), Phrase::QueueFull, reply)?;
        evicted.map_or(Ok(false), |turn| db.end_turn(turn.id).map(|()| true))
    }

    pub(super) fn say_too_fast(
        &self,
        db: &Db<'_>,
        config: &Config,
        person: UserId,
        reply: NewPost,
    ) -> Result<()> {
        self.say_once(db, config, Topic::TooFast(person), Phrase::TooFast, reply)
    }

    pub(super) fn say_once(
        &self,
        db: &Db<'_>,
        config: &Config,
        topic: Topic,
        phrase: Phrase,
        head: NewPost,
    ) -> Result<()> {
        if !self.hush.is_news(topic) {
            return Ok(());
        }
        db.post(head, &Body::text(config.language.say(phrase)))
    }
}

fn attention(config: &Config, message: &Incoming) -> Option<Attention> {
    if message.addressed || (message.in_own_thread && message.sender.kind == SenderKind::Person) {
        Some(Attention::Addressed)
    } else if config.chat(message.place.address, |chat| chat.answer) == Some(AnswerMode::Always) {
        Some(Attention::Optional)
    } else {
        config.listens(&message.place).then_some(Attention::Overheard)
    }
}

fn opens_threads(config: &Config, place: &Place) -> bool {
    let in_channel =
        place.address.chat.network == Network::Discord && place.address.thread.is_none();
    in_channel && !place.is_dm() && config.discord.as_ref().is_some_and(|it| it.auto_thread)
}

fn request(
    message: Incoming,
    requester: Member,
    attention: Attention,
    quote: Option<Quoted>,
) -> Request {
    let Incoming { id, place, text, sent_at, forwarded, attachments, .. } = message;
    let enclosures = unopened(&attachments);
    let author = Author::from(&requester.sender);
    let entry = Entry::Said(Said { author, text, attention, quote, forwarded, enclosures });
    let work =
        if attention == Attention::Overheard { Work::Record(entry) } else { Work::Answer(entry) };
    let mut request = Request::new(requester, place, Some(id), work);
    request.voices.extend(forwarded.then(Voice::outside));
    Request { sent_at: Some(sent_at), attachments, ..request }
}
