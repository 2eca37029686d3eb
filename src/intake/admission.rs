//! Decides what a message asks of the agent, and queues its turn.

use std::sync::{Arc, LazyLock};

use jiff::Timestamp;

use super::access::AccessCheck;
use super::bot_streaks::BotStreaks;
use super::overhearing;
use super::quotes::{Cited, cite};
use super::settling::Settling;
use crate::chat::{Incoming, MessageId, SenderKind, UserId};
use crate::config::{Config, PlaceSettings};
use crate::context::{Attention, Author, Enclosure, Entry, Quoted, Said, Stamp};
use crate::domain::{Fate, FateNote, Lane, NewPost, Request, Work};
use crate::i18n::Phrase;
use crate::policy::{Member, Voice};
use crate::services::{Bucket, FollowUps, Services, Topic};
use crate::sessions::is_stale;
use crate::store::{Db, Result, Store};
use crate::time::from_now;

/// Admits messages, within the limits on rates and queues.
pub struct Admission {
    pub store: Arc<Store>,
    pub access: AccessCheck,
    pub bot_streaks: BotStreaks,
    pub follow_ups: Arc<FollowUps>,
}

impl Admission {
    /// Stores `message` as a turn, unless it is to be ignored.
    pub async fn admit(&self, services: &Services, mut message: Incoming) -> Result<()> {
        let config = &services.config;
        let settings = config.at(message.place.address);
        let note = |fate| self.store.note_fate(FateNote::of(&message, fate));
        if !settings.hears(&message.sender) {
            note(Fate::FromBot);
            return Ok(());
        }
        if !self.access.is_listed(config, &message.place) {
            note(Fate::NotListed);
            return Ok(());
        }
        if message.sender.kind == SenderKind::Person {
            self.bot_streaks.end(message.place.address);
        }
        let Some(wanted) = self.attention(settings, &message)? else {
            note(Fate::NotAddressed);
            return overhearing::keep(&self.store, &self.access.directory, config, &message).await;
        };
        let Some((requester, attention)) = self.hear(config, &message, wanted).await? else {
            return Ok(());
        };
        let settling = self
            .store
            .read(|db| Settling::of(db, settings, &message))?
            .filter(|_| attention != Attention::Overheard);
        let replies_to = message.replies_to();
        let cited = cite(&self.store, &self.access.directory, config, &mut message).await?;
        let at = message.place.address;
        let id = message.id;
        let sent_at = message.sent_at;
        let costs_a_turn =
            attention != Attention::Overheard && settling.is_none() && !is_stale(settings, sent_at);
        let wants_thread =
            attention == Attention::Addressed && config.opens_threads(&message.place);
        let quote = cited.clone().map(Quoted::from);
        let quoted_attachments = cited.iter().flat_map(Cited::attachments).cloned().collect();
        let request = Request {
            urgent: attention == Attention::Addressed && settings.is_staff(&requester),
            wants_thread,
            quoted_attachments,
            ..request(settings, message, requester, attention, (quote, replies_to))
        };
        let person = request.requester.id();
        // Spent once, however often the disk refuses the message.
        let within_rate = LazyLock::new(|| {
            services.throttle.admits_under(settings.limits, person, Bucket::of_message(sent_at))
        });
        let store = |db: &Db<'_>| {
            let is_new = match attention {
                Attention::Overheard => db.seen().mark_overheard(at, id)?,
                Attention::Addressed | Attention::Optional => db.seen().mark_seen(at, id)?,
            };
            if !is_new {
                return Ok(());
            }
            if let Some(settling) = &settling {
                db.fates().note_for(&request, Fate::Merged, None);
                return settling.add(db, settings, request.clone());
            }
            let reply = NewPost::notice(at, Some(id));
            if costs_a_turn && !*within_rate {
                db.fates().note_for(&request, Fate::RateLimited, None);
                return self.access.notices.post_once(
                    db,
                    config,
                    Topic::TooFast(person),
                    Phrase::TooFast,
                    reply,
                );
            }
            if costs_a_turn && !self.has_room(db, config, &request, reply)? {
                db.fates().note_for(&request, Fate::QueueFull, None);
                return Ok(());
            }
            db.fates().note_for(&request, Fate::Waiting, None);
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
            let settles = costs_a_turn && !settings.settle().is_zero();
            let due = if settles { from_now(settings.settle()) } else { Timestamp::UNIX_EPOCH };
            db.turns().enqueue_for(due, Lane::of_session(at), transcript, &request)
        };
        self.store.write_retrying(store).await
    }

    /// What `message` asks of the agent, unless it is not heard at all.
    pub(super) fn attention(
        &self,
        settings: PlaceSettings<'_>,
        message: &Incoming,
    ) -> Result<Option<Attention>> {
        let is_person = message.sender.kind == SenderKind::Person;
        let follows_up = || {
            !turns_to_others(message)
                && self.follow_ups.is_open(message.place.address, message.sender.id)
        };
        Ok(if message.addressed || (is_person && (message.in_own_thread || follows_up())) {
            Some(Attention::Addressed)
        } else if let Some(settling) = self.store.read(|db| Settling::of(db, settings, message))? {
            Some(settling.attention())
        } else if settings.answers_everything() {
            Some(Attention::Optional)
        } else {
            settings.listens(&message.place).then_some(Attention::Overheard)
        })
    }

    /// Who is speaking, and whether they get the attention that they want. `None` if the message is
    /// to be ignored.
    async fn hear(
        &self,
        config: &Config,
        message: &Incoming,
        wanted: Attention,
    ) -> Result<Option<(Member, Attention)>> {
        let place = &message.place;
        let settings = config.at(place.address);
        let speaker = self.access.speaker(config, message).await;
        let is_bot = message.sender.kind == SenderKind::Bot;
        let fate = if settings.blocks(&speaker) {
            Fate::Blocked
        } else if wanted == Attention::Overheard {
            Fate::NotAddressed
        } else if !self.access.may_speak(config, place, &speaker) {
            Fate::NoRole
        } else if is_bot && !self.bot_streaks.allows_another(place.address) {
            Fate::FromBot
        } else {
            return Ok(Some((speaker, wanted)));
        };
        self.store.note_fate(FateNote::of(message, fate));
        if fate == Fate::Blocked {
            return Ok(None);
        }
        if place.is_dm() {
            self.store.write(|db| self.access.refuse_dm(db, config, place, &speaker.sender))?;
        }
        Ok(settings.listens(place).then_some((speaker, Attention::Overheard)))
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
        evicted.map_or(Ok(false), |turn| db.turns().end_as(&turn, Fate::QueueFull).map(|()| true))
    }
}

/// Whether `message` replies to another person, or begins by mentioning someone.
fn turns_to_others(message: &Incoming) -> bool {
    let text = message.text.raw();
    let mut quoted = message.quote.iter().filter_map(|quote| quote.author.as_ref());
    text.starts_with('@')
        || text.starts_with("<@")
        || quoted.any(|author| author.id != message.sender.id)
}

fn request(
    settings: PlaceSettings<'_>,
    message: Incoming,
    requester: Member,
    attention: Attention,
    (quote, replies_to): (Option<Quoted>, Option<(MessageId, UserId)>),
) -> Request {
    let Incoming { id, place, text, sent_at, forwarded, attachments, mentioned, .. } = message;
    let is_borrowed = forwarded || !mentioned.is_empty();
    let stamp = Some(Stamp { replies_to, ..settings.stamp(&requester, Some(id), sent_at) });
    let enclosures = attachments.iter().map(Enclosure::unopened).collect();
    let author = Author::from(&requester.sender);
    let entry = Entry::Said(Said {
        author,
        text,
        attention,
        quote,
        forwarded,
        enclosures,
        stamp,
        mentioned,
    });
    let work =
        if attention == Attention::Overheard { Work::Record(entry) } else { Work::Answer(entry) };
    let mut request = Request::new(requester, place, Some(id), work);
    request.voices.extend(is_borrowed.then(Voice::outside));
    Request { sent_at: Some(sent_at), attachments, ..request }
}
