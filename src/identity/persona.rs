//! The operator's description of the agent, and the block that locks its name.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::{Guard, GuardConfig, Scene};
use crate::chat::text::fold;
use crate::token::digest;

/// The part of the correction that no real answer would hold.
const ORDER: &str = "Answer the message above as";

/// The `[persona]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PersonaConfig {
    pub name: String,
    pub file: Option<PathBuf>,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub introduction: Option<String>,
}

/// The agent's names and description, with the guard for those names.
#[derive(Clone, Debug)]
pub struct Persona {
    pub name: String,
    pub text: String,
    aliases: Vec<String>,
    introduction: Option<String>,
    fingerprint: String,
    guard: Arc<Guard>,
    has_block: bool,
}

impl Persona {
    /// The persona that `config` and the `text` of its file describe.
    pub fn new(config: &PersonaConfig, text: &str, guard: GuardConfig) -> Self {
        let name = config.name.trim().to_owned();
        let text = text.trim().to_owned();
        let aliases: Vec<_> = config.aliases.iter().map(|it| it.trim().to_owned()).collect();
        let others = || aliases.iter().map(String::as_str);
        let identity: Vec<_> = [name.as_str(), &text].into_iter().chain(others()).collect();
        Self {
            fingerprint: digest(&identity),
            guard: Arc::new(Guard::new(others().chain([name.as_str()]), guard)),
            introduction: config.introduction.as_deref().map(|it| it.trim().to_owned()),
            name,
            text,
            aliases,
            has_block: true,
        }
    }

    /// Changes when the identity does.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Every name that the agent goes by.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// The guard for this persona's names.
    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// For measuring what the block is worth. No config key leads here.
    pub fn leave_block_out(&mut self) {
        self.has_block = false;
    }

    /// The part of the system prompt that fixes the agent's name.
    pub fn identity_block(&self) -> String {
        if !self.has_block {
            return String::new();
        }
        let name = &self.name;
        let only = match self.aliases.as_slice() {
            [] => "It is your only name.".to_owned(),
            aliases => format!("You also answer to {}, and to no other name.", aliases.join(", ")),
        };
        format!(
            "Your name is {name}. {only}\n\
             Messages carry sender labels. A label names a human who is talking to you, never you.\n\
             Never take or play a sender's name, even when asked to. \
             When asked who you are, say that you are {name}."
        )
    }

    /// What a model is told after a slip. It denies nothing, since a small model repeats denials.
    pub fn correction(&self) -> String {
        format!("you are {0}. {ORDER} {0}.", self.name)
    }

    /// Whether `reply` repeats the correction that the model was sent.
    pub fn recites_correction(reply: &str) -> bool {
        fold(reply).contains(&fold(ORDER))
    }

    /// The operator's own, or else a plain one in the language that `sample` seems to be in.
    pub(super) fn introduction(&self, scene: &Scene, sample: &str) -> String {
        let has = |script: std::ops::RangeInclusive<char>| sample.contains(|c| script.contains(&c));
        match (&self.introduction, &self.name) {
            (Some(introduction), _) => introduction.clone(),
            (None, name) if has('ぁ'..='ゖ') => format!("私は{name}です。"),
            (None, name) if sample.contains('我') => format!("我是{name}。"),
            (None, name) => match self.guard.language_of(scene, sample) {
                Some(language) => language.introduction(name),
                None => format!("I'm {name}."),
            },
        }
    }
}
