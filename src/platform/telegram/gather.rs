//! Holds back the parts of an album or a paste until it is whole, and lets all else pass.
//!
//! The offset stays before what is held, so Telegram keeps it, and offers it again after a crash.
//! Until then each poll repeats the later updates too, and those are passed over. No I/O.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::wire::{Message, Update};
use super::{album, inbound, paste};

/// What one poll returns at most.
pub const BATCH: usize = 100;
/// An album that has not grown for this long is whole.
const ALBUM_QUIET: Duration = Duration::from_millis(900);
/// A client sends the parts of a paste one by one, so they may be further apart.
const PASTE_QUIET: Duration = Duration::from_millis(1900);
/// After this long nothing is held, even if no poll has shown all that waits.
const LONGEST_QUIET: Duration = Duration::from_secs(10);
const MOST_PASTE_PARTS: usize = 32;

/// What can go to the inbox.
pub enum Ready {
    Update(Box<Update>),
    /// The items of an album.
    Album(Vec<Message>),
    /// The parts of a long text, which may be one.
    Paste(Vec<Message>),
}

/// An album or a paste that may still grow.
struct Held {
    updates: RangeInclusive<i64>,
    album: Option<String>,
    parts: Vec<Message>,
    grew: Instant,
}

impl Held {
    fn takes(&self, next: &Message) -> bool {
        let Some(last) = self.parts.last().filter(|last| last.has_sender_of(next)) else {
            return false;
        };
        match self.album {
            Some(_) => self.album == next.media_group_id,
            None => paste::continues(last, next),
        }
    }

    /// Whether it must reach the inbox before `later` does. One sender's messages keep their order.
    fn precedes(&self, later: &Message) -> bool {
        self.parts.first().is_some_and(|first| first.has_sender_of(later))
            || inbound::migration(later).is_some()
    }

    fn is_whole(&self) -> bool {
        match self.album {
            Some(_) => self.parts.len() >= album::MOST_ITEMS,
            None => {
                self.parts.len() >= MOST_PASTE_PARTS
                    || !self.parts.last().is_some_and(paste::may_go_on)
            }
        }
    }
}

/// The updates that Telegram has offered and that are not confirmed yet.
#[derive(Default)]
pub struct Gatherer {
    taken: BTreeSet<i64>,
    /// Oldest first.
    held: Vec<Held>,
    /// The updates of each album or paste that has been let go.
    released: Vec<RangeInclusive<i64>>,
}

impl Gatherer {
    /// Whether no earlier poll has brought the update `id`.
    pub fn is_new(&self, id: i64) -> bool {
        !self.taken.contains(&id)
    }

    /// Takes a new update, which is `None` if it cannot be read. Returns what is ready now.
    pub fn add(&mut self, id: i64, update: Option<Update>, now: Instant) -> Vec<Ready> {
        self.taken.insert(id);
        let Some(mut update) = update else { return Vec::new() };
        let in_parts = |it: &mut Message| {
            it.media_group_id.is_some()
                || paste::may_go_on(it)
                || self.held.iter().any(|held| held.takes(it))
        };
        if let Some(part) = update.message.take_if(in_parts) {
            return self.hold(id, part, now);
        }
        let message = update.message.as_ref().or(update.edited_message.as_ref());
        let mut ready = self.release(|held| message.is_some_and(|it| held.precedes(it)));
        ready.push(Ready::Update(Box::new(update)));
        ready
    }

    fn hold(&mut self, id: i64, part: Message, now: Instant) -> Vec<Ready> {
        if let Some(held) = self.held.iter_mut().find(|held| held.takes(&part)) {
            held.updates = *held.updates.start()..=id;
            held.parts.push(part);
            held.grew = now;
            return self.release(Held::is_whole);
        }
        let album = part.media_group_id.clone();
        // The items of two albums may arrive mixed, so one album does not end another.
        let ready =
            self.release(|held| held.precedes(&part) && (held.album.is_none() || album.is_none()));
        self.held.push(Held { updates: id..=id, album, parts: vec![part], grew: now });
        ready
    }

    /// What has stopped growing, by a poll that began at `asked` and brought `count` updates.
    pub fn settled(&mut self, count: usize, asked: Instant) -> Vec<Ready> {
        // A full batch hides what follows it, until its head is confirmed.
        if count >= BATCH {
            let head = self.held.first().map(|held| held.updates.clone());
            let head = head.filter(|head| self.taken.first() == Some(head.start()));
            return self.release(|held| Some(&held.updates) == head.as_ref());
        }
        // A poll that comes too soon gets one update, and says nothing of the rest.
        let shows_all = count >= self.taken.len();
        self.release(|held| {
            let quiet = match held.album {
                _ if !shows_all => LONGEST_QUIET,
                Some(_) => ALBUM_QUIET,
                None => PASTE_QUIET,
            };
            asked.saturating_duration_since(held.grew) >= quiet
        })
    }

    fn release(&mut self, mut which: impl FnMut(&Held) -> bool) -> Vec<Ready> {
        let let_go = |held: Held| {
            self.released.push(held.updates);
            if held.album.is_some() { Ready::Album(held.parts) } else { Ready::Paste(held.parts) }
        };
        self.held.extract_if(.., |held| which(held)).map(let_go).collect()
    }

    /// The offset that confirms what has been let go, if it confirms anything. Call it only once
    /// all of that is stored.
    pub fn confirm(&mut self) -> Option<i64> {
        let first_held = self.held.first().map(|held| *held.updates.start());
        let mut offset = first_held.unwrap_or(self.taken.last()?.saturating_add(1));
        // After a crash, the rest of a half-confirmed album would be a message of its own. With a
        // full batch that is risked, since nothing new arrives until something is confirmed.
        while let Some(split) =
            self.released.iter().find(|it| *it.start() < offset && offset <= *it.end())
            && self.taken.len() < BATCH
        {
            offset = *split.start();
        }
        let confirms = *self.taken.first()? < offset;
        self.taken.retain(|&id| id >= offset);
        self.released.retain(|updates| *updates.start() >= offset);
        confirms.then_some(offset)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `a` to `c` are items of three people's albums, `P` is a long part and `p` a short text from
    /// the first of them, and a dot is someone else's message.
    fn update(id: usize, letter: char) -> Update {
        let sender = if "Pp".contains(letter) { 'a' } else { letter };
        let message = json!({
            "message_id": id, "date": 1, "from": { "id": u32::from(sender) },
            "chat": { "id": -1, "type": "group" },
            "text": "x".repeat(if letter == 'P' { 4000 } else { 1 }),
            "media_group_id": "abc".contains(letter).then_some(letter),
        });
        serde_json::from_str(&json!({ "message": message }).to_string()).unwrap()
    }

    struct Poller {
        gatherer: Gatherer,
        start: Instant,
    }

    impl Poller {
        fn new() -> Self {
            Self { gatherer: Gatherer::default(), start: Instant::now() }
        }

        /// A poll at `second` brings `letters`, numbered from `first`. Returns the ids in each
        /// message that is ready, and the offset.
        fn poll(
            &mut self,
            second: u64,
            first: usize,
            letters: &str,
        ) -> (Vec<Vec<i64>>, Option<i64>) {
            let now = self.start + Duration::from_secs(second);
            let mut ready = Vec::new();
            for (id, letter) in (first..).zip(letters.chars()) {
                if self.gatherer.is_new(id as i64) {
                    ready.extend(self.gatherer.add(id as i64, Some(update(id, letter)), now));
                }
            }
            ready.extend(self.gatherer.settled(letters.len(), now));
            let ids = |ready| match ready {
                Ready::Update(update) => vec![update.message.unwrap().message_id],
                Ready::Album(parts) | Ready::Paste(parts) => {
                    parts.iter().map(|it| it.message_id).collect()
                }
            };
            (ready.into_iter().map(ids).collect(), self.gatherer.confirm())
        }
    }

    #[test]
    fn others_pass_a_held_album_once_and_the_offset_stays_before_it() {
        let mut poller = Poller::new();
        assert_eq!(poller.poll(0, 1, ".a."), (vec![vec![1], vec![3]], Some(2)));
        assert_eq!(poller.poll(1, 2, "a.a"), (vec![], None));
        assert_eq!(poller.poll(2, 2, "a.a"), (vec![vec![2, 4]], Some(5)));
    }

    #[test]
    fn a_short_batch_neither_splits_an_album_nor_restarts_its_wait() {
        let mut poller = Poller::new();
        poller.poll(0, 1, "aaa");
        assert_eq!(poller.poll(1, 1, "a"), (vec![], None));
        assert_eq!(poller.poll(1, 1, "aaa"), (vec![vec![1, 2, 3]], Some(4)));
    }

    #[test]
    fn a_senders_next_message_follows_their_album() {
        assert_eq!(Poller::new().poll(0, 1, "aap"), (vec![vec![1, 2], vec![3]], Some(4)));
    }

    #[test]
    fn a_paste_ends_with_a_short_part_or_with_silence() {
        let mut poller = Poller::new();
        assert_eq!(poller.poll(0, 1, "P.P"), (vec![vec![2]], None));
        assert_eq!(poller.poll(1, 1, "P.Ppp"), (vec![vec![1, 3, 4], vec![5]], Some(6)));
        assert_eq!(poller.poll(1, 6, "P"), (vec![], None));
        assert_eq!(poller.poll(3, 6, "P"), (vec![vec![6]], Some(7)));
    }

    #[test]
    fn the_offset_never_falls_inside_a_message() {
        let mut poller = Poller::new();
        assert_eq!(poller.poll(0, 1, "Pbp"), (vec![vec![1, 3]], None));
        assert_eq!(poller.poll(1, 1, "Pbp"), (vec![vec![2]], Some(4)));
    }

    #[test]
    fn a_full_batch_moves_on_and_leaves_an_album_at_its_end_for_the_next() {
        let mut poller = Poller::new();
        let (ready, offset) = poller.poll(0, 1, &format!("a{}bb", ".".repeat(BATCH - 3)));
        assert_eq!((ready.len(), offset), (BATCH - 2, Some(99)));
        poller.poll(1, 99, "bbb");
        assert_eq!(poller.poll(2, 99, "bbb"), (vec![vec![99, 100, 101]], Some(102)));
    }
}
