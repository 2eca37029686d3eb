//! The parts that pages are made of.

use jiff::Timestamp;
use maud::{Markup, html};

use crate::chat::clock;

/// A table with one cell for each heading in each row. On a narrow screen a row becomes a block,
/// in which each cell shows its heading.
pub fn table<R: IntoIterator<Item = Markup>>(
    headings: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> Markup {
    let mut rows = rows.into_iter().peekable();
    html! {
        @if rows.peek().is_none() { p.quiet { "None." } } @else {
            div.wide { table {
                thead { tr { @for heading in headings { th { (heading) } } } }
                tbody {
                    @for row in rows {
                        tr {
                            @for (heading, cell) in headings.iter().zip(row) {
                                td data-heading=(heading) { (cell) }
                            }
                        }
                    }
                }
            } }
        }
    }
}

/// A list of labels, each with its value. An empty value is left out.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Markup)>) -> Markup {
    html! {
        dl {
            @for (label, value) in facts {
                @if !value.0.is_empty() { dt { (label) } dd { (value) } }
            }
        }
    }
}

/// A moment, kept on one line.
pub fn moment(at: Timestamp) -> Markup {
    html! { time datetime=(at.strftime("%Y-%m-%dT%H:%M:%SZ")) { (clock(at)) } }
}

/// The id of a call, linked to its page in the audit log.
pub fn call_link(id: &str) -> Markup {
    html! { a href={ "/audit/" (id) } { (id) } }
}
