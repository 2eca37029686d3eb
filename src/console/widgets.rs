//! The parts that pages are made of.

use maud::{Markup, html};

/// A table with one cell for each heading in each row. On a narrow screen a row becomes a block,
/// in which each cell shows its heading.
pub fn table<R: IntoIterator<Item = Markup>>(
    headings: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> Markup {
    let mut rows = rows.into_iter().peekable();
    html! {
        @if rows.peek().is_none() { p.quiet { "None." } } @else {
            table {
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
            }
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
