//! The audit log as JSON Lines or CSV, a row at a time.

use std::io::{self, BufWriter, ErrorKind, Write};

use clap::ValueEnum;
use serde_json::json;

use super::{Failure, Line, Lines, captions};
use crate::cli::output::{harmless, word};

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

pub fn write(lines: Lines<'_>, kind: Kind) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut written = match kind {
        Kind::Jsonl => Ok(()),
        Kind::Csv => write!(out, "{BYTE_ORDER_MARK}{}\r\n", COLUMNS.join(",")),
    };
    while written.is_ok()
        && let Some(line) = lines.next().transpose()?
    {
        written = match kind {
            Kind::Jsonl => writeln!(out, "{}", json!(line)),
            Kind::Csv => write!(out, "{}\r\n", cells(&line).join(",")),
        };
    }
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::fault(format!("the export is incomplete: {error}")))
        }
        _ => Ok(()),
    }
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
    format!("\"{lead}{}\"", value.replace('"', "\"\""))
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
