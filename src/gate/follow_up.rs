//! Tells a model what became of a call that it left on a card.

use crate::chat::Untrusted;
use crate::context::{Attention, Author, Entry, Image, Said};
use crate::domain::{Call, CallState, Lane, Request, Work};
use crate::policy::{Member, Voice};
use crate::store::{Db, Result, Speakers};

impl Call {
    /// How a gateway note names the call.
    pub fn in_words(&self) -> String {
        format!("your call to {} for {}", self.tool, Author::from(&self.requester.sender).label())
    }

    /// Whether no other call on its card is still to run. The model answers once, after the last.
    pub fn is_last_on_its_card(&self, db: &Db<'_>) -> Result<bool> {
        Ok(db.calls().on_card_of(self, CallState::Approved)?.is_empty())
    }

    /// Puts what `speaker` has said of the call into its transcript. It is a message of theirs
    /// there, so it carries their voice and goes when they are forgotten.
    pub(super) fn pass_on_words(
        &self,
        db: &Db<'_>,
        speaker: &Member,
        words: Untrusted,
    ) -> Result<()> {
        let said = Said {
            attention: Attention::Overheard,
            ..Said::addressed(Author::from(&speaker.sender), words)
        };
        let entry = Entry::Said(said);
        if self.capacity.job().is_some() {
            let voices = [Voice::from(speaker)];
            return db
                .entries()
                .append((self.transcript, self.turn), None, &entry, Speakers::Named(&voices))
                .map(drop);
        }
        let request = Request::new(speaker.clone(), self.place.clone(), None, Work::Record(entry));
        db.turns().enqueue(Lane::of_session(self.address()), self.transcript, &request)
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
