//! A bar chart in SVG.

use maud::{Markup, html};

const HEIGHT: u64 = 60;
const BAR: usize = 10;

/// Draws a bar chart. `bars` are a label and a value each, oldest first.
pub fn chart(title: &str, headline: &str, bars: &[(String, u64)]) -> Markup {
    let tallest = bars.iter().map(|(_, value)| *value).max().unwrap_or(0).max(1);
    html! {
        figure {
            figcaption { span.quiet { (title) } strong { (headline) } }
            svg viewBox={ "0 0 " (bars.len() * BAR) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label=(title) {
                @for (index, (label, value)) in bars.iter().enumerate() {
                    @let height = (value.saturating_mul(HEIGHT) / tallest).max(1);
                    rect.zero[*value == 0] x=(index * BAR + 1) y=(HEIGHT - height) width=(BAR - 2) height=(height) {
                        title { (label) ": " (value) }
                    }
                }
            }
            div.axis.quiet {
                @for (label, _) in bars.first().into_iter().chain(bars.last()) { span { (label) } }
            }
        }
    }
}
