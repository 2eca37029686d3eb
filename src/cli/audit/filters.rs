//! The options that pick rows of the audit log.

use clap::Args;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::chat::{Address, UserId};
use crate::config::parse_duration;
use crate::gate::{Event, Filter};
use crate::policy::Glob;

/// The options that a row must match.
#[derive(Args)]
pub struct Filters {
    /// Rows in which this person requested, approved or acted, such as telegram:1001
    #[arg(long, value_name = "ID")]
    person: Option<UserId>,
    /// A tool's name, in which * and ? are wild
    #[arg(long, value_name = "NAME", value_parser = |it: &str| Glob::try_from(it.to_owned()))]
    tool: Option<Glob>,
    /// One or more, such as refused,denied
    #[arg(long, value_delimiter = ',', value_parser = outcome)]
    outcome: Vec<Event>,
    /// A chat with its threads and topics, or one of those
    #[arg(long, value_name = "CHAT")]
    session: Option<Address>,
    /// The rows of one call, by the id on its card
    #[arg(long, value_name = "ID")]
    call: Option<String>,
    /// From this time: 2026-03-01, "2026-03-01 14:30" (UTC), or as long ago as 7d
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<Timestamp>,
    /// Before this time
    #[arg(long, value_name = "TIME", value_parser = time)]
    until: Option<Timestamp>,
}

impl From<Filters> for Filter {
    fn from(Filters { person, tool, outcome, session, call, since, until }: Filters) -> Self {
        Self { person, tool, outcomes: outcome, session, call, since, until }
    }
}

fn outcome(text: &str) -> Result<Event, serde_json::Error> {
    serde_json::from_value(text.trim().to_lowercase().into())
}

/// A text that is neither a time nor an age.
#[derive(Debug, thiserror::Error)]
#[error("write a time such as 2026-03-01 or 2026-03-01T14:30+08:00, or an age such as 7d")]
struct BadTime;

fn time(text: &str) -> Result<Timestamp, BadTime> {
    let text = text.trim();
    let in_utc = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let ago = || Timestamp::now().checked_sub(parse_duration(text).ok()?).ok();
    (text.parse().ok().or_else(in_utc).or_else(ago)).ok_or(BadTime)
}
