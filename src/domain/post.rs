//! A message from the gateway, which may take several on a platform.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ids::{PostId, TranscriptId};
use crate::chat::{Address, Body, MessageId};

/// Where a post goes.
#[derive(Clone, Copy)]
pub struct NewPost {
    pub to: Address,
    pub reply_to: Option<MessageId>,
    /// The transcript whose voices are behind it.
    pub transcript: Option<TranscriptId>,
}

impl NewPost {
    /// For the gateway's own words, which carry no voice.
    pub fn notice(to: Address, reply_to: Option<MessageId>) -> Self {
        Self { to, reply_to, transcript: None }
    }
}

/// What should be on screen, and what is.
pub struct Post {
    pub id: PostId,
    pub head: NewPost,
    pub body: Body,
    pub revision: i64,
    /// One for each part that has gone out.
    pub shown: Vec<Shown>,
    pub nonce: String,
    pub at: Timestamp,
}

/// One part of a post that has gone out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    /// `None` if the platform never answered.
    pub message: Option<MessageId>,
    /// Of the part as it was sent.
    pub digest: String,
}
