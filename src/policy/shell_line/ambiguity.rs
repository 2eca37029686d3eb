//! Where the grammar and bash may part ways.
//!
//! The grammar was made for editors: it passes over some substitutions, and knows nothing of text
//! that bash evaluates a second time. So only the forms listed here are taken at its word.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::syntax::{children, text};

#[expect(clippy::expect_used, reason = "only called with literals, which the tests compile")]
fn whole(pattern: &str) -> Regex {
    Regex::new(&format!(r"\A(?:{pattern})\z")).expect("the pattern compiles")
}

static WORD: LazyLock<Regex> = LazyLock::new(|| whole(r#"(?:[^ \t\n\\'"`$;&|<>()]|\\.)+"#));
/// Subscripts, offsets and `${x@P}` evaluate what a variable holds.
static EXPANSION: LazyLock<Regex> =
    LazyLock::new(|| whole(r"\$(?:\w+|[-*@?!#$]|\{#?\w+(?:(?::?[-+]|##?|%%?)[\w./*-]*)?\})"));
/// So does a name in arithmetic.
static ARITHMETIC: LazyLock<Regex> = LazyLock::new(|| whole(r"\$\(\([0-9 ()+*/%-]*\)\)"));
/// Bash finds the closing backtick before it looks at quotes and comments.
static BACKTICKS: LazyLock<Regex> = LazyLock::new(|| whole(r#"`[^`\\'"\#]*`"#));
static TEST: LazyLock<Regex> = LazyLock::new(|| whole(r"\[\[? [^\n;&|<>()\#]* \]\]?"));
static DELIMITER: LazyLock<Regex> = LazyLock::new(|| whole(r#"\w+|'\w+'|"\w+""#));

/// Whether bash reads `node` as the grammar does, if it so reads the node's children.
pub(super) fn bash_agrees(node: Node<'_>, source: &str) -> bool {
    let written = text(node, source);
    let before = source.get(..node.start_byte()).unwrap_or_default();
    match node.kind() {
        "``" | "$`" | "((" | "$[" | "subscript" | "array" => false,
        // Bash expands the word after `>&` twice, and assigns to the name in `{name}>file`.
        ">&" | "<&" => {
            node.next_sibling().is_some_and(|it| it.kind() == "number" && it.child_count() == 0)
        }
        "file_redirect" | "herestring_redirect" | "heredoc_redirect" if before.ends_with('}') => {
            false
        }
        "$" => !source.get(node.end_byte()..).unwrap_or_default().starts_with(opens_expansion),
        "word" | "regex" | "extglob_pattern" | "test_operator" => WORD.is_match(written),
        "simple_expansion" | "expansion" => EXPANSION.is_match(written.trim_start()),
        "arithmetic_expansion" => ARITHMETIC.is_match(written.trim_start()),
        "command_substitution" => match written.trim_start().strip_prefix("$(") {
            Some(inside) => !inside.starts_with('('),
            None => BACKTICKS.is_match(written.trim_start()),
        },
        "ansi_c_string" => !written.contains("\\'"),
        "raw_string" => !before.ends_with('$'),
        "comment" => before.is_empty() || before.ends_with([' ', '\t', '\n']),
        "test_command" => TEST.is_match(written),
        "heredoc_redirect" => is_plain_here_document(node, source).unwrap_or(false),
        "command"
        | "declaration_command"
        | "unset_command"
        | "file_redirect"
        | "herestring_redirect"
        | "redirected_statement"
        | "variable_assignments" => {
            gaps(node, source).all(|gap| !gap.replace("\\\n", "").contains('\n'))
        }
        "variable_assignment" | "concatenation" => gaps(node, source).all(str::is_empty),
        _ => true,
    }
}

fn opens_expansion(c: char) -> bool {
    !matches!(c, ' ' | '\t' | '\n' | '"')
}

/// The grammar also skips `\r`, an escaped space and a line break within a word. Bash does not.
pub(super) fn skips_only_blanks(root: Node<'_>, source: &str) -> bool {
    let is_blank = |gap: &str| gap.replace(" \\\n", "").trim_matches([' ', '\t', '\n']).is_empty();
    let mut nodes = vec![root];
    let mut done = 0;
    while let Some(node) = nodes.pop() {
        if node.child_count() > 0 && node.kind() != "heredoc_body" {
            nodes.extend(children(node).into_iter().rev());
        } else if source.get(done..node.start_byte()).is_some_and(is_blank) {
            done = node.end_byte();
        } else {
            return false;
        }
    }
    let is_odd = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
    source.get(done..).is_some_and(is_blank) && !source.contains(is_odd)
}

/// What lies between one child and the next.
fn gaps<'a>(node: Node<'a>, source: &'a str) -> impl Iterator<Item = &'a str> {
    let parts = children(node);
    let next = parts.clone().into_iter().skip(1);
    parts.into_iter().zip(next).filter_map(|(a, b)| source.get(a.end_byte()..b.start_byte()))
}

/// Whether it begins and ends where bash would have it, and nothing in it is expanded.
fn is_plain_here_document(node: Node<'_>, source: &str) -> Option<bool> {
    let parts = children(node);
    let start = *parts.iter().find(|it| it.kind() == "heredoc_start")?;
    let (rest_of_line, below) = source.get(start.end_byte()..)?.split_once('\n')?;
    let line_end = start.end_byte() + rest_of_line.len();
    let mut head = parts.iter().filter(|it| !matches!(it.kind(), "heredoc_body" | "heredoc_end"));
    let opener = text(start, source);
    let delimiter = opener.trim_matches(['\'', '"']);
    let length = format!("\n{below}\n").find(&format!("\n{delimiter}\n"))?;
    let body = below.get(..length)?;
    Some(
        DELIMITER.is_match(opener)
            && head.all(|it| it.end_byte() <= line_end && it.kind() != "<<-")
            && !rest_of_line.contains(['\\', '#'])
            && node.end_byte() == line_end + 1 + length + delimiter.len()
            && (opener != delimiter || !body.contains(['$', '`', '\\'])),
    )
}
