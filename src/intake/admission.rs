//! Decides what a message asks of the agent, and queues its turn.

use std::sync::{Arc, LazyLock};

use super::access::AccessCheck;
use super::bot_streaks::BotStreaks;
use super::quotes::{Cited, cite};
use crate::chat::{Incoming, SenderKind};
use crate::config::{Config, PlaceSettings};
use crate::context::{Attention, Author, Enclosure, Entry, Quoted, Said};
use crate::domain::{Lane, NewPost, Request, Work};
use crate::i18n::Phrase;
use crate::policy::{Member, Voice};
use crate::services::{Bucket, Services, Topic};
use crate::sessions::is_stale;
use crate::store::{Db, Result, Store};

/// Admits messages, within the limits on rates and queues.
pub struct Admission {
    pub store: Arc<Store>,
    pub access: AccessCheck,
    pub bot_streaks: BotStreaks,
}

impl Admission {
    /// Stores `message` as a turn, unless it is to be ignored.
    pub async fn admit(&self, services: &Services, mut message: Incoming) -> Result<()> {
        let config = &services.config;
        let settings = config.at(message.place.address);
        let Some((requester, attention)) = self.hear(config, &message).await else { return Ok(()) };
        let cited = cite(&self.store, &self.access.directory, config, &mut message).await?;
        let at = message.place.address;
        let id = message.id;
        let sent_at = message.sent_at;
        let costs_a_turn = attention != Attention::Overheard && !is_stale(settings, sent_at);
        let wants_thread =
            attention == Attention::Addressed && config.opens_threads(&message.place);
        let quote = cited.clone().map(Quoted::from);
        let quoted_attachments = cited.iter().flat_map(Cited::attachments).cloned().collect();
        let request = Request {
            urgent: attention == Attention::Addressed && settings.is_staff(&requester),
            wants_thread,
            quoted_attachments,
            ..request(message, requester, attention, quote)
        };
        let person = request.requester.id();
        // Spent once, however often the disk refuses the message.
        let within_rate =
            LazyLock::new(|| services.throttle.admits(person, Bucket::of_message(sent_at)));
        let store = |db: &Db<'_>| {
            if !db.seen().mark_seen(at, id)? {
                return Ok(());
            }
            let reply = NewPost::notice(at, Some(id));
            if costs_a_turn && !*within_rate {
                return self.access.notices.post_once(
                    db,
                    config,
                    Topic::TooFast(person),
                    Phrase::TooFast,
                    reply,
                );
            }
            if costs_a_turn && !self.has_room(db, config, &request, reply)? {
                return Ok(());
            }
            let author = Author::from(&request.requester.sender);
            let mut request = request.clone();
            let transcript = db.transcripts().ensure(&request.place, &author, settings.persona)?;
            if let Some(cited) = &cited {
                let into = Some(transcript).filter(|_| !wants_thread);
                request.voices.extend(cited.voices(db, &request.place, into)?);
                if let Some(starter) = cited.thread_starter() {
                    db.seen().mark_seen(at, starter)?;
                }
            }
            db.turns().enqueue(Lane::of_session(at), transcript, &request)
        };
        self.store.write_retrying(store).await
    }

    /// Who is speaking and what they ask of the agent, unless the message is to be ignored.
    async fn hear(&self, config: &Config, message: &Incoming) -> Option<(Member, Attention)> {
        let place = &message.place;
        let settings = config.at(place.address);
        if !settings.hears(&message.sender) || !self.access.is_listed(config, place) {
            return None;
        }
        let is_bot = message.sender.kind == SenderKind::Bot;
        if message.sender.kind == SenderKind::Person {
            self.bot_streaks.end(place.address);
        }
        let attention = attention(settings, message)?;
        let speaker = self.access.speaker(config, message).await;
        let may_ask = attention != Attention::Overheard
            && self.access.may_speak(config, place, &speaker)
            && (!is_bot || self.bot_streaks.allows_another(place.address));
        match may_ask {
            _ if settings.blocks(&speaker) => None,
            true => Some((speaker, attention)),
            false => settings.listens(place).then_some((speaker, Attention::Overheard)),
        }
    }

    /// Whether the queue takes another turn. A full one makes room at the cost of whoever filled it,
    /// and for staff at anyone's cost.
    fn has_room(
        &self,
        db: &Db<'_>,
        config: &Config,
        request: &Request,
        reply: NewPost,
    ) -> Result<bool> {
        let lane = Lane::of_session(reply.to);
        if !config.at(reply.to).limits.queued_turns.is_reached_by(db.turns().waiting(&lane)?) {
            return Ok(true);
        }
        let evicted = match db.turns().greediest(&lane, request.requester.id())? {
            None if request.urgent => db.turns().newest_ordinary(&lane)?,
            greediest => greediest,
        };
        let skipped = evicted.as_ref().map_or(reply.reply_to, |turn| turn.request.message);
        let reply = NewPost::notice(reply.to, skipped);
        self.access.notices.post_once(
            db,
            config,
            Topic::QueueFull(reply.to),
            Phrase::QueueFull,
            reply,
        )?;
        evicted.map_or(Ok(false), |turn| db.turns().end(turn.id).map(|()| true))
    }
}

/// What `message` asks of the agent, unless it is not heard at all.
pub(super) fn attention(settings: PlaceSettings<'_>, message: &Incoming) -> Option<Attention> {
    if message.addressed || (message.in_own_thread && message.sender.kind == SenderKind::Person) {
        Some(Attention::Addressed)
    } else if settings.answers_everything() {
        Some(Attention::Optional)
    } else {
        settings.listens(&message.place).then_some(Attention::Overheard)
    }
}

fn request(
    message: Incoming,
    requester: Member,
    attention: Attention,
    quote: Option<Quoted>,
) -> Request {
    let Incoming { id, place, text, sent_at, forwarded, attachments, .. } = message;
    let enclosures = attachments.iter().map(Enclosure::unopened).collect();
    let author = Author::from(&requester.sender);
    let entry = Entry::Said(Said { author, text, attention, quote, forwarded, enclosures });
    let work =
        if attention == Attention::Overheard { Work::Record(entry) } else { Work::Answer(entry) };
    let mut request = Request::new(requester, place, Some(id), work);
    request.voices.extend(forwarded.then(Voice::outside));
    Request { sent_at: Some(sent_at), attachments, ..request }
}
