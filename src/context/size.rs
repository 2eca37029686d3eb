//! The estimated size of a prompt and its parts.

use super::tokens::{estimate_tokens, least_tokens};
use super::{Message, Prompt, Text, ToolSpec};

/// What a chat template adds to each message.
const MESSAGE_OVERHEAD: usize = 4;
/// About the most that providers charge for a picture.
pub(super) const IMAGE_TOKENS: usize = 1600;

impl Message {
    /// Its words, without any calls.
    pub fn text(&self) -> &str {
        self.words()
    }

    fn words(&self) -> &Text {
        match self {
            Self::User { text, .. } | Self::Assistant { text, .. } | Self::Tool { text, .. } => {
                text
            }
        }
    }

    /// An estimate of what the message takes in a prompt.
    pub fn tokens(&self) -> usize {
        let calls = match self {
            Self::Assistant { calls, .. } => calls.as_slice(),
            Self::User { text, images } => {
                return MESSAGE_OVERHEAD + text.tokens() + images.len() * IMAGE_TOKENS;
            }
            Self::Tool { .. } => &[],
        };
        let call_tokens = calls.iter().map(|call| {
            MESSAGE_OVERHEAD + estimate_tokens(&call.name) + estimate_tokens(&call.arguments)
        });
        MESSAGE_OVERHEAD + self.words().tokens() + call_tokens.sum::<usize>()
    }
}

impl ToolSpec {
    /// An estimate of what the tool's description and schema take in a prompt.
    pub fn tokens(&self) -> usize {
        let words = estimate_tokens(&self.name) + estimate_tokens(&self.description);
        MESSAGE_OVERHEAD + words + self.schema.tokens()
    }
}

impl Prompt {
    /// A server that counts fewer tokens than this has dropped part of the prompt.
    pub fn least_tokens(&self) -> usize {
        let messages = self.messages.iter().map(|it| it.words().least_tokens());
        least_tokens(&self.system) + messages.sum::<usize>()
    }

    /// An estimate of the whole prompt.
    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.system)
            + self.tools.iter().map(|tool| tool.tokens()).sum::<usize>()
            + self.messages.iter().map(Message::tokens).sum::<usize>()
    }
}
