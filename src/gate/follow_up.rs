//! Tells a model what became of a call that it left on a card.

use crate::context::Author;
use crate::policy::Voice;
use crate::store::{Db, Lane, Request, Result, StoredCall, Work};

impl StoredCall {
    /// How a gateway note names the call.
    pub fn in_words(&self) -> String {
        format!("your call to {} for {}", self.tool, Author::from(&self.requester.sender).label())
    }

    /// Queues `work` in the call's own transcript, for the same requester and with the same voices.
    pub fn follow_up(&self, db: &Db<'_>, work: Work, more_voices: &[Voice]) -> Result<()> {
        let voices = [&self.voices, more_voices].concat();
        // A job's run waits for its calls, and reads on by itself.
        if let (Some(_), Work::Answer(entry) | Work::Record(entry)) = (self.capacity.job(), &work) {
            return db.append((self.transcript, self.turn), None, entry, &voices).map(drop);
        }
        let (requester, place) = (self.requester.clone(), self.place.clone());
        let request = Request { voices, ..Request::new(requester, place, self.message, work) };
        let lane = Lane::of_session(self.place.address);
        db.enqueue(lane, self.transcript, &request)
    }
}
