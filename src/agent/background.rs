//! Work that no message asked for and that speaks to nobody, as a job's is.

use super::checks::Checked;
use super::ending::{Ending, Flaw};
use super::parts::Agent;
use crate::domain::Turn;
use crate::services::Services;
use crate::store::StoreError;

/// Why background work gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Unfinished {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the answer hit the model's length limit")]
    CutShort,
    #[error("the model's server passed a tool call on as text")]
    UnparsedCall,
    #[error("it used up its {0} rounds of tool calls")]
    OutOfRounds(u32),
    #[error("its tokens for today are used up")]
    OutOfTokens,
    /// The model's error, with secrets masked.
    #[error("{0}")]
    Model(String),
}

impl Agent {
    /// Has the model work on `turn`'s transcript until it answers, waiting out any cards.
    pub async fn run_in_background(
        &self,
        services: &Services,
        turn: &Turn,
    ) -> Result<Checked, Unfinished> {
        loop {
            return Err(match self.run_turn(services, turn, None, |_, _| Ok(())).await? {
                Ending::Answered { reply, flaw: None } => return Ok(reply),
                Ending::Waiting => {
                    self.cards.settled(turn.id, |_| true).await?;
                    continue;
                }
                Ending::Answered { flaw: Some(Flaw::CutShort), .. } => Unfinished::CutShort,
                Ending::Answered { flaw: Some(Flaw::UnparsedCall), .. } => Unfinished::UnparsedCall,
                Ending::OutOfRounds { rounds, .. } => Unfinished::OutOfRounds(rounds),
                Ending::OutOfTokens => Unfinished::OutOfTokens,
                Ending::Failed(error) => {
                    Unfinished::Model(services.config.masker.mask(&error.to_string()).into_owned())
                }
            });
        }
    }
}
