//! Finds past messages, and whose voices they carry.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;

use super::period::{Omission, Period, Spoken};
use crate::chat::{
    History, LookupFailed, MessageId, PastMessage, Place, PlaceKind, Sender, Untrusted, UserId,
};
use crate::config::Config;
use crate::domain::TranscriptId;
use crate::gate::Directory;
use crate::policy::{Member, OUTSIDE, Roles, Voice};
use crate::store::{Result, Store, Stored};
use crate::time::ago;

/// A message that is older is not recent, however quiet the chat has been.
pub const RECENT_FOR: Duration = Duration::from_hours(24);
/// A turn goes on without its recent messages rather than wait longer for them.
const RECENT_PATIENCE: Duration = Duration::from_secs(4);
/// The words of any further speakers count as outside text.
const MOST_LOOK_UPS: usize = 50;

/// Reads the past of one place.
pub struct Room<'a> {
    pub store: &'a Store,
    pub directory: &'a Directory,
    pub config: &'a Config,
    pub place: &'a Place,
}

impl Room<'_> {
    /// The messages just before `mention` that did not address the bot, and that `transcript` has
    /// not passed yet. There are as many as `recent` says, oldest first.
    pub async fn recent(
        &self,
        mention: MessageId,
        transcript: TranscriptId,
    ) -> Result<Vec<Spoken>> {
        let address = self.place.address;
        let most = self.config.at(address).recent();
        if most == 0 || self.place.is_dm() {
            return Ok(Vec::new());
        }
        let (after, closed) = self.store.read(|db| {
            Ok((db.entries().last_message(transcript)?, db.transcripts().last_closed(address)?))
        })?;
        let since = self.earliest(ago(RECENT_FOR).max(closed.unwrap_or(Timestamp::MIN)));
        let mut messages = match self.history() {
            None => self.store.read(|db| db.room().before(address, mention, most))?,
            Some(history) => {
                let read = history.read(self.place, since, Some(mention), most as usize);
                let read = tokio::time::timeout(RECENT_PATIENCE, read).await;
                let read = read.unwrap_or_else(|_| Err(LookupFailed("it took too long".into())));
                read.inspect_err(
                    |error| tracing::warn!(%error, "cannot read the messages before a mention"),
                )
                .unwrap_or_default()
            }
        };
        // Some platforms give the time only to the second.
        messages.retain(|it| {
            !it.addressed && Some(it.id) > after && it.sent_at.as_second() >= since.as_second()
        });
        self.with_voices(messages.into_iter().map(|message| (message, Vec::new())).collect()).await
    }

    /// The newest `most` messages since `since`. A thread's are read with those of its channel, and
    /// a channel's with those that are stored of its public threads.
    pub async fn period(&self, since: Timestamp, most: u32) -> Result<Period> {
        let since = self.earliest(since);
        let here = self.place.address;
        let mut period = Period::default();
        let mut found = BTreeMap::new();
        // One more than is wanted, to learn whether there were more.
        for Stored { session, message, voices } in
            self.store.read(|db| db.room().since(self.place.audience(), since, most + 1))?
        {
            if here.covers(session) || session.covers(here) {
                found.entry(message.id).or_insert((message, voices));
            }
        }
        match self.history() {
            Some(history) => {
                for place in self.with_its_channel() {
                    match history.read(&place, since, None, most as usize + 1).await {
                        Ok(messages) => {
                            for message in messages {
                                found.entry(message.id).or_insert((message, Vec::new()));
                            }
                        }
                        Err(error) => {
                            tracing::warn!(%error, "cannot read the history of {}", place.address);
                            period.omissions = vec![Omission::Unread];
                        }
                    }
                }
            }
            None => {
                period.omissions.extend((!self.keeps_all_since(since)).then_some(Omission::NotKept))
            }
        }
        let mut found: Vec<_> = found.into_values().collect();
        found.sort_by_key(|(message, _)| (message.sent_at, message.id));
        let is_cut = found.drain(..found.len().saturating_sub(most as usize)).next().is_some();
        period.omissions.extend(
            found.first().filter(|_| is_cut).map(|(oldest, _)| Omission::Before(oldest.sent_at)),
        );
        period.messages = self.with_voices(found).await?;
        Ok(period)
    }

    fn history(&self) -> Option<&dyn History> {
        self.directory.platform(self.place.address)?.history()
    }

    /// The place, and for a public thread its channel too.
    fn with_its_channel(&self) -> Vec<Place> {
        let is_public_thread =
            self.place.kind == PlaceKind::Group && self.place.address.thread.is_some();
        let channel = is_public_thread
            .then(|| Place { address: self.place.address.chat.into(), ..self.place.clone() });
        std::iter::once(self.place.clone()).chain(channel).collect()
    }

    fn keeps_all_since(&self, since: Timestamp) -> bool {
        let settings = self.config.at(self.place.address);
        let is_within_keep =
            !settings.keep().is_zero() && ago(settings.keep()).as_second() <= since.as_second() + 1;
        self.place.is_dm()
            || settings.listens(self.place)
            || settings.answers_everything()
            || is_within_keep
    }

    /// `since`, or the start of the retention period if that is later.
    fn earliest(&self, since: Timestamp) -> Timestamp {
        self.config.retention.map_or(since, |retention| since.max(ago(retention)))
    }

    /// Those of `messages` that may be heard, each with the voices that it came with and its speaker's.
    async fn with_voices(
        &self,
        mut messages: Vec<(PastMessage, Vec<Voice>)>,
    ) -> Result<Vec<Spoken>> {
        let settings = self.config.at(self.place.address);
        messages.retain(|(it, _)| {
            settings.hears(&it.sender)
                && !it.text.raw().trim().is_empty()
                && !self.config.holds_claim_code(it.text.raw())
        });
        let speakers = self.speakers(messages.iter().rev().map(|(it, _)| &it.sender)).await;
        let mut spoken = Vec::new();
        for (mut message, mut voices) in messages {
            let Some(speaker) = speakers.get(&message.sender.id) else { continue };
            let is_unknown = speaker.roles.is_unverified();
            let may_be_blocked = settings.blocks(speaker)
                || (is_unknown && voices.is_empty() && !settings.access.blocked.is_empty());
            if may_be_blocked || self.store.read(|db| db.room().is_forgotten(&message))? {
                continue;
            }
            let roles = if is_unknown { Roles::of([OUTSIDE]) } else { speaker.roles.clone() };
            voices.push(Voice { roles, ..Voice::from(speaker) });
            voices.extend(message.forwarded.then(Voice::outside));
            message.sender.name = speaker.sender.name.clone();
            message.text = Untrusted::new(self.config.masker.mask(message.text.raw()));
            spoken.push(Spoken { message, speaker: speaker.clone(), voices });
        }
        Ok(spoken)
    }

    /// Each of `senders` with their roles. Those beyond the first few are not looked up.
    async fn speakers(&self, senders: impl Iterator<Item = &Sender>) -> HashMap<UserId, Member> {
        let mut met = HashSet::new();
        let mut look_ups = Vec::new();
        for (index, sender) in senders.filter(|it| met.insert(it.id)).enumerate() {
            look_ups.push(self.speaker(sender.clone(), index < MOST_LOOK_UPS));
        }
        join_all(look_ups).await.into_iter().map(|member| (member.id(), member)).collect()
    }

    async fn speaker(&self, sender: Sender, may_look_up: bool) -> Member {
        if may_look_up || !Directory::must_look_up(self.config, self.place, &sender) {
            return self.directory.member(self.config, self.place, sender).await;
        }
        let member = self
            .directory
            .member(self.config, self.place, Sender { badges: Some(Vec::new()), ..sender })
            .await;
        Member { roles: member.roles.unverified(), ..member }
    }
}
