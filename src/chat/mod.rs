//! The vocabulary of a chat: ids, senders, messages and untrusted text. No I/O.

mod badge;
mod body;
mod command;
mod event;
mod finding;
mod ids;
mod inbox;
mod moderation;
mod place;
mod platform;
pub mod text;

pub use badge::Badge;
pub use body::{
    Body, Button, Colour, Mention, OutgoingFile, Part, Sealed, Span, Style, StyleKind, clock,
};
pub use command::CommandName;
pub use event::{
    Answer, Attachment, AttachmentKind, Command, Incoming, Join, Mentioned, PastMessage, Press,
    Quote,
};
pub use finding::{Account, Finding, Health};
pub use ids::{Address, BadId, ChatId, MessageId, NativeId, UserId};
pub use inbox::{Inbox, NotStored};
pub use moderation::{Authority, Deed, PlatformRole, Right, Survey};
pub use place::{Audience, Captions, Place, PlaceKind, Sender, SenderKind};
pub use platform::{
    Checkup, DownloadError, Envelope, Files, History, LookupFailed, Messenger, Moderation, Places,
    Platform, Platforms, SendError, Standings, Stopped, Threads,
};
pub use text::{Name, Untrusted};

pub use crate::networks::Network;
