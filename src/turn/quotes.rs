//! The message that another replies to, and the voices that come in with it.

use super::Gateway;
use crate::chat::text::shorten;
use crate::chat::{Place, Quote, Untrusted};
use crate::config::Config;
use crate::context::{Author, QUOTE_CHARS, Quoted};
use crate::policy::{Member, Voice};
use crate::store::{Db, Result, TranscriptId};

#[derive(Clone)]
pub(super) struct Cited {
    quote: Quote,
    /// `None` for the bot itself.
    author: Option<Member>,
}

impl Gateway {
    /// A blocked person is not heard at second hand either.
    pub(super) async fn cite(
        &self,
        config: &Config,
        place: &Place,
        quote: Option<Quote>,
    ) -> Option<Cited> {
        let quote = quote.filter(|quote| !quote.text.raw().trim().is_empty())?;
        let Some(sender) = quote.author.clone() else { return Some(Cited { quote, author: None }) };
        let author = self.directory.member(config, place, sender).await;
        (!config.blocks(&author)).then_some(Cited { quote, author: Some(author) })
    }
}

impl Cited {
    /// The bot's own words carry the voices of the transcript that they came from.
    pub fn voices(
        &self,
        db: &Db<'_>,
        place: &Place,
        into: Option<TranscriptId>,
    ) -> Result<Vec<Voice>> {
        let (mut voices, outside) = match &self.author {
            Some(author) => (vec![Voice::from(author)], self.quote.forwarded),
            None => match db.transcript_behind(place.address, self.quote.id)? {
                Some(source) if Some(source) == into => (Vec::new(), false),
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
            id: Some(quote.id),
            author: quote.author.as_ref().map(Author::from),
            text: Untrusted::new(shorten(quote.text.raw(), QUOTE_CHARS)),
            forwarded: quote.forwarded,
        }
    }
}
