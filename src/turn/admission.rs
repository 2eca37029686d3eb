//! Decides which events are heard, and stores those that are.

use async_trait::async_trait;

use super::throttle::{Bucket, Topic};
use super::{Gateway, Setup};
use crate::chat::text::shorten;
use crate::chat::{
    Answer, Body, Command, Inbox, Incoming, NotStored, Phrase, Place, Press, Quote, Untrusted,
};
use crate::config::{AnswerMode, Config};
use crate::context::{Attention, Author, Entry, Quoted, Said};
use crate::gate::parse_button;
use crate::policy::{Member, Voice};
use crate::store::{Db, Lane, NewPost, Request, Result, StoreError, TranscriptId, Work};

const QUOTE_CHARS: usize = 1000;

#[async_trait]
impl Inbox for Gateway {
    async fn message(&self, message: Incoming) -> Result<(), NotStored> {
        Ok(self.admit(&self.setup(), message).await?)
    }

    async fn command(&self, command: Command) -> Result<Answer, NotStored> {
        Ok(self.obey(&self.setup(), command).await?)
    }

    async fn press(&self, press: Press) -> Result<String, NotStored> {
        let setup = self.setup();
        let config = &setup.config;
        if !setup.throttle.admits(press.sender.id, Bucket::Presses) {
            return Ok(config.language.say(Phrase::TooFast).to_owned());
        }
        let presser = self.directory.member(config, &press.place, press.sender).await;
        let phrase = match parse_button(&press.data) {
            None => Phrase::PressStale,
            Some(_) if config.blocks(&presser) => Phrase::PressNotYours,
            Some((choice, id)) => {
                self.gate.press(config, id, choice, &presser, &press.place).await?.phrase()
            }
        };
        Ok(config.language.say(phrase).to_owned())
    }
}

impl From<StoreError> for NotStored {
    fn from(error: StoreError) -> Self {
        Self(error.to_string())
    }
}

/// A quoted message, with the person behind it unless that is the bot.
struct Cited {
    quote: Quote,
    author: Option<Member>,
}

impl Gateway {
    async fn admit(&self, setup: &Setup, mut message: Incoming) -> Result<()> {
        let config = &setup.config;
        if !config.hears(&message.sender) || !self.is_listed(config, &message.place) {
            return Ok(());
        }
        let Some(attention) = attention(config, &message) else { return Ok(()) };
        let place = &message.place;
        let requester = self.directory.member(config, place, message.sender.clone()).await;
        let attention = match attention {
            _ if config.blocks(&requester) => return Ok(()),
            _ if self.may_speak(config, place, &requester) => attention,
            _ if config.listens(place) => Attention::Overheard,
            _ => return Ok(()),
        };
        let cited = self.cite(config, place, message.quote.take()).await;
        self.store.write(|db| {
            if !db.see(place.address, message.id, None)? {
                return Ok(());
            }
            let reply = NewPost::notice(place.address, Some(message.id));
            if attention != Attention::Overheard && !self.has_room(db, setup, &requester, reply)? {
                return Ok(());
            }
            let author = Author::from(&requester.sender);
            let transcript = db.ensure_transcript(place, &author, &config.persona)?;
            let mut voices = vec![Voice::from(&requester)];
            voices.extend(message.forwarded.then(Voice::outside));
            if let Some(cited) = &cited {
                voices.extend(cited.voices(db, place, transcript)?);
            }
            let (text, forwarded, quote) =
                (message.text, message.forwarded, cited.map(Quoted::from));
            let entry = Entry::Said(Said { author, text, attention, quote, forwarded });
            let work = match attention {
                Attention::Overheard => Work::Record(entry),
                Attention::Addressed | Attention::Optional => Work::Answer(entry),
            };
            let request = Request {
                requester,
                place: place.clone(),
                message: Some(message.id),
                voices,
                work,
            };
            db.enqueue(Lane::of_session(place.address), transcript, &request)
        })
    }

    pub(super) fn is_listed(&self, config: &Config, place: &Place) -> bool {
        let (listed, chat) = (config.serves(place), place.address.chat);
        if !listed && self.hush.is_news(Topic::Unlisted(chat)) {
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

    /// Whether the limits let `person` ask for one more turn. If not, they are told, once.
    pub(super) fn within_limits(
        &self,
        db: &Db<'_>,
        setup: &Setup,
        person: &Member,
        reply: NewPost,
    ) -> Result<bool> {
        let admitted = setup.throttle.admits(person.id(), Bucket::Messages);
        if !admitted {
            self.say_once(db, &setup.config, Topic::TooFast(person.id()), Phrase::TooFast, reply)?;
        }
        Ok(admitted)
    }

    /// A full queue makes room at the cost of whoever filled it.
    fn has_room(
        &self,
        db: &Db<'_>,
        setup: &Setup,
        person: &Member,
        reply: NewPost,
    ) -> Result<bool> {
        if !self.within_limits(db, setup, person, reply)? {
            return Ok(false);
        }
        let (config, lane) = (&setup.config, Lane::of_session(reply.to));
        if !config.limits.queued_turns.is_reached_by(db.waiting_turns(&lane)?) {
            return Ok(true);
        }
        let evicted = db.greediest_turn(&lane, person.id())?;
        let skipped = evicted.as_ref().map_or(reply.reply_to, |turn| turn.request.message);
        let reply = NewPost::notice(reply.to, skipped);
        self.say_once(db, config, Topic::QueueFull(reply.to), Phrase::QueueFull, reply)?;
        evicted.map_or(Ok(false), |turn| db.end_turn(turn.id).map(|()| true))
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

    /// A blocked person is not heard at second hand either.
    async fn cite(&self, config: &Config, place: &Place, quote: Option<Quote>) -> Option<Cited> {
        let quote = quote.filter(|quote| !quote.text.raw().trim().is_empty())?;
        let Some(sender) = quote.author.clone() else { return Some(Cited { quote, author: None }) };
        let author = self.directory.member(config, place, sender).await;
        (!config.blocks(&author)).then_some(Cited { quote, author: Some(author) })
    }
}

fn attention(config: &Config, message: &Incoming) -> Option<Attention> {
    if message.addressed {
        Some(Attention::Addressed)
    } else if config.chat(message.place.address, |chat| chat.answer) == Some(AnswerMode::Always) {
        Some(Attention::Optional)
    } else {
        config.listens(&message.place).then_some(Attention::Overheard)
    }
}

impl Cited {
    /// The bot's own words carry the voices of the transcript that they came from.
    fn voices(&self, db: &Db<'_>, place: &Place, into: TranscriptId) -> Result<Vec<Voice>> {
        let (mut voices, outside) = match &self.author {
            Some(author) => (vec![Voice::from(author)], self.quote.forwarded),
            None => match db.source_of(place.address, self.quote.id)? {
                Some(source) if source == into => (Vec::new(), false),
                Some(source) => (db.voices(source)?, true),
                None => (Vec::new(), true),
            },
        };
        voices.extend(outside.then(Voice::outside));
        Ok(voices)
    }
}

impl From<Cited> for Quoted {
    fn from(Cited { quote, .. }: Cited) -> Self {
        Self {
            author: quote.author.as_ref().map(Author::from),
            text: Untrusted::new(shorten(quote.text.raw(), QUOTE_CHARS)),
            forwarded: quote.forwarded,
        }
    }
}
