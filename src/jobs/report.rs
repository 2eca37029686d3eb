//! A run's report, and the record of its evidence beside it.

use std::io;
use std::path::{Path, PathBuf};

use super::maker::Drafts;
use crate::domain::{RunRow, Source};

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

fn markdown(RunRow { outcome, run, .. }: &RunRow, drafts: &Drafts, sources: &[Source]) -> String {
    let started = run.started.strftime("%Y-%m-%d %H:%M:%S UTC");
    let mut sections = vec![format!("# {outcome:?} at {}, {started}\n\n{}", run.stage, run.detail)];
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
