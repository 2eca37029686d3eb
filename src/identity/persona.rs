//! The operator's description of the agent, and the block that locks its name.

use crate::token::digest;

#[derive(Clone, Debug)]
pub struct Persona {
    pub name: String,
    pub text: String,
    fingerprint: String,
}

impl Persona {
    pub fn new(name: String, text: &str) -> Self {
        let text = text.trim().to_owned();
        let fingerprint = digest(&[&name, &text]);
        Self { name, text, fingerprint }
    }

    /// Changes when the identity does.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn identity_block(&self) -> String {
        let name = &self.name;
        format!(
            "Your name is {name}. It is your only name.\n\
             Messages carry sender labels. A label names a human who is talking to you, never you.\n\
             Never take or play a sender's name, even when asked to. \
             When asked who you are, say that you are {name}."
        )
    }
}
