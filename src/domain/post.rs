//! A message from the gateway, which may take several on a platform.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ids::{PostId, TranscriptId};
use crate::chat::{Address, Body, MessageId, Sealed, Span, UserId};
use crate::policy::Masker;

/// Where a post goes.
#[derive(Clone, Copy)]
pub struct NewPost {
    pub to: Address,
    pub reply_to: Option<MessageId>,
    /// The transcript whose voices are behind it.
    pub transcript: Option<TranscriptId>,
    /// Whose request it answers, so that quotes of it go when they are forgotten.
    pub requester: Option<UserId>,
    /// Whether it may pass a backlog of other posts.
    pub urgent: bool,
    /// The one person who should see it, where the platform can arrange that.
    pub only_for: Option<UserId>,
}

impl NewPost {
    /// For the gateway's own words, which carry no voice.
    pub fn notice(to: Address, reply_to: Option<MessageId>) -> Self {
        Self { to, reply_to, transcript: None, requester: None, urgent: false, only_for: None }
    }

    /// For words that a model wrote in `transcript`, at the request of `requester`.
    pub fn written(to: Address, transcript: TranscriptId, requester: UserId) -> Self {
        Self { transcript: Some(transcript), requester: Some(requester), ..Self::notice(to, None) }
    }
}

/// What should be on screen, and what is.
pub struct Post {
    pub id: PostId,
    pub head: NewPost,
    pub wording: Wording,
    pub revision: i64,
    /// One for each part that has gone out.
    pub shown: Vec<Shown>,
    pub nonce: String,
    pub at: Timestamp,
}

/// What a post says.
pub enum Wording {
    Plain(Body),
    Card(Sealed),
}

impl Wording {
    /// What to show. The gateway's notices may repeat what a person typed, so they are masked here.
    /// A model's words were masked by the reply checks, and a card is never touched.
    pub fn for_showing(&self, masker: &Masker) -> Body {
        let mut body = match self {
            Self::Card(card) => return card.body().clone(),
            Self::Plain(body) => body.clone(),
        };
        for span in &mut body.spans {
            if let Span::Text(text) | Span::Bold(text) | Span::Code(text) | Span::Literal(text) =
                span
            {
                *text = masker.mask(text).into_owned();
            }
        }
        body
    }
}

/// One part of a post that has gone out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    /// `None` if the platform never answered.
    pub message: Option<MessageId>,
    /// Of the part as it was sent.
    pub digest: String,
}
