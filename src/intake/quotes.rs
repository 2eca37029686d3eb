//! The message that another replies to, and the voices that come in with it.

use crate::chat::{Attachment, Incoming, MessageId, Place, Quote, Untrusted, UserId};
use crate::config::Config;
use crate::context::{Author, Enclosure, Quoted};
use crate::domain::TranscriptId;
use crate::gate::Directory;
use crate::policy::{Member, Voice};
use crate::store::{Db, Result, Store};

/// A quoted message with its author's roles.
#[derive(Clone)]
pub(super) struct Cited {
    quote: Quote,
    /// `None` for the bot itself.
    author: Option<Member>,
    /// For the bot's own message: whose request it answered.
    answers: Option<UserId>,
    opens_thread: bool,
}

/// Takes from `message` what it replies to, or else what its thread was opened on, if that is
/// new here. A blocked person is not heard at second hand either.
pub(super) async fn cite(
    store: &Store,
    directory: &Directory,
    config: &Config,
    message: &mut Incoming,
) -> Result<Option<Cited>> {
    let opens_thread = message.quote.is_none();
    let Some(mut quote) = message.quote.take().or(message.thread_starter.take()) else {
        return Ok(None);
    };
    let at = message.place.address;
    // The bot opens a thread on a message that it then answers there.
    let is_known = || match message.in_own_thread || quote.id == message.id {
        true => Ok(true),
        false => store.read(|db| db.seen().contains(at, quote.id)),
    };
    if opens_thread && is_known()? {
        return Ok(None);
    }
    let author = match quote.author.clone() {
        Some(sender) => Some(directory.member(config, &message.place, sender).await),
        None => {
            // Its own file is only the rest of a long answer.
            quote.attachments.clear();
            None
        }
    };
    let answers = match author {
        Some(_) => None,
        None => store.read(|db| db.seen().requester_behind(at, quote.id))?,
    };
    let is_empty = quote.text.raw().trim().is_empty() && quote.attachments.is_empty();
    let is_blocked = author.as_ref().is_some_and(|author| config.at(at).blocks(author));
    Ok((!is_empty && !is_blocked).then_some(Cited { quote, author, answers, opens_thread }))
}

impl Cited {
    /// Its id, if it is what a thread was opened on.
    pub fn thread_starter(&self) -> Option<MessageId> {
        self.opens_thread.then_some(self.quote.id)
    }

    /// The quoted message's files.
    pub fn attachments(&self) -> &[Attachment] {
        &self.quote.attachments
    }

    /// The voices that come in with it. The bot's own words carry the voices of the transcript that they came from.
    pub fn voices(
        &self,
        db: &Db<'_>,
        place: &Place,
        into: Option<TranscriptId>,
    ) -> Result<Vec<Voice>> {
        let (mut voices, outside) = match &self.author {
            Some(author) => (vec![Voice::from(author)], self.quote.forwarded),
            None => match db.seen().transcript_behind(place.address, self.quote.id)? {
                Some(source) if Some(source) == into => {
                    (Vec::new(), db.seen().is_card(place.address, self.quote.id)?)
                }
                Some(source) => (voices_seen_from(db, source, place)?, true),
                None => (Vec::new(), true),
            },
        };
        voices.extend(outside.then(Voice::outside));
        Ok(voices)
    }
}

/// The voices of `source`. They have no names if it belongs to another audience than `place`, since
/// a card would show those.
fn voices_seen_from(db: &Db<'_>, source: TranscriptId, place: &Place) -> Result<Vec<Voice>> {
    let voices = db.voices().ever_in(source)?;
    let is_ours = db.transcripts().get(source)?.place.audience() == place.audience();
    Ok(if is_ours { voices } else { voices.into_iter().map(Voice::nameless).collect() })
}

impl From<Cited> for Quoted {
    fn from(Cited { quote, answers, opens_thread, .. }: Cited) -> Self {
        let mut quoted = Self {
            id: Some(quote.id),
            author: quote.author.as_ref().map(Author::from),
            text: Untrusted::new(""),
            forwarded: quote.forwarded,
            answers,
            opens_thread,
            enclosures: quote.attachments.iter().map(Enclosure::unopened).collect(),
        };
        quoted.set_text(&quote.text);
        quoted
    }
}
