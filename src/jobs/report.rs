//! A run's report, and the record of its evidence beside it.

use std::io;
use std::path::{Path, PathBuf};

use super::maker::Drafts;
use crate::domain::{RunRow, Source, Stage};

/// Returns the report's path.
pub(super) fn write(
    folder: &Path,
    row: &RunRow,
    drafts: &Drafts,
    sources: &[Source],
) -> io::Result<PathBuf> {
    let stem =
        format!("{}-{}", row.run.started.strftime("%Y-%m-%dT%H%M%SZ"), serde_json::json!(row.turn));
    std::fs::write(
        folder.join(format!("{stem}.evidence.json")),
        serde_json::to_vec_pretty(sources)?,
    )?;
    let path = folder.join(format!("{stem}.md"));
    std::fs::write(&path, markdown(row, drafts, sources)).map(|()| path)
}

/// Rewrites the heading of the report of `row`, if its draft went on a card that is now decided.
/// The file is replaced whole or not at all, and one that the operator has deleted stays so.
pub(super) fn record_decision(row: &RunRow) -> io::Result<()> {
    let Some(path) = row.run.report.as_deref().filter(|_| row.run.stage == Stage::L2) else {
        return Ok(());
    };
    let written = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read?,
    };
    let beside = Path::new(path).with_extension("tmp");
    std::fs::write(&beside, with_outcome(&written, row))?;
    std::fs::rename(beside, path)
}

/// The text of the report of `row`, under a heading that says how the run stands now.
pub fn with_outcome(report: &str, row: &RunRow) -> String {
    match report.split_once('\n') {
        Some((first, rest)) if first.starts_with("# Waiting at ") => {
            format!("{}\n{rest}", heading(row))
        }
        _ => report.to_owned(),
    }
}

fn heading(RunRow { outcome, run, .. }: &RunRow) -> String {
    format!("# {outcome:?} at {}, {}", run.stage, run.started.strftime("%Y-%m-%d %H:%M:%S UTC"))
}

fn markdown(row: &RunRow, drafts: &Drafts, sources: &[Source]) -> String {
    let mut sections = vec![format!("{}\n\n{}", heading(row), row.run.detail)];
    for (number, attempt) in (1..).zip(&drafts.attempts) {
        sections.push(format!("## Draft {number}\n\n{}", attempt.draft));
        sections.extend(
            attempt
                .objection
                .iter()
                .map(|it| format!("### Failed: {:?}\n\n- {}", it.check, it.findings.join("\n- "))),
        );
    }
    sections.extend(drafts.analysis.iter().map(|analysis| format!("## Analysis\n\n{analysis}")));
    let listed = sources
        .iter()
        .map(|it| format!("- {} {}\n", it.title, it.url.as_deref().unwrap_or_default()));
    sections.extend(
        (!sources.is_empty()).then(|| format!("## Sources\n\n{}", listed.collect::<String>())),
    );
    sections
        .iter()
        .map(|section| section.trim_end().to_owned() + "\n")
        .collect::<Vec<_>>()
        .join("\n")
}
