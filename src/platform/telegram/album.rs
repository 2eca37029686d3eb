//! An album arrives as one update for each item, with nothing to mark the last.
//!
//! No item is buffered here. The offset stays before an album until it is whole, so Telegram keeps
//! it, and offers it again at each poll and after a crash.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::chat::{Incoming, Untrusted};

/// An album that has not grown for this long is whole.
const QUIET: Duration = Duration::from_millis(900);
const MOST_ITEMS: usize = 10;
/// What one poll returns at most.
pub const BATCH: usize = 100;

/// A chat, and a `media_group_id` in it.
pub type AlbumId = (i64, String);

/// How many items each unconfirmed album has, and since when.
#[derive(Default)]
pub struct Albums(HashMap<AlbumId, (usize, Instant)>);

impl Albums {
    /// How many updates at the head of a batch can be handed over, given the album of each.
    pub fn ready(&mut self, batch: &[Option<AlbumId>], now: Instant) -> usize {
        let mut items: HashMap<&AlbumId, Vec<usize>> = HashMap::new();
        for (index, album) in batch.iter().enumerate() {
            album.iter().for_each(|album| items.entry(album).or_default().push(index));
        }
        self.0.retain(|album, (count, _)| items.get(album).is_some_and(|it| it.len() == *count));
        let mut cut = batch.len();
        for (&album, at) in &items {
            let (_, since) = *self.0.entry(album.clone()).or_insert((at.len(), now));
            if at.len() < MOST_ITEMS && now.duration_since(since) < QUIET {
                cut = at.iter().copied().fold(cut, usize::min);
            }
        }
        let between_albums = |cut: usize| {
            let splits = |at: &Vec<usize>, cut| at.first() < Some(&cut) && at.last() >= Some(&cut);
            (0..=cut).rfind(|&cut| !items.values().any(|at| splits(at, cut))).unwrap_or(0)
        };
        // A full batch can end in the middle of an album, which the next poll then shows whole.
        if cut >= BATCH && batch.last().is_some_and(Option::is_some) {
            return Some(between_albums(cut - 1)).filter(|&it| it > 0).unwrap_or(cut);
        }
        between_albums(cut)
    }
}

/// One message with every item. It has the id of the first with a caption, which an edit will name.
pub fn merge(items: Vec<Incoming>) -> Option<Incoming> {
    let captioned = || items.iter().filter(|it| !it.text.raw().is_empty());
    let captions: Vec<_> = captioned().map(|it| it.text.raw()).collect();
    Some(Incoming {
        text: Untrusted::new(captions.join("\n")),
        addressed: items.iter().any(|it| it.addressed),
        forwarded: items.iter().any(|it| it.forwarded),
        quote: items.iter().find_map(|it| it.quote.clone()),
        attachments: items.iter().flat_map(|it| it.attachments.clone()).collect(),
        ..captioned().next().or(items.first())?.clone()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is an item of that album, and a dot is any other update.
    fn batch(letters: &str) -> Vec<Option<AlbumId>> {
        letters.chars().map(|c| (c != '.').then(|| (1, c.to_string()))).collect()
    }

    #[test]
    fn an_album_waits_until_it_stops_growing_and_is_never_split() {
        let (mut albums, start) = (Albums::default(), Instant::now());
        let mut ready = |letters, polls| albums.ready(&batch(letters), start + QUIET * polls);
        assert_eq!(ready("..a", 0), 2);
        assert_eq!(ready("a.a", 1), 0);
        assert_eq!(ready("aba", 2), 0);
        assert_eq!(ready("aba.c", 3), 4);
        assert_eq!(ready("dddddddddd", 3), 10);
    }

    #[test]
    fn an_album_at_the_end_of_a_full_batch_is_left_for_the_next() {
        let (mut albums, start) = (Albums::default(), Instant::now());
        let full = batch(&format!("a{}bb", ".".repeat(BATCH - 3)));
        assert_eq!(albums.ready(&full, start), 0);
        assert_eq!(albums.ready(&full, start + QUIET), BATCH - 2);

        let tangled = batch(&format!("c{}c", ".".repeat(BATCH - 2)));
        assert_eq!(albums.ready(&tangled, start), 0);
        assert_eq!(albums.ready(&tangled, start + QUIET), BATCH);
    }
}
