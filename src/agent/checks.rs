//! The reply checks. Every word from a model passes them before it is shown or stored.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::members::names;
use crate::chat::{Address, Body, Span};
use crate::config::Config;
use crate::context::{without_echoes, without_markup, without_reasoning, without_silence};
use crate::domain::Call;
use crate::identity::{Persona, Scene};
use crate::policy::Masker;
use crate::store::{Db, Result};
use crate::tools::ToolError;

#[expect(clippy::expect_used, reason = "a literal, which the tests compile")]
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"!?\[(?<words>[^\[\]]*)\]\([^()]*\)").expect("the pattern compiles")
});

/// A model's words with no reasoning, echoed label, misnaming or secret. Platforms see to pings.
#[derive(Debug, Default)]
pub struct Checked(String);

/// Words that passed every check but the guard.
pub struct Slip {
    text: String,
    /// The judge found it, so no pattern can say where it is.
    is_judged: bool,
}

/// The first step: `raw` without reasoning, markup for its server, echoed labels, or the word for silence.
pub(super) fn cleaned(raw: &str) -> String {
    let spoken = without_reasoning(raw);
    let for_people = without_markup(&spoken);
    let own = without_echoes(&for_people);
    without_silence(&own).trim().to_owned()
}

/// The checks for replies in one chat to one request.
pub struct ReplyChecks<'a> {
    pub persona: &'a Persona,
    pub masker: &'a Masker,
    scene: Scene,
}

impl<'a> ReplyChecks<'a> {
    /// With the persona of the chat `at`.
    pub fn new(config: &'a Config, at: Address, scene: Scene) -> Self {
        Self { persona: config.at(at).persona, masker: &config.masker, scene }
    }

    /// `raw` as it may be shown, unless the model has misnamed itself in it.
    pub fn check(&self, raw: &str) -> Result<Checked, Slip> {
        let cleaned = cleaned(raw);
        let checked = self.check_text(&self.masker.mask(&cleaned))?;
        // A link shows only its words, so it could join the halves of a name or of a secret.
        let Cow::Owned(shown) = LINK.replace_all(&checked.0, "$words") else { return Ok(checked) };
        match self.masker.mask(&shown) {
            Cow::Owned(masked) => self.check_text(&masked),
            Cow::Borrowed(shown) => self.check_text(shown).map(|_| checked),
        }
    }

    fn check_text(&self, text: &str) -> Result<Checked, Slip> {
        let guard = self.persona.guard();
        // Both are judged: the label is part of the slip in "[Ann] is a bot", and hides one in "[Ann] Ann."
        let bare = guard.without_label(&self.scene, text);
        let slips = |text: &str| !guard.slips(&self.scene, text).is_empty();
        if slips(text) || (bare.len() < text.len() && slips(bare)) {
            return Err(Slip { text: text.to_owned(), is_judged: false });
        }
        Ok(Checked(bare.to_owned()))
    }

    /// Whether `reply` holds a member's name and not the agent's.
    pub fn is_in_doubt(&self, reply: &Checked) -> bool {
        !self.persona.guard().doubts(&self.scene, &reply.0).is_empty()
    }

    /// `slip` with the agent's introduction in place of the wrong name.
    pub fn repair(&self, slip: Slip) -> Checked {
        let repaired = match slip.is_judged {
            true => self.persona.repair_doubts(&self.scene, &slip.text),
            false => self.persona.repair(&self.scene, &slip.text),
        };
        let bare = self.persona.guard().without_label(&self.scene, &repaired);
        Checked(self.persona.repair(&self.scene, bare))
    }
}

impl Checked {
    /// The words.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether nothing is left to show.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words as a message.
    pub fn body(&self) -> Body {
        let spans = (!self.is_empty()).then(|| Span::Markdown(self.0.clone()));
        Body { spans: spans.into_iter().collect(), buttons: Vec::new() }
    }
}

impl Slip {
    /// A reply that the judge turned down.
    pub fn judged(reply: Checked) -> Self {
        Self { text: reply.0, is_judged: true }
    }

    /// The words, with secrets masked.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// `text`, which `call` would post, if it passes the reply checks.
pub(super) fn checked_for_call(
    db: &Db<'_>,
    config: &Config,
    call: &Call,
    text: &str,
) -> Result<Checked, ToolError> {
    let scene = Scene::new(&names(db, call.transcript, &call.requester.sender.name)?, "");
    let checks = ReplyChecks::new(config, call.address(), scene);
    checks.check(text).map_err(|_| {
        let cause = format!("the text gives you a name other than {}", checks.persona.name);
        ToolError::new("check", cause, "write it under your own name")
    })
}
