//! Standard output, for people and for scripts.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Prints a line. A closed pipe, as after `| head`, is no fault.
pub fn print(text: impl Display) {
    let _ = writeln!(io::stdout(), "{text}");
}

/// `text` with its control characters replaced. Members' text must not reach a terminal with its
/// control characters.
pub fn harmless(text: &str) -> String {
    let shown = |c: char| if c.is_control() && !"\n\t".contains(c) { '\u{FFFD}' } else { c };
    text.chars().map(shown).collect()
}

/// An enum's variant, spelt as it is in JSON.
pub fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// The choice between a table and JSON.
#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// `items` as a JSON array, or as a table with a row of `cells` for each.
    pub fn list<T: Serialize, const N: usize>(
        self,
        items: &[T],
        headings: [&str; N],
        cells: impl Fn(&T) -> [String; N],
    ) {
        if self.json {
            return print(format_args!("{:#}", serde_json::json!(items)));
        }
        let rows = items.iter().map(|item| cells(item).to_vec());
        print(table(std::iter::once(headings.map(str::to_owned).to_vec()).chain(rows)));
    }
}

/// Prints aligned columns. The first row holds the headings.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let one_line = |cell: &String| harmless(cell).replace(['\n', '\t'], " ");
    let rows: Vec<Vec<_>> =
        rows.into_iter().map(|row| row.iter().map(one_line).collect()).collect();
    let width =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|it: &String| it.width()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
