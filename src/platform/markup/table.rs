//! Neither platform draws tables, so they become aligned text.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::split::slice;

/// One long cell must not pad every other row to its width.
const WIDEST_COLUMN: usize = 40;

/// Takes the events that follow a table's start, up to its end.
pub fn aligned<'a>(
    source: &str,
    events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>,
) -> String {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    let mut cell = String::new();
    let mut links = Vec::new();
    let mut cell_end = 0;
    for (event, range) in events {
        match event {
            Event::Text(text) | Event::Code(text) => cell.push_str(&text),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(url) = links.pop().filter(|url| !cell.ends_with(&**url)) {
                    cell.push_str(&format!(" ({url})"));
                }
            }
            Event::End(TagEnd::TableCell) => {
                row.push(std::mem::take(&mut cell));
                cell_end = range.end;
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                // The parser drops the cells for which the header has no column.
                let surplus = slice(source, cell_end..range.end).trim().trim_matches('|').trim();
                row.extend((!surplus.is_empty()).then(|| surplus.to_owned()));
                rows.push(std::mem::take(&mut row));
            }
            Event::End(TagEnd::Table) => break,
            _ => {}
        }
    }
    lay_out(rows)
}

fn lay_out(mut rows: Vec<Vec<String>>) -> String {
    let mut widths = vec![1; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().clamp(*width, WIDEST_COLUMN);
        }
    }
    rows.insert(rows.len().min(1), widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let pad = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())))
        };
        row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join(" | ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
