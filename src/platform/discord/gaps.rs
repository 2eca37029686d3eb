//! Which stretches of history may hold messages that were never handed over. No I/O.
//!
//! Discord replays missed events only to a session that resumes. A message's id is also its time,
//! so a new session asks each channel for the ids after the last that its shard had seen.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use super::wire::{Channel, Guild, Id};

const FURTHEST_BACK: SignedDuration = SignedDuration::from_hours(24);
/// In each server: those with the newest messages.
const MOST_CHANNELS: usize = 50;
/// The messages of different channels can arrive a little out of order.
const OVERLAP: SignedDuration = SignedDuration::from_secs(5);
const MOST_SHARDS: usize = 4096;
const MOST_DMS: usize = 100_000;
/// Live events wait for each try, so a channel that keeps failing is given up.
const MOST_POSTPONEMENTS: u32 = 30;

/// The messages of one channel whose ids lie between two others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub guild: Option<Id>,
    pub channel: Id,
    pub after: Id,
    pub before: Id,
}

impl Gap {
    /// A gap that holds only one message.
    pub fn around(guild: Option<Id>, channel: Id, Id(message): Id) -> Self {
        let after = Id(message.saturating_sub(1));
        let before = Id(message.saturating_add(1));
        Self { guild, channel, after, before }
    }

    fn widen(&mut self, other: Self) {
        (self.after, self.before) = (self.after.min(other.after), self.before.max(other.before));
    }
}

/// The stretches of history that are still to be read, and how far each shard has delivered.
pub struct Gaps {
    /// For each shard, the point up to which it has delivered. Never empty.
    heard: Vec<Id>,
    /// Servers that have yet to list their channels, and where their gap begins.
    awaited: HashMap<Id, Id>,
    channels: BTreeMap<Id, Gap>,
    postponed: HashMap<Id, Gap>,
    /// How often gaps have been resumed since there last were none.
    postponements: u32,
    /// Where the gap in DMs begins. Discord lists no DMs, so one that was not in recent use is read
    /// when it next speaks.
    dms_after: Option<Id>,
    dms_read: HashSet<Id>,
    dm_shard_began: bool,
}

impl Gaps {
    /// Starts from `checkpoint`. With no `checkpoint` this is the first start, and nothing before
    /// `now` is owed.
    pub fn new(checkpoint: Option<Timestamp>, now: Timestamp) -> Self {
        Self {
            heard: vec![Id::at(checkpoint.unwrap_or(now))],
            awaited: HashMap::new(),
            channels: BTreeMap::new(),
            postponed: HashMap::new(),
            postponements: 0,
            dms_after: checkpoint.map(Id::at),
            dms_read: HashSet::new(),
            dm_shard_began: false,
        }
    }

    /// Everything before this time has been handed over, on every shard.
    pub fn checkpoint(&self) -> Option<Timestamp> {
        let unread = self.channels.values().chain(self.postponed.values());
        let open = self.awaited.values().chain(unread.map(|gap| &gap.after));
        self.heard.iter().chain(open).min()?.time()
    }

    /// Notes a new session of one shard, whose `guilds` may have had messages meanwhile.
    pub fn session_began(&mut self, [shard, shards]: [usize; 2], guilds: impl Iterator<Item = Id>) {
        let shards = shards.clamp(1, MOST_SHARDS);
        if shards != self.heard.len() {
            self.heard = vec![self.heard.iter().copied().min().unwrap_or(Id(0)); shards];
        }
        guilds.for_each(|guild| self.await_guild(guild));
        if shard == 0 && std::mem::replace(&mut self.dm_shard_began, true) {
            self.dms_after = self.dms_after.or(self.heard.first().copied());
        }
        if shard == 0 {
            self.dms_read.clear();
        }
    }

    /// Its events stop until it lists its channels, as in an outage.
    pub fn await_guild(&mut self, guild: Id) {
        if let Some(&mut heard) = self.heard_in(Some(guild)) {
            self.awaited.entry(guild).or_insert(heard);
        }
    }

    /// Stops waiting for `guild` to list its channels.
    pub fn forget_guild(&mut self, guild: Id) {
        self.awaited.remove(&guild);
    }

    /// Opens a gap for each channel of `guild` that has had messages since the last session.
    pub fn guild_arrived(&mut self, guild: &Guild, now: Timestamp) {
        let Some(after) = self.awaited.remove(&guild.id) else { return };
        let after = after.max(horizon(now));
        let gap = |channel: &Channel| {
            let last = channel.last_message().filter(|&last| last > after)?;
            let before = Id(last.0.saturating_add(1));
            Some(Gap { guild: Some(guild.id), channel: channel.id, after, before })
        };
        let mut gaps: Vec<_> =
            guild.channels.iter().chain(&guild.threads).filter_map(gap).collect();
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.before));
        if gaps.len() > MOST_CHANNELS {
            tracing::warn!(guild = guild.id.0, "catching up on only {MOST_CHANNELS} channels");
        }
        for gap in gaps.into_iter().take(MOST_CHANNELS) {
            self.channels.entry(gap.channel).or_insert(gap).widen(gap);
        }
    }

    /// Reads these DMs without waiting for them to speak.
    pub fn await_dms(&mut self, channels: impl Iterator<Item = Id>, now: Timestamp) {
        let Some(after) = self.dms_after.map(|it| it.max(horizon(now))) else { return };
        // A little ahead, in case this clock is behind Discord's.
        let before = Id::at(now.checked_add(OVERLAP).unwrap_or(now));
        self.channels
            .extend(channels.map(|channel| (channel, Gap { guild: None, channel, after, before })));
    }

    /// Keeps a gap that could not be read for `resume`, unless that has been tried often enough.
    pub fn postpone(&mut self, gap: Gap) -> bool {
        let is_kept = self.postponements < MOST_POSTPONEMENTS;
        if is_kept {
            self.postponed.entry(gap.channel).or_insert(gap).widen(gap);
        }
        is_kept
    }

    /// Leaves a live message to be read with the postponed ones before it, if there are any.
    pub fn holds_back(&mut self, message: Gap) -> bool {
        self.postponed.get_mut(&message.channel).map(|gap| gap.widen(message)).is_some()
    }

    /// Makes the postponed gaps due again.
    pub fn resume(&mut self) {
        self.postponements += 1;
        for (channel, gap) in self.postponed.drain() {
            self.channels.entry(channel).or_insert(gap).widen(gap);
        }
    }

    /// Takes the next gap to read.
    pub fn next(&mut self) -> Option<Gap> {
        if self.channels.is_empty() && self.postponed.is_empty() {
            self.postponements = 0;
        }
        self.channels.pop_first().map(|(_, gap)| gap)
    }

    /// What must be handed over before the live `message`.
    pub fn before(&mut self, guild: Option<Id>, channel: Id, message: Id) -> Option<Gap> {
        let owed = self.channels.remove(&channel);
        if guild.is_some() { owed } else { self.unread_dm(channel, message).or(owed) }
    }

    fn unread_dm(&mut self, channel: Id, message: Id) -> Option<Gap> {
        let after = self.dms_after?.max(horizon(message.time()?));
        if self.dms_read.len() >= MOST_DMS {
            self.dms_read.clear();
        }
        self.dms_read.insert(channel).then_some(Gap {
            guild: None,
            channel,
            after,
            before: message,
        })
    }

    /// Notes that the inbox has `message`, which moves its shard's checkpoint on.
    pub fn handed_over(&mut self, guild: Option<Id>, message: Id) {
        let safe = message.time().and_then(|time| time.checked_sub(OVERLAP).ok());
        if let Some((heard, safe)) = self.heard_in(guild).zip(safe) {
            *heard = Id::at(safe).max(*heard);
        }
    }

    fn heard_in(&mut self, guild: Option<Id>) -> Option<&mut Id> {
        let key = guild.map_or(0, |Id(id)| (id >> 22).unsigned_abs());
        let shard = key.checked_rem(self.heard.len() as u64)?;
        self.heard.get_mut(usize::try_from(shard).ok()?)
    }
}

fn horizon(now: Timestamp) -> Id {
    Id::at(now.checked_sub(FURTHEST_BACK).unwrap_or(now))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// On shards 0 and 1 of two.
    const EVEN: Id = Id(2 << 22);
    const ODD: Id = Id(3 << 22);

    fn hour(hour: i64) -> Timestamp {
        Timestamp::from_second(1_700_000_000 + hour * 3600).unwrap()
    }

    /// It has a text channel for each of the hours at which one last spoke.
    fn guild(Id(id): Id, hours: impl IntoIterator<Item = i64>) -> Guild {
        let channels = hours.into_iter().map(|at| {
            let last = Id::at(hour(at)).0.to_string();
            json!({ "id": (id + at).to_string(), "type": 0, "last_message_id": last })
        });
        let channels: Vec<_> = channels.collect();
        serde_json::from_value(json!({ "id": id.to_string(), "channels": channels })).unwrap()
    }

    #[test]
    fn the_checkpoint_waits_for_every_shard_server_and_channel() {
        let mut gaps = Gaps::new(Some(hour(1)), hour(5));
        gaps.session_began([0, 2], std::iter::empty());
        gaps.handed_over(Some(EVEN), Id::at(hour(6)));
        assert_eq!(gaps.checkpoint(), Some(hour(1)));

        gaps.session_began([1, 2], [ODD].into_iter());
        gaps.handed_over(Some(ODD), Id::at(hour(7)));
        assert_eq!(gaps.checkpoint(), Some(hour(1)));
        gaps.guild_arrived(&guild(ODD, [0, 3]), hour(7));
        assert_eq!(gaps.checkpoint(), Some(hour(1)));

        assert_eq!(gaps.next().map(|gap| gap.channel), Some(Id(ODD.0 + 3)));
        assert_eq!((gaps.next(), gaps.checkpoint()), (None, Some(hour(6) - OVERLAP)));
    }

    #[test]
    fn catching_up_is_bounded() {
        let count = |now| {
            let mut gaps = Gaps::new(Some(hour(0)), hour(now));
            gaps.session_began([0, 1], [EVEN].into_iter());
            gaps.guild_arrived(&guild(EVEN, 1..=100), hour(now));
            std::iter::from_fn(|| gaps.next()).count()
        };
        assert_eq!(count(1), MOST_CHANNELS);
        assert_eq!(count(100), 24);
    }

    #[test]
    fn a_postponed_gap_holds_the_checkpoint_until_it_is_given_up() {
        let mut gaps = Gaps::new(Some(hour(3)), hour(5));
        let gap = Gap {
            guild: Some(EVEN),
            channel: Id(1),
            after: Id::at(hour(1)),
            before: Id::at(hour(2)),
        };
        for _ in 0..MOST_POSTPONEMENTS {
            assert!(gaps.postpone(gap));
            assert_eq!((gaps.next(), gaps.checkpoint()), (None, Some(hour(1))));
            gaps.resume();
            assert_eq!(gaps.next(), Some(gap));
        }
        assert!(!gaps.postpone(gap));
        assert_eq!(gaps.checkpoint(), Some(hour(3)));
    }
}
