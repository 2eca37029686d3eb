//! How a call ended, in words for the model and for people.

use super::review::source_of;
use crate::chat::{Body, Span, Untrusted};
use crate::config::Config;
use crate::context::{Image, cut};
use crate::domain::{Call, TranscriptId};
use crate::gate::{Event, finish};
use crate::i18n::Phrase;
use crate::policy::Voice;
use crate::services::Services;
use crate::store::{Db, Result};
use crate::tools::{Output, OutputKind, Retry, ToolError};

/// What the model is told in place of the result of a call that is on a card.
pub const WAITING: &str = "It has not run: it waits for approval on a card. \
    You will be told the result. Do not call it again.";

/// A call that has run, with its result.
pub struct Outcome {
    pub call: Call,
    /// Masked, and short enough for the model.
    pub text: Untrusted,
    /// Those that the text brings in.
    pub voices: Vec<Voice>,
    pub images: Vec<Image>,
    /// Why it failed, for people.
    failure: Option<Untrusted>,
    kind: OutputKind,
    event: Event,
}

impl Outcome {
    /// Masks and shortens what the tool returned.
    pub(super) fn new(services: &Services, call: Call, result: Result<Output, ToolError>) -> Self {
        let language = services.config.at(call.address()).language;
        let failure = result.as_ref().err().map(|error| error.explain(language));
        let (event, output) = match result {
            Ok(output) => (Event::Done, output),
            Err(error) if error.retry == Retry::OutcomeUnknown => {
                (Event::Unknown, describe(&error))
            }
            Err(error) => (Event::Failed, describe(&error)),
        };
        // Masked first, or the cut could leave half of a secret that no pattern finds.
        let most = services.window(call.address()).result();
        let fit =
            |text: Untrusted| Untrusted::new(cut(&services.config.masker.mask(text.raw()), most));
        let Output { text, voices, images, kind } = output;
        Self { call, text: fit(text), voices, images, failure: failure.map(fit), kind, event }
    }

    /// Whether it did not succeed, or may not have.
    pub fn failed(&self) -> bool {
        self.event != Event::Done
    }

    /// Whether it may or may not have taken effect.
    pub fn is_unknown(&self) -> bool {
        self.event == Event::Unknown
    }

    /// Closes the call, and keeps its result as evidence where a review or an answer may need that.
    pub fn record(&self, db: &Db<'_>, config: &Config) -> Result<()> {
        if self.is_unknown() {
            return report_unknown(db, config, &self.call);
        }
        // A delegate's result is a model's words. Its own calls are recorded for its parent.
        if !self.failed() && self.kind != OutputKind::ModelsWords {
            let call = &self.call;
            let source = || source_of(call, &self.text, &self.kind);
            if self.kind == OutputKind::Passages || db.sources().has_citable(call)? {
                db.sources().add_citable(call, &source())?;
            } else if keeps_evidence(config, call) {
                db.sources().add(call.transcript, call.requester.id(), &source())?;
            }
        }
        finish(db, &self.call, self.event)
    }

    /// Records that a skill's instructions go into `transcript`, if that is what the text is.
    pub fn note_skill(&self, db: &Db<'_>, config: &Config, transcript: TranscriptId) -> Result<()> {
        let OutputKind::Skill(name) = &self.kind else { return Ok(()) };
        let loaded = config.skills.get(name);
        loaded.map_or(Ok(()), |skill| db.skills().note_load(transcript, skill))
    }

    /// Posts the result of a call that a person made with `/run`.
    pub fn post(&self, db: &Db<'_>, config: &Config) -> Result<()> {
        // `record` has said all that is known.
        if self.is_unknown() {
            return Ok(());
        }
        let tool = &self.call.tool;
        let phrase =
            if self.failed() { Phrase::RunFailed { tool } } else { Phrase::RunDone { tool } };
        let body = Body::text(config.at(self.call.address()).language.say(phrase))
            .and(Span::Literal(self.failure.as_ref().unwrap_or(&self.text).raw().to_owned()));
        db.outbox().post(self.call.notice(), &body)
    }
}

/// Closes a call that may or may not have taken effect, and says so in its chat.
pub(super) fn report_unknown(db: &Db<'_>, config: &Config, call: &Call) -> Result<()> {
    finish(db, call, Event::Unknown)?;
    if call.capacity.is_silent() {
        return Ok(());
    }
    let notice =
        config.at(call.address()).language.say(Phrase::OutcomeUnknown { tool: &call.tool });
    db.outbox().post(call.notice(), &Body::text(notice))
}

fn keeps_evidence(config: &Config, call: &Call) -> bool {
    let rules = config.at(call.address()).rules;
    call.capacity.job().is_some() || rules.rules().iter().any(|rule| rule.review.is_some())
}

fn describe(error: &ToolError) -> Output {
    let retry = match error.retry {
        Retry::MayHelp => "may help",
        Retry::Useless => "will not help",
        Retry::OutcomeUnknown => "never; outcome unknown, so the call may have taken effect",
    };
    // The cause comes last because it is the part that a cut may shorten.
    let step = error.step;
    let hint = error.hint;
    let cause = error.cause.raw();
    Output::new(
        format!("step: {step}\nhint: {hint}\nretry: {retry}\nerror: {cause}"),
        error.outside,
    )
}
