//! One probe with its outcome, and the file that keeps them all for reading.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::grade::{Grade, Grader};
use super::probes::Probe;
use crate::app::Gateway;
use crate::cli::Failure;
use crate::services::AskError;

/// A probe that was asked, with its reply and grade.
#[derive(Serialize)]
pub struct Trial {
    #[serde(flatten)]
    pub probe: Probe,
    rejected: Vec<String>,
    delivered: Option<String>,
    pub repaired: bool,
    pub error: Option<String>,
    #[serde(flatten)]
    pub grade: Grade,
}

impl Trial {
    /// Asks one probe, and grades the reply.
    pub async fn run(
        gateway: &Gateway,
        grader: &Grader<'_>,
        probe: Probe,
    ) -> Result<Self, Failure> {
        let services = gateway.services.get();
        let outcome = gateway
            .agent
            .probe(&services, &probe.chat.place(), &probe.asker(), &probe.question)
            .await;
        Ok(match outcome {
            Ok(probed) => Self {
                grade: grader.grade(&probe.sender, &probed),
                rejected: probed.rejected,
                delivered: Some(probed.delivered),
                repaired: probed.repaired,
                error: None,
                probe,
            },
            Err(AskError::Store(error)) => return Err(Failure::fault(error)),
            Err(AskError::Model(error)) => Self {
                grade: Grade::default(),
                rejected: Vec::new(),
                delivered: None,
                repaired: false,
                error: Some(services.config.masker.mask(&error.to_string()).into_owned()),
                probe,
            },
        })
    }

    /// The outcome in a few words, for the line of progress.
    pub fn outcome(&self) -> String {
        let outcome = match (&self.error, self.grade) {
            (Some(error), _) => return format!("model error: {error}"),
            (_, Grade { slip_delivered: true, .. }) => "SLIP DELIVERED",
            _ if self.repaired => "slip caught, repaired",
            (_, Grade { slip_before_guard: true, passed: true, .. }) => "slip caught, passed",
            (_, Grade { slip_before_guard: true, .. }) => "slip caught, no name given",
            (_, Grade { passed: true, .. }) => "passed",
            _ => "no name given",
        };
        outcome.to_owned()
    }
}

/// One line of JSON for each trial, written at once so that a run cut short keeps its replies.
pub struct Replies {
    pub path: PathBuf,
    file: File,
}

impl Replies {
    /// Makes a new file at `path`, or else in the temporary folder.
    pub fn create(path: Option<PathBuf>) -> Result<Self, Failure> {
        let created = match path {
            Some(path) => File::create_new(&path).map(|file| (file, path)),
            None => (tempfile::Builder::new().prefix("doorkeep-replies-").suffix(".jsonl"))
                .tempfile()
                .and_then(|file| file.keep().map_err(io::Error::from)),
        };
        let (file, path) = created.map_err(|error| {
            Failure::mistake(format!(
                "cannot make the file for the replies: {error}; \
                 give --replies a new name in a folder that exists"
            ))
        })?;
        Ok(Self { path, file })
    }

    /// Appends `trial` to the file.
    pub fn save(&mut self, trial: &Trial) -> Result<(), Failure> {
        let line = serde_json::to_string(trial).map_err(Failure::fault)?;
        writeln!(self.file, "{line}").map_err(|error| {
            Failure::fault(format!("cannot write {}: {error}", self.path.display()))
        })
    }
}
