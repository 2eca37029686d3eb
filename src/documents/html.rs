//! HTML to text, at a cost that the page cannot choose.

use std::cell::Cell;

use html2text::{Handle, RcDom};
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::{NodeOrText, Tracer, TreeSink, create_element};
use html5ever::{QualName, ns};

use crate::chat::text::first_chars;

/// Wide enough that a paragraph stays on one line.
const WIDTH: usize = 4000;
const STEP_CHARS: usize = 256;
const MAX_DEPTH: usize = 256;
/// Each tag and line costs as much as the elements around it weigh.
const MAX_WORK: usize = 4_000_000;
/// The parser copies these into every later paragraph until they are closed.
const FORMATTING: [&str; 14] = [
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
];
const FORMATTING_WEIGHT: usize = 16;

/// The title and the text of a page.
pub struct Document {
    pub title: String,
    pub text: String,
    /// The rest was too deep or too intricate.
    pub cut: bool,
}

/// The text that the HTML in `source` shows.
pub fn read(source: &str) -> Result<Document, html2text::Error> {
    let (dom, cut) = parse(source);
    flatten_tables(&dom);
    let style = html2text::config::plain().allow_width_overflow().no_link_wrapping();
    let text = style.render_to_string(style.dom_to_render_tree(&dom)?, WIDTH)?;
    Ok(Document { title: title(&dom).unwrap_or_default(), text, cut })
}

/// Parsing and rendering both grow with depth times length, so this stops between steps.
fn parse(mut rest: &str) -> (RcDom, bool) {
    let mut parser = html5ever::parse_document(RcDom::default(), html5ever::ParseOpts::default());
    let mut work = 0;
    while !rest.is_empty() {
        let step = first_chars(rest, STEP_CHARS);
        rest = rest.get(step.len()..).unwrap_or_default();
        parser.process(step.into());
        let open = OpenElements::default();
        parser.tokenizer.sink.trace_handles(&open);
        work += open.weight.get() * step.matches(['<', '\n']).count();
        if open.count.get() > MAX_DEPTH || work > MAX_WORK {
            break;
        }
    }
    (parser.finish(), !rest.is_empty())
}

#[derive(Default)]
struct OpenElements {
    count: Cell<usize>,
    weight: Cell<usize>,
}

impl Tracer for OpenElements {
    type Handle = Handle;

    fn trace_handle(&self, node: &Handle) {
        let formats = node.element_name().is_some_and(|name| FORMATTING.contains(&name.as_str()));
        self.count.update(|count| count + 1);
        self.weight.update(|weight| weight + if formats { FORMATTING_WEIGHT } else { 1 });
    }
}

/// Makes each row a line with `|` between its cells. Laying out columns would cost rows times
/// columns, and `colspan` lets a page claim billions.
fn flatten_tables(dom: &RcDom) {
    let mut parents = vec![dom.document.clone()];
    while let Some(parent) = parents.pop() {
        let mut after_cell = false;
        for child in parent.children.borrow_mut().iter_mut() {
            let tag = match child.element_name().as_deref() {
                Some("table" | "thead" | "tbody" | "tfoot" | "tr") => Some("div"),
                Some("td" | "th") => Some("span"),
                _ => None,
            };
            if let Some(tag) = tag {
                let plain = create_element(dom, QualName::new(None, ns!(html), tag.into()), vec![]);
                if tag == "span" && std::mem::replace(&mut after_cell, true) {
                    dom.append(&plain, NodeOrText::AppendText(" | ".into()));
                }
                dom.reparent_children(child, &plain);
                *child = plain;
            }
            parents.push(child.clone());
        }
    }
}

fn title(dom: &RcDom) -> Option<String> {
    let child = |parent: Handle, name: &str| {
        let children = parent.children.borrow();
        children.iter().find(|it| it.element_name().as_deref() == Some(name)).cloned()
    };
    let title = ["html", "head", "title"].into_iter().try_fold(dom.document.clone(), child)?;
    let mut markup = Vec::new();
    title.children.borrow().iter().try_for_each(|text| text.serialize(&mut markup)).ok()?;
    html2text::from_read(markup.as_slice(), WIDTH).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_the_words_stay() {
        let page = "<title>Tea &amp; &lt;b&gt;</title><style>p{}</style><script>run()</script>\
            <p>One<p><a href='/two'>Two</a>";
        let Document { title, text, cut } = read(page).unwrap();
        assert_eq!((title.trim(), cut), ("Tea & <b>", false));
        assert_eq!(text, "One\n\n[Two][1]\n\n[1]: /two\n");
    }

    #[test]
    fn a_page_built_to_be_costly_is_cut() {
        let unclosed: String = (0..60).map(|number| format!("<b id={number}>")).collect();
        let mut pages =
            ["<div>", "<b>", "<table><tr><td>x", "<ul><li>x"].map(|it| it.repeat(50_000)).to_vec();
        pages.push(format!("<p>{unclosed}{}", "<p>x".repeat(50_000)));
        for page in pages {
            let document = read(&format!("<p>start</p>{page}")).unwrap();
            assert!(document.cut && document.text.starts_with("start"));
        }
    }

    #[test]
    fn huge_spans_and_numbers_cost_nothing() {
        let page = "<table><tr><td colspan=4000000000 rowspan=4000000000>a<td>b</table>\
            <ol start=4000000000><li>c<li>d</ol>";
        let text = read(page).unwrap().text;
        assert!(text.starts_with("a | b\n") && text.contains(". d"), "{text}");
    }
}
