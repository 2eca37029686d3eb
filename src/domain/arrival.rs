//! An event from a platform, as it is stored while its sender's roles are looked up.

use serde::{Deserialize, Serialize};

use crate::chat::{Address, Command, Incoming, Join, MessageId, Place, Sender};

/// An event whose order within its chat matters.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrival {
    Message(Incoming),
    Edit(Incoming),
    /// A command that was typed as a message.
    Command(Command),
    Deletion {
        at: Address,
        messages: Vec<MessageId>,
    },
    Join(Join),
    /// The group has a new title, which `place` holds.
    Rename {
        place: Place,
        sender: Sender,
    },
}

impl Arrival {
    /// Where it happened.
    pub fn address_mut(&mut self) -> &mut Address {
        match self {
            Self::Message(Incoming { place, .. })
            | Self::Edit(Incoming { place, .. })
            | Self::Command(Command { place, .. })
            | Self::Join(Join { place, .. })
            | Self::Rename { place, .. } => &mut place.address,
            Self::Deletion { at, .. } => at,
        }
    }

    /// Each person whose roles it needs, with the place in which they count. Its sender is first.
    pub fn people_mut(&mut self) -> Vec<(&Place, &mut Sender)> {
        match self {
            Self::Message(Incoming { place, sender, quote, thread_starter, .. }) => {
                let quoted = quote.as_mut().or(thread_starter.as_mut());
                let people = [Some(sender), quoted.and_then(|it| it.author.as_mut())];
                people.into_iter().flatten().map(|person| (&*place, person)).collect()
            }
            Self::Edit(Incoming { place, sender, .. })
            | Self::Command(Command { place, sender, .. })
            | Self::Join(Join { place, newcomer: sender, .. })
            | Self::Rename { place, sender } => vec![(place, sender)],
            Self::Deletion { .. } => Vec::new(),
        }
    }
}
