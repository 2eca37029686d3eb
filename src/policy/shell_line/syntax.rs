//! Reading the syntax tree of a shell line.

use tree_sitter::Node;

/// The nodes directly under `node`.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// The part of `source` that `node` stands for.
pub(super) fn text<'a>(node: Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}
