//! A row of the audit log, as it is listed and exported.

use serde::Serialize;

use crate::cli::Failure;
use crate::gate::{Party, Record};

#[derive(Serialize)]
pub(super) struct Line {
    pub row: i64,
    #[serde(flatten)]
    pub record: Record,
    pub hash: String,
}

pub(super) type Lines<'a> = &'a mut dyn Iterator<Item = Result<Line, Failure>>;

pub(super) fn captions<'a>(parties: impl IntoIterator<Item = &'a Party>) -> String {
    let caption = |party: &Party| match (&party.name, party.id) {
        (Some(name), Some(id)) => format!("{} ({id})", name.as_str()),
        _ => "outside text".to_owned(),
    };
    parties.into_iter().map(caption).collect::<Vec<_>>().join(", ")
}
