//! Why an agent gave no answer.

use std::io;
use std::time::Duration;

use serde_json::Value;

use super::incoming::{AuthMethod, ResponseError};
use crate::backend::ModelError;

/// The code with which an agent asks for `authenticate`.
const AUTHENTICATION_REQUIRED: i64 = -32000;

/// A failure of an agent, worded for its operator.
#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error("the agent has no `command`")]
    NoCommand,
    #[error("cannot start the agent {program}: {cause}; check `command`")]
    Start { program: String, cause: io::Error },
    #[error("cannot set up the agent's folder: {0}")]
    Folder(#[from] io::Error),
    #[error("the agent has exited; RUST_LOG=doorkeep::agent=debug shows its log")]
    Exited,
    #[error("the agent was silent for {0:?}; see `timeout`")]
    Silent(Duration),
    #[error(
        "the agent speaks version {theirs} of the Agent Client Protocol, and doorkeep version \
         {ours}; use a release of the agent that speaks version {ours}"
    )]
    Version { theirs: Value, ours: u32 },
    #[error(
        "the agent wants to authenticate first ({said}), which doorkeep cannot do for it; sign in \
         with the agent's own command as the user that runs doorkeep, or pass its key with \
         `secret_env`{offers}"
    )]
    SignIn { said: String, offers: String },
    #[error("the agent failed at {method}: {said}")]
    Failed { method: &'static str, said: String },
    #[error("the agent's answer is over 1 MiB")]
    TooLong,
    #[error("the agent stopped before it answered ({0})")]
    Unfinished(&'static str),
    #[error("the agent refused to go on with this request")]
    Refused,
}

impl AgentError {
    /// Reads the `error` of a response. `sign_ins` are the `authMethods` that the agent gave.
    pub fn from_response(
        method: &'static str,
        error: &ResponseError,
        sign_ins: &[AuthMethod],
    ) -> Self {
        let said = error.message.as_deref().unwrap_or("it gave no reason").to_owned();
        if error.code != AUTHENTICATION_REQUIRED {
            return Self::Failed { method, said };
        }
        let offer = |it: &AuthMethod| {
            let name = it.name.as_ref().or(it.id.as_ref())?;
            let how = it.description.as_ref().map(|how| format!(" ({how})"));
            Some(format!(". It offers: {name}{}", how.unwrap_or_default()))
        };
        let offers = sign_ins.iter().filter_map(offer).collect();
        Self::SignIn { said, offers }
    }
}

/// A failure is never transient: asked again, an agent would repeat what it did by itself.
impl From<AgentError> for ModelError {
    fn from(error: AgentError) -> Self {
        match error {
            AgentError::Refused => Self::Refused(error.to_string()),
            _ => Self::Permanent(error.to_string()),
        }
    }
}
