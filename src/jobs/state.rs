//! What a job remembers between runs.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;

use crate::chat::text::first_chars;
use crate::domain::{JobState, RunOutcome, RunRow};
use crate::policy::Voice;

const KEYS_LAST: Duration = Duration::from_hours(30 * 24);
const MOST_KEYS: usize = 1000;
const MOST_LESSONS: usize = 10;
const KEY_CHARS: usize = 200;
const LESSON_CHARS: usize = 1000;
const FENCE: &str = "```state";

/// What a maker may put in a block at the end of its answer.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    cursor: Option<serde_json::Value>,
    keys: Vec<serde_json::Value>,
    lesson: Option<String>,
}

/// A closing block that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("the state block must be one JSON object at the very end: {0}")]
pub(super) struct BrokenBlock(#[from] serde_json::Error);

/// An answer's draft, and what its closing block adds to the state.
pub(super) fn split(answer: &str) -> Result<(&str, JobState), BrokenBlock> {
    let Some((draft, block)) = answer.rsplit_once(FENCE) else {
        return Ok((answer, JobState::default()));
    };
    let written: Written = serde_json::from_str(block.trim().trim_end_matches('`'))?;
    let text = |value: serde_json::Value| {
        first_chars(&value.as_str().map_or_else(|| value.to_string(), str::to_owned), KEY_CHARS)
            .to_owned()
    };
    let state = JobState {
        cursor: written.cursor.map(text),
        keys: written
            .keys
            .into_iter()
            .take(MOST_KEYS)
            .map(|key| (text(key), Timestamp::now()))
            .collect(),
        lessons: written.lesson.into_iter().filter(|it| !it.trim().is_empty()).collect(),
        ..JobState::default()
    };
    Ok((draft.trim(), state))
}

/// Adds what a run learned to its job's state.
pub(super) fn absorb(state: &mut JobState, row: &RunRow) {
    let learned = &row.run.learned;
    if matches!(row.outcome, RunOutcome::Reported | RunOutcome::Posted | RunOutcome::Quiet) {
        state.cursor = learned.cursor.clone().or(state.cursor.take());
        state.keys.extend(learned.keys.clone());
        state.last_error = None;
    } else {
        state.last_error =
            Some(format!("{:?}. {}", row.outcome, first_chars(&row.run.detail, LESSON_CHARS)));
    }
    state.lessons.extend(learned.lessons.iter().map(|it| first_chars(it, LESSON_CHARS).to_owned()));
    state.lessons.drain(..state.lessons.len().saturating_sub(MOST_LESSONS));
    // Only roles decide what a voice may do, so one voice for each set of them is enough.
    let roles: BTreeSet<_> =
        state.voices.iter().chain(&learned.voices).map(|it| it.roles.clone()).collect();
    state.voices = roles.into_iter().map(|roles| Voice { speaker: None, roles }).collect();
    prune(state, Timestamp::now());
}

fn prune(state: &mut JobState, now: Timestamp) {
    let mut times: Vec<_> = state.keys.values().copied().collect();
    times.sort_unstable();
    let too_many = times.iter().rev().nth(MOST_KEYS - 1).copied();
    let oldest = now.saturating_sub(KEYS_LAST).ok().max(too_many).unwrap_or(Timestamp::MIN);
    state.keys.retain(|_, handled| *handled >= oldest);
}

/// A job's state, for people to read.
pub fn markdown(state: &JobState) -> String {
    let list = |items: Vec<String>| match items.is_empty() {
        true => "None.\n".to_owned(),
        false => items.iter().map(|item| format!("- {}\n", item.replace('\n', "\n  "))).collect(),
    };
    let keys = state.keys.iter().map(|(key, at)| format!("{key} ({})", at.strftime("%Y-%m-%d")));
    let sections = [
        ("Cursor", state.cursor.iter().cloned().collect()),
        ("Last error", state.last_error.iter().cloned().collect()),
        ("Lessons", state.lessons.clone()),
        ("Handled", keys.collect()),
    ];
    sections.map(|(title, items)| format!("## {title}\n\n{}", list(items))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_go_after_thirty_days() {
        let day = |day: &str| format!("2026-{day}T00:00Z").parse::<Timestamp>().unwrap();
        let keys = [("old".to_owned(), day("01-01")), ("new".to_owned(), day("01-03"))].into();
        let mut state = JobState { keys, ..JobState::default() };
        prune(&mut state, day("02-01"));
        assert_eq!(Vec::from_iter(state.keys.keys()), ["new"]);
    }

    #[test]
    fn a_broken_block_is_never_posted_as_text() {
        assert!(split("News.\n```state\n{\"cursor\": }\n```").is_err());
        let (draft, state) =
            split("News.\n```state\n{\"cursor\": 7, \"keys\": [\"a\"]}\n```").unwrap();
        assert_eq!((draft, state.cursor.as_deref(), state.keys.len()), ("News.", Some("7"), 1));
    }
}
