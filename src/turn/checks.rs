//! The reply checks. Every word from a model passes them before it is shown or stored.

use super::reasoning::without_reasoning;
use crate::chat::{Body, Span};
use crate::config::Config;
use crate::context::{SILENT, without_echoes};

/// A model's words with no reasoning, no echoed label and no secret. Platforms see to pings.
#[derive(Debug, Default)]
pub(super) struct Checked(String);

impl Checked {
    pub fn new(config: &Config, raw: &str) -> Self {
        let spoken = without_reasoning(raw);
        let own = without_echoes(&spoken);
        let text = own.trim();
        let text = text.strip_prefix(SILENT).or(text.strip_suffix(SILENT)).unwrap_or(text);
        Self(config.masker.mask(text.trim()).into_owned())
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
