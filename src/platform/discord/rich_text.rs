//! The text that a message shows outside its `content`: in embeds and in components. No I/O.
//!
//! Discord keeps adding shapes, so both are walked as plain JSON.

use serde_json::Value;

const BUTTON: u64 = 2;
const TEXT_DISPLAY: u64 = 10;

/// Whether a program wrote the embed. The other types are previews that Discord makes of links.
pub fn is_written(embed: &Value) -> bool {
    embed["type"].as_str().is_none_or(|kind| kind == "rich")
}

/// An embed's lines, from top to bottom.
pub fn embed(embed: &Value) -> Vec<String> {
    let head = [&embed["author"]["name"], &embed["title"], &embed["url"], &embed["description"]];
    let fields = items(&embed["fields"]).filter_map(|it| labelled(&it["name"], &it["value"]));
    head.into_iter().filter_map(line).chain(fields).chain(line(&embed["footer"]["text"])).collect()
}

/// The lines of a component and of those inside it. A control that only acts says nothing.
pub fn component(part: &Value) -> Vec<String> {
    let own = match part["type"].as_u64() {
        Some(TEXT_DISPLAY) => line(&part["content"]),
        Some(BUTTON) if part["url"].is_string() => labelled(&part["label"], &part["url"]),
        _ => None,
    };
    let inner = items(&part["components"]).chain(part.get("accessory"));
    own.into_iter().chain(inner.flat_map(component)).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Discord refuses an empty name or value, so bots pad with a zero-width space.
fn line(text: &Value) -> Option<String> {
    let text = text.as_str()?.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
    (!text.is_empty()).then(|| text.to_owned())
}

fn labelled(label: &Value, text: &Value) -> Option<String> {
    match (line(label), line(text)) {
        (Some(label), Some(text)) => Some(format!("{label}: {text}")),
        (label, text) => label.or(text),
    }
}
