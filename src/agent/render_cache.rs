//! The transcripts in use, as a model reads them, so that a turn parses only what is new.

use std::time::{Duration, Instant};

use hashlink::LinkedHashMap;
use parking_lot::Mutex;

use crate::context::{EntryId, Line, Message};
use crate::domain::TranscriptId;

const MOST_BYTES: usize = 8 << 20;

/// All that decides how a transcript's lines read, but for lines that are added.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Basis {
    pub revision: i64,
    pub summarised_through: EntryId,
    pub pruned_through: EntryId,
    pub most_entries: u32,
}

/// One entry as a message.
pub(super) struct Rendered {
    pub id: EntryId,
    /// Without its pictures.
    pub message: Message,
}

impl Rendered {
    /// In a `shared` session it has its sender prefix.
    pub fn of(Line { id, entry }: &Line, shared: bool) -> Self {
        Self { id: *id, message: entry.render(shared) }
    }

    fn bytes(&self) -> usize {
        // Its words are kept twice, since they are also kept as JSON.
        size_of::<Self>() + self.message.tokens() * 8
    }
}

struct Kept {
    basis: Basis,
    lines: Vec<Rendered>,
    bytes: usize,
    used: Instant,
}

#[derive(Default)]
struct Shelf {
    /// The least recently used first.
    transcripts: LinkedHashMap<TranscriptId, Kept>,
    bytes: usize,
}

/// Rendered transcripts, up to `MOST_BYTES` in all.
#[derive(Default)]
pub(super) struct RenderCache(Mutex<Shelf>);

impl RenderCache {
    /// Takes a transcript's lines out. There are none unless they were kept on the same `basis`.
    pub fn take(&self, transcript: TranscriptId, basis: Basis) -> Vec<Rendered> {
        let mut shelf = self.0.lock();
        let Some(kept) = shelf.transcripts.remove(&transcript) else { return Vec::new() };
        shelf.bytes -= kept.bytes;
        if kept.basis == basis { kept.lines } else { Vec::new() }
    }

    /// Keeps `lines` for the transcript's next turn.
    pub fn put_back(&self, transcript: TranscriptId, basis: Basis, lines: Vec<Rendered>) {
        let mut shelf = self.0.lock();
        let bytes = size_of::<Kept>() + lines.iter().map(Rendered::bytes).sum::<usize>();
        let kept = Kept { basis, lines, bytes, used: Instant::now() };
        shelf.bytes += bytes;
        shelf.bytes -= shelf.transcripts.insert(transcript, kept).map_or(0, |old| old.bytes);
        shelf.drop_while(|shelf, _| shelf.bytes > MOST_BYTES);
    }

    /// Lets go of the transcripts that have not been used for `idle`.
    pub fn drop_unused_for(&self, idle: Duration) {
        let mut shelf = self.0.lock();
        shelf.drop_while(|_, oldest| oldest.used.elapsed() >= idle);
        shelf.transcripts.shrink_to_fit();
    }
}

impl Shelf {
    fn drop_while(&mut self, holds: impl Fn(&Self, &Kept) -> bool) {
        while self.transcripts.front().is_some_and(|(_, oldest)| holds(self, oldest)) {
            self.bytes -= self.transcripts.pop_front().map_or(0, |(_, oldest)| oldest.bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Entry;

    fn put(cache: &RenderCache, id: u8) -> TranscriptId {
        let line = Line { id: EntryId(1), entry: Entry::note("a".repeat(MOST_BYTES / 6)) };
        let id = serde_json::from_value(id.into()).unwrap();
        cache.put_back(id, Basis::default(), vec![Rendered::of(&line, true)]);
        id
    }

    #[test]
    fn a_transcript_goes_when_it_is_crowded_out_revised_or_idle() {
        let cache = RenderCache::default();
        let [first, second, third] = [1, 2, 3].map(|id| put(&cache, id));
        let lines = |id, revision| cache.take(id, Basis { revision, ..Basis::default() }).len();
        assert_eq!([lines(first, 0), lines(second, 1), lines(third, 0)], [0, 0, 1]);

        put(&cache, 1);
        cache.drop_unused_for(Duration::ZERO);
        assert_eq!((lines(first, 0), cache.0.lock().bytes), (0, 0));
    }
}
