//! Runs a permitted call, and puts how it ended into words.

use super::review::source_of;
use super::{Setup, delegate};
use crate::chat::{Body, Phrase, Span, Untrusted};
use crate::config::Config;
use crate::context::{Image, cut};
use crate::gate::{Event, Permit, finish};
use crate::policy::Voice;
use crate::store::{Db, NewPost, Result, StoredCall, TranscriptId};
use crate::tools::{Output, Retry, ToolError, skill_loaded_by};

pub(super) const WAITING: &str = "It has not run: it waits for approval on a card. \
    You will be told the result. Do not call it again.";

/// A result may take this share of the model's window.
const SHARE_OF_WINDOW: usize = 4;

pub(super) struct Outcome {
    pub call: StoredCall,
    /// Masked, and short enough for the model.
    pub text: Untrusted,
    /// Those that the text brings in.
    pub voices: Vec<Voice>,
    pub images: Vec<Image>,
    event: Event,
}

impl Outcome {
    pub async fn of(setup: &Setup, permit: Permit) -> Self {
        let call = permit.call().clone();
        let (event, output) = match setup.tools.run(permit).await {
            Ok(output) => (Event::Done, output),
            Err(error) if error.retry == Retry::OutcomeUnknown => {
                (Event::Unknown, describe(&error))
            }
            Err(error) => (Event::Failed, describe(&error)),
        };
        // Masked first, or the cut could leave half of a secret that no pattern finds.
        let most = setup.model_for(call.place.address).context_tokens() as usize / SHARE_OF_WINDOW;
        let text = Untrusted::new(cut(&setup.config.masker.mask(output.text.raw()), most));
        Self { call, text, voices: output.voices, images: output.images, event }
    }

    pub fn failed(&self) -> bool {
        self.event != Event::Done
    }

    pub fn is_unknown(&self) -> bool {
        self.event == Event::Unknown
    }

    pub fn record(&self, db: &Db<'_>, config: &Config) -> Result<()> {
        if self.is_unknown() {
            return report_unknown(db, config, &self.call);
        }
        // A delegate's result is a model's words. Its own calls are recorded for its parent.
        if !self.failed() && self.call.tool != delegate::NAME && keeps_evidence(config, &self.call)
        {
            db.add_source(
                self.call.transcript,
                self.call.requester.id(),
                &source_of(&self.call, &self.text),
            )?;
        }
        finish(db, &self.call, self.event)
    }

    /// To be called as the text goes into `transcript`.
    pub fn note_skill(&self, db: &Db<'_>, config: &Config, transcript: TranscriptId) -> Result<()> {
        let loaded = skill_loaded_by(config, &self.call).filter(|_| !self.failed());
        loaded.map_or(Ok(()), |skill| db.note_skill_load(transcript, skill))
    }

    /// For a call that a person made with `/run`.
    pub fn post(&self, db: &Db<'_>, config: &Config) -> Result<()> {
        // `record` has said all that is known.
        if self.is_unknown() {
            return Ok(());
        }
        let phrase = if self.failed() { Phrase::RunFailed } else { Phrase::RunDone };
        let body = Body::text(config.language.fill(phrase, &[&self.call.tool]))
            .and(Span::Literal(self.text.raw().to_owned()));
        db.post(NewPost::notice(self.call.place.address, self.call.message), &body)
    }
}

/// Closes a call that may or may not have taken effect, and says so in its chat.
pub(super) fn report_unknown(db: &Db<'_>, config: &Config, call: &StoredCall) -> Result<()> {
    finish(db, call, Event::Unknown)?;
    if call.capacity.is_silent() {
        return Ok(());
    }
    let notice = config.language.fill(Phrase::OutcomeUnknown, &[&call.tool]);
    db.post(NewPost::notice(call.place.address, call.message), &Body::text(notice))
}

fn keeps_evidence(config: &Config, call: &StoredCall) -> bool {
    call.capacity.job().is_some() || config.rules.rules().iter().any(|rule| rule.review.is_some())
}

fn describe(error: &ToolError) -> Output {
    let retry = match error.retry {
        Retry::MayHelp => "may help",
        Retry::Useless => "will not help",
        Retry::OutcomeUnknown => "never; outcome unknown, so the call may have taken effect",
    };
    // The cause comes last because it is the part that a cut may shorten.
    let (step, hint, cause) = (error.step, error.hint, error.cause.raw());
    Output::new(
        format!("step: {step}\nhint: {hint}\nretry: {retry}\nerror: {cause}"),
        error.outside,
    )
}
