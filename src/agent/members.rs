//! The names that the guard looks for in a transcript, kept prepared between its turns.

use hashlink::LruCache;
use parking_lot::Mutex;

use crate::chat::Name;
use crate::domain::TranscriptId;
use crate::identity::Members;
use crate::store::{Db, Result};

/// Older speakers are guarded as any invented name is.
const MOST_NAMES: u32 = 200;
/// Fewer names than this are quicker to prepare than they are worth keeping.
const CROWD: usize = 8;
const TRANSCRIPTS: usize = 32;

struct Kept {
    /// The extent of the voices that they were made from.
    voices: (i64, i64),
    names: Vec<Name>,
    members: Members,
}

/// The prepared names of the crowded transcripts that were last in use.
pub(super) struct MembersCache(Mutex<LruCache<TranscriptId, Kept>>);

impl Default for MembersCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(TRANSCRIPTS)))
    }
}

impl MembersCache {
    /// The newest speakers of `transcript`, and `requester`.
    pub fn get(&self, db: &Db<'_>, transcript: TranscriptId, requester: &Name) -> Result<Members> {
        let mut cache = self.0.lock();
        let stored = || db.voices().extent(transcript);
        if let Some(kept) = cache.get(&transcript)
            && kept.names.contains(requester)
            && kept.voices == stored()?
        {
            return Ok(kept.members.clone());
        }
        let names = names(db, transcript, requester)?;
        let members = Members::new(&names);
        if names.len() >= CROWD {
            cache.insert(transcript, Kept { voices: stored()?, names, members: members.clone() });
        }
        Ok(members)
    }

    /// Lets go of them all, and so of the name of anyone who has been forgotten.
    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

/// The names of the newest speakers of `transcript`, and that of `requester`.
pub(super) fn names(db: &Db<'_>, transcript: TranscriptId, requester: &Name) -> Result<Vec<Name>> {
    let voices = db.voices().newest(transcript, MOST_NAMES)?;
    let names = voices.into_iter().filter_map(|voice| voice.speaker).map(|(_, name)| name);
    Ok(names.chain([requester.clone()]).collect())
}
