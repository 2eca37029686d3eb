//! The error codes in Discord's refusals.

pub const UNKNOWN_CHANNEL: u32 = 10003;
pub const UNKNOWN_MEMBER: u32 = 10007;
pub const UNKNOWN_MESSAGE: u32 = 10008;
pub const UNKNOWN_USER: u32 = 10013;
pub const IS_A_FORUM: u32 = 40058;
pub const NOT_A_TEXT_CHANNEL: u32 = 50008;
pub const REPLY_NEEDS_HISTORY: u32 = 160_002;
pub const HAS_A_THREAD: u32 = 160_004;

/// What the operator can do, where Discord's own message does not say.
pub fn remedy(code: u32) -> &'static str {
    match code {
        UNKNOWN_CHANNEL => "; the channel or thread has been deleted",
        40067 => "; turn off Require Tags in the forum, or name one of its posts",
        50001 => "; give the bot View Channel there",
        50013 => "; give the bot the permissions that docs/discord.md lists",
        160_005 => "; unlock the thread, or give the bot Manage Threads",
        _ => "",
    }
}
