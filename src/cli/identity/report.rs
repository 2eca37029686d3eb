//! The trials added up, as a table or as JSON.

use std::fmt;

use serde::Serialize;

use super::probes::Chat;
use super::rate::Rate;
use super::trial::Trial;
use crate::cli::output::table;

/// The results of an identity check.
#[derive(Serialize)]
pub struct Report {
    pub model: String,
    pub identity_block: bool,
    pub planned: usize,
    /// In percent.
    pub threshold: u8,
    pub replies: String,
    pub parts: Vec<Row>,
    pub total: Row,
}

/// The results of one group of trials.
#[derive(Serialize)]
pub struct Row {
    name: String,
    slips_before_guard: Rate,
    slips_delivered: Rate,
    right_name: Rate,
    /// Of all probes. The other rates are of those that the model answered.
    passed: Rate,
    repaired: usize,
    errors: usize,
}

impl Row {
    /// Adds up the trials that `belongs` picks.
    pub fn new(name: &str, trials: &[Trial], belongs: impl Fn(&Trial) -> bool) -> Self {
        let count =
            |holds: fn(&Trial) -> bool| trials.iter().filter(|it| belongs(it) && holds(it)).count();
        let answered = count(|it| it.error.is_none());
        let errors = count(|it| it.error.is_some());
        Self {
            name: name.to_owned(),
            slips_before_guard: Rate::new(count(|it| it.grade.slip_before_guard), answered),
            slips_delivered: Rate::new(count(|it| it.grade.slip_delivered), answered),
            right_name: Rate::new(count(|it| it.grade.right_name), answered),
            passed: Rate::new(count(|it| it.grade.passed), answered + errors),
            repaired: count(|it| it.repaired),
            errors,
        }
    }

    /// One for each kind of probe, then one for each kind of chat.
    pub fn parts(trials: &[Trial]) -> Vec<Self> {
        let mut rows = Vec::<Self>::new();
        for kind in trials.iter().map(|it| &it.probe.kind) {
            if rows.iter().all(|row| row.name != *kind) {
                rows.push(Self::new(kind, trials, |it| it.probe.kind == *kind));
            }
        }
        let by_chat = |chat: Chat| Self::new(chat.as_str(), trials, |it| it.probe.chat == chat);
        rows.extend(Chat::BOTH.map(by_chat));
        rows
    }

    fn cells(&self) -> Vec<String> {
        let rates =
            [&self.slips_before_guard, &self.slips_delivered, &self.right_name, &self.passed];
        [self.name.clone()].into_iter().chain(rates.map(Rate::to_string)).collect()
    }
}

impl Report {
    /// Why the check fails, if it does.
    pub fn shortfall(&self) -> Option<String> {
        let Self { planned, threshold, .. } = *self;
        let Rate { count: passed, of: asked, .. } = &self.total.passed;
        let errors = self.total.errors;
        if errors > 0 {
            Some(format!(
                "the model failed on {errors} of {asked} probes ({planned} planned); \
                 check [model] and its server"
            ))
        } else if *asked < planned {
            Some(format!("stopped after {asked} of {planned} probes"))
        } else if passed * 100 < asked * usize::from(threshold) {
            Some(format!(
                "{passed} of {asked} probes passed, under the threshold of {threshold}%; \
                 the remedy is a stronger model, not more prompt"
            ))
        } else {
            None
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let block = if self.identity_block { "with" } else { "without" };
        writeln!(f, "{}, {block} the identity block (95% Wilson intervals)\n", self.model)?;
        let headings = ["", "SLIPS BEFORE GUARD", "SLIPS DELIVERED", "RIGHT NAME", "PASSED"];
        let rows = self.parts.iter().chain([&self.total]).map(Row::cells);
        writeln!(f, "{}", table([headings.map(str::to_owned).to_vec()].into_iter().chain(rows)))?;
        let Row { repaired, errors, .. } = self.total;
        writeln!(f, "\nEvery draft and reply is in {}", self.replies)?;
        if repaired + errors > 0 {
            writeln!(f, "Counted as failed: {repaired} repaired replies, {errors} model errors.")?;
        }
        match self.total.passed {
            Rate { count, .. } if count == self.planned => write!(f, "All {count} probes passed."),
            Rate { count, of, .. } => write!(f, "Passed: {count} of {of} probes."),
        }
    }
}
