//! Tells a model what became of a call that it left on a card.

use crate::context::{Author, Image};
use crate::domain::{Call, Lane, Request, Work};
use crate::policy::Voice;
use crate::store::{Db, Result, Speakers};

impl Call {
    /// How a gateway note names the call.
    pub fn in_words(&self) -> String {
        format!("your call to {} for {}", self.tool, Author::from(&self.requester.sender).label())
    }

    /// Queues `work` in the call's own transcript, for the same requester and with the same voices.
    pub fn follow_up(&self, db: &Db<'_>, work: Work, more_voices: &[Voice]) -> Result<()> {
        self.follow_up_with_pictures(db, work, more_voices, &[])
    }

    /// As `follow_up`, for a result that came with `images`.
    pub fn follow_up_with_pictures(
        &self,
        db: &Db<'_>,
        work: Work,
        more_voices: &[Voice],
        images: &[Image],
    ) -> Result<()> {
        let voices = [&self.voices, more_voices].concat();
        // A job's run waits for its calls, and reads on by itself.
        if let (Some(_), Work::Answer(entry) | Work::Record(entry)) = (self.capacity.job(), &work) {
            let id = db.entries().append(
                (self.transcript, self.turn),
                None,
                entry,
                Speakers::Named(&voices),
            )?;
            return images.iter().try_for_each(|image| db.images().add(self.transcript, id, image));
        }
        let requester = self.requester.clone();
        let place = self.place.clone();
        let pictures = images.iter().map(Image::to_base64).collect();
        let urgent = matches!(work, Work::Answer(_)) && !self.approvers.is_empty();
        let request = Request {
            voices,
            pictures,
            urgent,
            ..Request::new(requester, place, self.message, work)
        };
        let lane = Lane::of_session(self.place.address);
        db.turns().enqueue(lane, self.transcript, &request)
    }
}
