//! `doorkeep audit list`, `verify` and `export`.

mod export;
mod filters;
mod line;

use std::num::NonZeroUsize;

use clap::{Args, Subcommand};

use self::filters::Filters;
use self::line::{Line, Lines, captions};
use super::output::{Format, print, word};
use super::{ConfigFile, Failure};
use crate::chat::text::shorten;
use crate::gate::{Filter, Verification, verify};
use crate::store::{Order, Store};

const ARGUMENT_CHARS: usize = 60;

/// The subcommands of `doorkeep audit`.
#[derive(Subcommand)]
pub enum Action {
    /// Show the newest rows
    List {
        #[command(flatten)]
        selection: Selection,
        /// The most rows to show
        #[arg(long, value_name = "COUNT", default_value = "50")]
        limit: NonZeroUsize,
        #[command(flatten)]
        format: Format,
    },
    /// Check the hash chain and print its head; exits 1 at the first row that is altered or missing
    Verify {
        #[command(flatten)]
        file: ConfigFile,
        /// A head hash from an earlier run, which must still be in the chain
        #[arg(long, value_name = "HASH", value_parser = hash)]
        head: Option<String>,
    },
    /// Write the rows to standard output in full, oldest first
    Export {
        #[command(flatten)]
        selection: Selection,
        #[arg(long, value_enum, default_value = "jsonl")]
        format: export::Kind,
    },
}

/// A database, and the rows to read from it.
#[derive(Args)]
pub struct Selection {
    #[command(flatten)]
    file: ConfigFile,
    #[command(flatten)]
    filters: Filters,
}

/// Does what the subcommand asks for.
pub fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::List { selection, limit, format } => {
            selection.read(Order::NewestFirst, |lines| list(lines, limit.get(), format))
        }
        Action::Export { selection, format } => {
            selection.read(Order::OldestFirst, |lines| export::write(lines, format))
        }
        Action::Verify { file, head } => check_chain(&file.inspect()?.1, head.as_deref()),
    }
}

impl Selection {
    /// Reads the selected rows. A damaged row hides no other: it is passed over, and reported at
    /// the end.
    fn read(
        self,
        order: Order,
        take: impl FnOnce(Lines<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (_, store) = self.file.inspect()?;
        let filter = Filter::from(self.filters);
        let mut damaged = None;
        take(&mut store.audit_rows(order).filter_map(|row| {
            let row = match row {
                Ok(row) => row,
                Err(error) => return Some(Err(error.into())),
            };
            let record = serde_json::from_str(&row.record)
                .inspect_err(|_| damaged = damaged.or(Some(row.id)))
                .ok()?;
            filter.admits(&record).then_some(Ok(Line { row: row.id, record, hash: row.hash }))
        }))?;
        damaged.map_or(Ok(()), |row| {
            Err(Failure::fault(format!(
                "rows that cannot be read were left out, such as row {row}; run `doorkeep audit verify`"
            )))
        })
    }
}

fn list(newest_first: Lines<'_>, limit: usize, format: Format) -> Result<(), Failure> {
    let mut lines = newest_first.take(limit).collect::<Result<Vec<_>, _>>()?;
    lines.reverse();
    let headings = [
        "ROW",
        "TIME (UTC)",
        "OUTCOME",
        "SESSION",
        "REQUESTER",
        "BY",
        "TOOL",
        "ARGUMENTS",
        "REASON",
    ];
    format.list(&lines, headings, |Line { row, record, .. }| {
        let arguments = record.tool.as_ref().map(|_| record.arguments.to_string());
        [
            row.to_string(),
            record.at.strftime("%Y-%m-%d %H:%M:%S").to_string(),
            word(record.outcome),
            record.session.to_string(),
            captions(&record.requester),
            captions(&record.actor),
            record.tool.clone().unwrap_or_default(),
            shorten(&arguments.unwrap_or_default(), ARGUMENT_CHARS).into_owned(),
            record.reason.clone(),
        ]
    });
    if !format.json && newest_first.next().is_some() {
        eprintln!("note: there are older rows; raise --limit, or use `doorkeep audit export`");
    }
    Ok(())
}

fn check_chain(store: &Store, kept: Option<&str>) -> Result<(), Failure> {
    let chain = match verify(store, kept)? {
        Verification::Intact(chain) => chain,
        Verification::Broken(broken) => {
            return Err(Failure::fault(format!("{broken}; compare the log with a backup")));
        }
    };
    if chain.rows == 0 {
        print("The audit log is empty.");
        return Ok(());
    }
    print(format_args!("The chain is whole up to row {}.", chain.rows));
    if let Some(row) = chain.kept_at {
        print(format_args!("The hash that you kept is that of row {row}."));
    }
    print(format_args!("head: {}", chain.head));
    Ok(())
}

/// A text that is not a whole row's hash.
#[derive(Debug, thiserror::Error)]
#[error("give all 64 digits that `doorkeep audit verify` printed")]
struct BadHash;

fn hash(text: &str) -> Result<String, BadHash> {
    let text = text.trim().to_ascii_lowercase();
    let fits = text.len() == 64 && text.bytes().all(|it| it.is_ascii_hexdigit());
    fits.then_some(text).ok_or(BadHash)
}
