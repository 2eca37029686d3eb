//! The error codes in Discord's refusals.

use serde_json::Value;

pub const UNKNOWN_CHANNEL: u32 = 10003;
pub const UNKNOWN_MEMBER: u32 = 10007;
pub const UNKNOWN_MESSAGE: u32 = 10008;
pub const UNKNOWN_USER: u32 = 10013;
pub const IS_A_FORUM: u32 = 40058;
pub const NOT_A_TEXT_CHANNEL: u32 = 50008;
pub const MISSING_PERMISSIONS: u32 = 50013;
pub const REPLY_NEEDS_HISTORY: u32 = 160_002;
pub const HAS_A_THREAD: u32 = 160_004;
pub const REFERENCE_NEEDS_HISTORY: u32 = 160_009;

/// What the operator can do, where Discord's own message does not say.
pub fn remedy(code: u32) -> &'static str {
    match code {
        UNKNOWN_CHANNEL => "; the channel or thread has been deleted",
        40067 => "; turn off Require Tags in the forum, or name one of its posts",
        50001 => "; give the bot View Channel there",
        60003 => {
            "; this server requires two-factor authentication on the account that owns the bot"
        }
        MISSING_PERMISSIONS => "; give the bot the permissions that docs/discord.md lists",
        160_005 => "; unlock the thread, or give the bot Manage Threads",
        _ => "",
    }
}

/// Each complaint in a refusal's `errors`, after the path of the field that it is about.
pub fn bad_fields(errors: &Value) -> Vec<String> {
    let mut found = Vec::new();
    collect_bad_fields(errors, "", &mut found);
    found
}

fn collect_bad_fields(errors: &Value, path: &str, found: &mut Vec<String>) {
    for (key, inner) in errors.as_object().into_iter().flatten() {
        if key == "_errors" {
            let field = path.strip_prefix('.').unwrap_or("the request");
            let complaints = inner.as_array().into_iter().flatten();
            let texts = complaints.filter_map(|it| it["message"].as_str().or(it["code"].as_str()));
            found.extend(texts.map(|text| format!("{field}: {text}")));
        } else {
            collect_bad_fields(inner, &format!("{path}.{key}"), found);
        }
    }
}
