//! The vocabulary of a chat: ids, senders, messages and untrusted text. No I/O.

mod body;
mod command;
mod event;
mod finding;
mod ids;
mod phrases;
mod place;
mod platform;
pub mod text;

pub use body::{Body, Button, Mention, Part, Span, Style, StyleKind, TextFile};
pub use command::CommandName;
pub use event::{Answer, Attachment, AttachmentKind, Command, Incoming, Press, Quote};
pub use finding::{Account, Finding, Health};
pub use ids::{Address, Badge, ChatId, MessageId, Network, UserId};
pub use phrases::{Language, Phrase};
pub use place::{Audience, Place, PlaceKind, Sender, SenderKind};
pub use platform::{
    DownloadError, Envelope, Inbox, LookupFailed, NotStored, Platform, SendError, Stopped,
};
pub use text::{Name, Untrusted};
