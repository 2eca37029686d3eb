//! The audit log as JSON Lines or CSV, a row at a time.

use std::io::{self, BufWriter, ErrorKind, Write};

use clap::ValueEnum;
use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde_json::json;

use super::{Failure, Line, Lines, captions};
use crate::cli::output::{harmless, word};

/// The format of an export.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kind {
    Jsonl,
    Csv,
}

/// Without it, Excel reads UTF-8 as the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const COLUMNS: [&str; 15] = [
    "row",
    "at",
    "outcome",
    "session",
    "call",
    "tool",
    "arguments",
    "requester",
    "voices",
    "voice_count",
    "rules",
    "approvers",
    "actor",
    "reason",
    "hash",
];

/// Writes every line to standard output. A reader that stops early, as `head` does, is no fault.
pub fn write(lines: Lines<'_>, kind: Kind) -> Result<(), Failure> {
    let out = io::stdout().lock();
    let written = match kind {
        Kind::Jsonl => write_jsonl(lines, out),
        Kind::Csv => write_csv(lines, out),
    };
    match written {
        Err(ExportError::Read(failure)) => Err(failure),
        Err(ExportError::Write(error)) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::fault(format!("the export is incomplete: {error}")))
        }
        _ => Ok(()),
    }
}

/// Which side of an export failed.
enum ExportError {
    Read(Failure),
    Write(io::Error),
}

impl From<io::Error> for ExportError {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

impl From<csv::Error> for ExportError {
    fn from(error: csv::Error) -> Self {
        // The crate's own conversion loses the kind, by which a closed pipe is known.
        let kind = match error.kind() {
            csv::ErrorKind::Io(cause) => cause.kind(),
            _ => ErrorKind::Other,
        };
        Self::Write(io::Error::new(kind, error))
    }
}

fn write_jsonl(lines: Lines<'_>, out: impl Write) -> Result<(), ExportError> {
    let mut out = BufWriter::new(out);
    for line in lines {
        let line = line.map_err(ExportError::Read)?;
        writeln!(out, "{}", json!(line))?;
    }
    Ok(out.flush()?)
}

fn write_csv(lines: Lines<'_>, mut out: impl Write) -> Result<(), ExportError> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    // A writer has one style for all columns, and only those that pass through `text` are quoted.
    let mut table = WriterBuilder::new()
        .quote_style(QuoteStyle::Never)
        .terminator(Terminator::CRLF)
        .from_writer(out);
    table.write_record(COLUMNS)?;
    for line in lines {
        let line = line.map_err(ExportError::Read)?;
        table.write_record(cells(&line))?;
    }
    Ok(table.flush()?)
}

fn cells(Line { row, record, hash }: &Line) -> [String; COLUMNS.len()] {
    [
        row.to_string(),
        record.at.to_string(),
        word(record.outcome),
        record.session.to_string(),
        text(record.call.as_deref().unwrap_or_default()),
        text(record.tool.as_deref().unwrap_or_default()),
        text(&record.tool.as_ref().map(|_| record.arguments.to_string()).unwrap_or_default()),
        text(&captions(&record.requester)),
        text(&captions(&record.voices)),
        record.voice_count.to_string(),
        text(&json!(record.rules).to_string()),
        text(&captions(&record.approvers)),
        text(&captions(&record.actor)),
        text(&record.reason),
        text(hash),
    ]
}

/// A quoted cell. An apostrophe leads whatever a spreadsheet might take for a formula or a number.
fn text(value: &str) -> String {
    let value = harmless(value);
    let safe_start = value.chars().next().is_none_or(|c| c.is_alphanumeric() || "{[".contains(c));
    let lead = if safe_start && value.parse::<f64>().is_err() { "" } else { "'" };
    quoted(&format!("{lead}{value}"))
}

/// `cell` in CSV's quotation marks.
#[expect(clippy::expect_used, reason = "writing one cell to memory cannot fail")]
fn quoted(cell: &str) -> String {
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(Vec::new());
    writer.write_record([cell]).expect("memory takes every write");
    let record = writer.into_inner().expect("memory takes every write");
    String::from_utf8_lossy(record.trim_ascii_end()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_stays_text() {
        for risky in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "2345e67", "'a"] {
            assert_eq!(text(risky), format!("\"'{risky}\""));
        }
        assert_eq!(text("安, \"b\"\n=1\u{1B}"), "\"安, \"\"b\"\"\n=1\u{FFFD}\"");
    }
}
