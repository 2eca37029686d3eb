//! The options that pick rows of the audit log.

use clap::Args;
use jiff::Timestamp;

use crate::chat::{Address, UserId};
use crate::gate::{Event, Filter, parse_time};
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
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// Before this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Timestamp>,
}

impl From<Filters> for Filter {
    fn from(Filters { person, tool, outcome, session, call, since, until }: Filters) -> Self {
        let people = Vec::from_iter(person);
        let sessions = Vec::from_iter(session);
        Self { people, tool, outcomes: outcome, sessions, call, since, until }
    }
}

fn outcome(text: &str) -> Result<Event, serde_json::Error> {
    serde_json::from_value(text.trim().to_lowercase().into())
}
