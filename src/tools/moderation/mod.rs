//! Platform actions: the tools that use the bot's rights on members and messages. The gate checks
//! whose rights a call rests on, from the details that these tools look up.

mod arguments;
mod members;
mod messages;
mod roles;
mod scene;

use std::sync::Arc;

pub use self::scene::{Plan, Scene};
use super::{BuiltIn, Tool};

/// Those that need to know who wrote a message.
pub const MESSAGE_TOOLS: [&str; 4] =
    [messages::Delete::NAME, messages::Purge::NAME, messages::Pin::NAME, messages::React::NAME];

/// Those that `/undo` may call.
pub const REVERSING_TOOLS: [&str; 7] = [
    members::TimeOut::NAME,
    members::Ban::NAME,
    members::Unban::NAME,
    messages::Pin::NAME,
    messages::React::NAME,
    roles::AddRole::NAME,
    roles::RemoveRole::NAME,
];

/// All but the poll, whose text must pass the reply checks.
pub fn moderation_tools() -> [Arc<dyn Tool>; 10] {
    [
        members::TimeOut.into_tool(),
        members::Kick.into_tool(),
        members::Ban.into_tool(),
        members::Unban.into_tool(),
        messages::Delete.into_tool(),
        messages::Purge.into_tool(),
        messages::Pin.into_tool(),
        messages::React.into_tool(),
        roles::AddRole.into_tool(),
        roles::RemoveRole.into_tool(),
    ]
}
