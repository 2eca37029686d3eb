//! A text that is posted to its owner at a set time.

use jiff::Timestamp;

use super::ids::TranscriptId;
use crate::chat::{Name, Place, Untrusted, UserId};
use crate::policy::Voice;

/// All that is needed to post a reminder, so that no model and no tool runs when it is due.
#[derive(Clone, Debug)]
pub struct Reminder {
    pub owner: UserId,
    /// The owner's, as it was when the reminder was set.
    pub name: Name,
    /// Where it was set, which is where it is posted.
    pub place: Place,
    /// The one that its text was written in, whose voices a quote of it carries.
    pub transcript: TranscriptId,
    /// Those behind its text, without their names.
    pub voices: Vec<Voice>,
    /// It has passed the reply checks.
    pub text: Untrusted,
    pub due: Timestamp,
}
