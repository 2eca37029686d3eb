//! A rich message is a tree of blocks, and has no `text`. This flattens it.
//!
//! The shapes change between versions of the API, so a node of any type gives up whichever of the
//! known fields it has.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::content::Content;
use super::media;
use super::wire::{Entity, Files, User};
use crate::chat::text::utf16_len;
use crate::platform::attachment::unsupported;

/// In arrays and objects. Telegram nests 16 blocks at most, and a list takes four of these.
const DEEPEST: usize = 100;
/// The fields that hold a node's own words.
const WORDS: [&str; 6] = ["summary", "text", "expression", "alternative_text", "button", "title"];
/// The fields that hold further blocks.
const CHILDREN: [&str; 3] = ["blocks", "items", "buttons"];
/// Blocks that show something which cannot be read.
const UNREADABLE: [&str; 3] = ["video", "animation", "map"];

/// The content of a `rich_message`. One that yields nothing is an attachment that cannot be read.
pub fn message(tree: &RawValue) -> Content {
    let mut writer = Writer::default();
    writer.block(&serde_json::from_str(tree.get()).unwrap_or_default(), 0);
    let mut content = writer.content;
    if content.text.trim().is_empty() && content.attachments.is_empty() {
        content.attachments.push(unsupported("rich message"));
    }
    content
}

/// The content of the `rich_texts` that someone picked out of a rich message.
pub fn picked(texts: &Value) -> Content {
    let mut writer = Writer::default();
    writer.block(texts, 0);
    writer.content
}

#[derive(Default)]
struct Writer {
    content: Content,
    /// The length of the text in UTF-16 units.
    length: usize,
    /// Whether the next words begin a line.
    line_is_over: bool,
    /// The marker of a list item, which goes before its first words.
    marker: String,
}

impl Writer {
    fn write(&mut self, text: &str) {
        let breaks = std::mem::take(&mut self.line_is_over) && self.length > 0;
        for piece in [if breaks { "\n" } else { "" }, &std::mem::take(&mut self.marker), text] {
            self.content.text.push_str(piece);
            self.length += utf16_len(piece);
        }
    }

    fn block(&mut self, node: &Value, depth: usize) {
        self.line_is_over = true;
        match node {
            Value::Null => {}
            _ if depth > DEEPEST => self.write("…"),
            Value::Array(nodes) => nodes.iter().for_each(|node| self.block(node, depth + 1)),
            _ => {
                self.list_marker(node);
                self.media(node);
                if node["type"] == "pre" {
                    self.write(&format!("```{}\n", node["language"].as_str().unwrap_or_default()));
                    self.text(node, depth);
                    self.write("\n```");
                } else {
                    self.text(node, depth);
                }
            }
        }
        self.line_is_over = true;
    }

    fn list_marker(&mut self, item: &Value) {
        if let Some(label) = item["label"].as_str() {
            self.marker.extend([label, " "]);
        }
        if item["has_checkbox"] == true {
            self.marker.push_str(if item["is_checked"] == true { "[x] " } else { "[ ] " });
        }
    }

    fn media(&mut self, block: &Value) {
        let unreadable = block["type"].as_str().filter(|kind| UNREADABLE.contains(kind));
        let file = || media::file(&Files::deserialize(block).ok()?);
        self.content.attachments.extend(unreadable.map(unsupported).or_else(file));
    }

    fn text(&mut self, node: &Value, depth: usize) {
        match node {
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
            _ if depth > DEEPEST => self.write("…"),
            Value::String(text) => self.write(text),
            Value::Array(nodes) => nodes.iter().for_each(|node| self.text(node, depth + 1)),
            Value::Object(_) => {
                self.words(node, depth + 1);
                self.children(node, depth + 1);
            }
        }
    }

    /// A node's own words, with the entity that a plain message would have for them.
    fn words(&mut self, node: &Value, depth: usize) {
        let kind = node["type"].as_str().unwrap_or_default();
        let url = node["url"].as_str().map(str::to_owned);
        let is_marked = url.is_some() || matches!(kind, "mention" | "text_mention");
        if is_marked {
            // The line break and the marker that are due are no part of the entity.
            self.write("");
        }
        let offset = self.length;
        match node["username"].as_str().filter(|_| kind == "mention") {
            Some(name) => self.write(&format!("@{}", name.trim_start_matches('@'))),
            None => {
                // Without a sign, 10 to the power of 2 would read as 102.
                match kind {
                    "superscript" => self.write("^"),
                    "subscript" => self.write("_"),
                    _ => {}
                }
                let mark = if kind == "strikethrough" { "~~" } else { "" };
                for words in WORDS.iter().filter_map(|key| node.get(key)) {
                    self.write(mark);
                    self.text(words, depth);
                    self.write(mark);
                }
            }
        }
        if is_marked {
            let user = User::deserialize(&node["user"]).ok();
            let length = self.length - offset;
            self.content.entities.push(Entity { kind: kind.into(), offset, length, user, url });
        }
    }

    fn children(&mut self, node: &Value, depth: usize) {
        for child in CHILDREN.iter().filter_map(|key| node.get(key)) {
            self.block(child, depth);
        }
        for row in node["cells"].as_array().into_iter().flatten() {
            self.line_is_over = true;
            let cells = row.as_array().map_or(std::slice::from_ref(row), Vec::as_slice);
            for (column, cell) in cells.iter().enumerate() {
                self.write(if column == 0 { "" } else { " | " });
                self.text(cell, depth + 2);
            }
        }
        for note in ["caption", "credit"].iter().filter_map(|key| node.get(key)) {
            self.line_is_over = true;
            self.text(note, depth);
        }
    }
}
