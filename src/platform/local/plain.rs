//! A `Body` as plain text that is safe to write to a terminal. No I/O.

use crate::chat::text::spell_out;
use crate::chat::{Body, Part, Span, clock};
use crate::platform::markup::terminal;

const INDENT: &str = "    ";

/// One part however long, or none for a blank body.
pub fn render(body: &Body) -> Option<Part> {
    let mut text = String::new();
    for span in &body.spans {
        match span {
            Span::Markdown(it) => text.push_str(&terminal::readable(it)),
            Span::Text(it) | Span::Bold(it) | Span::Code(it) | Span::Link(it) => text.push_str(it),
            Span::Time(time) => text.push_str(&clock(*time)),
            Span::Literal(block) => push_block(&mut text, block),
            // It is there only to notify, which a room in the process cannot do.
            Span::Mention(_) => text.truncate(text.trim_end_matches(' ').len()),
        }
    }
    let text = without_controls(text.trim_end().trim_start_matches('\n'));
    let buttons = body.buttons.clone();
    (!text.is_empty()).then(|| Part { text, buttons, ..Part::default() })
}

fn push_block(text: &mut String, block: &str) {
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text.extend(block.lines().flat_map(|line| [INDENT, line, "\n"]));
}

/// An escape sequence or a carriage return could redraw a card that is on the screen.
fn without_controls(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            out.push_str(&spell_out(c.encode_utf8(&mut [0; 4])));
        } else {
            out.push(c);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_an_indented_block() {
        let body = Body::text("Tool").and(Span::Literal("a\nb".into())).and(Span::Bold("c".into()));
        assert_eq!(render(&body).unwrap().text, "Tool\n    a\n    b\nc");
    }

    #[test]
    fn a_blank_body_is_no_message() {
        assert_eq!(render(&Body::text(" \n")), None);
    }
}
