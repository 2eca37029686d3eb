//! The reply checks. Every word from a model passes them before it is shown or stored.

use crate::chat::{Body, Span};
use crate::config::Config;
use crate::context::{without_echoes, without_markup, without_reasoning, without_silence};
use crate::identity::Scene;

/// A model's words with no reasoning, echoed label, misnaming or secret. Platforms see to pings.
#[derive(Debug, Default)]
pub struct Checked(String);

/// Words that passed every check but the guard.
pub struct Slip(String);

/// The first step: `raw` without reasoning, markup for its server, echoed labels, or the word for silence.
pub(super) fn cleaned(raw: &str) -> String {
    let spoken = without_reasoning(raw);
    let for_people = without_markup(&spoken);
    let own = without_echoes(&for_people);
    without_silence(&own).trim().to_owned()
}

impl Checked {
    pub fn new(config: &Config, scene: &Scene, raw: &str) -> Result<Self, Slip> {
        let cleaned = cleaned(raw);
        let text = config.masker.mask(&cleaned);
        let guard = config.persona.guard();
        // Both are judged: the label is part of the slip in "[Ann] is a bot", and hides one in "[Ann] Ann."
        let bare = guard.without_label(scene, &text);
        let slips = |text: &str| !guard.slips(scene, text).is_empty();
        if slips(&text) || (bare.len() < text.len() && slips(bare)) {
            return Err(Slip(text.into_owned()));
        }
        Ok(Self(bare.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn body(&self) -> Body {
        let spans = (!self.is_empty()).then(|| Span::Markdown(self.0.clone()));
        Body { spans: spans.into_iter().collect(), buttons: Vec::new() }
    }
}

impl Slip {
    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn repair(self, config: &Config, scene: &Scene) -> Checked {
        let persona = &config.persona;
        let mended = persona.repair(scene, &self.0);
        Checked(persona.repair(scene, persona.guard().without_label(scene, &mended)))
    }
}
