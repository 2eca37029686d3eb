//! A server's result as text of bounded size.

use std::borrow::Cow;

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};

use crate::chat::text::first_chars;
use crate::tools::{Output, Retry, ToolError};

const RESULT_CHARS: usize = 32_000;
const ERROR_CHARS: usize = 2000;

pub fn read(result: CallToolResult, outside: bool) -> Result<Output, ToolError> {
    let mut parts: Vec<_> = result.content.iter().map(describe).collect();
    // Servers should repeat structured content as text, but not all do.
    if !result.content.iter().any(|block| matches!(block, ContentBlock::Text(_))) {
        parts.extend(result.structured_content.as_ref().map(|value| value.to_string().into()));
    }
    let text = parts.join("\n");
    let text = if text.trim().is_empty() { "[no output]" } else { &text };
    if result.is_error == Some(true) {
        return Err(failure(text, outside));
    }
    Ok(Output::new(cap(text, RESULT_CHARS), outside))
}

/// A failure in the server's own words.
pub fn failure(words: &str, outside: bool) -> ToolError {
    let error = ToolError::new("call", cap(words, ERROR_CHARS), "check the arguments");
    ToolError { outside, ..error.retry(Retry::MayHelp) }
}

fn describe(block: &ContentBlock) -> Cow<'_, str> {
    match block {
        ContentBlock::Text(content) => content.text.as_str().into(),
        ContentBlock::Image(_) => "[an image was left out]".into(),
        ContentBlock::Audio(_) => "[audio was left out]".into(),
        ContentBlock::ResourceLink(link) => format!("[a link to {}]", link.uri).into(),
        ContentBlock::Resource(embedded) => match &embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => text.as_str().into(),
            _ => "[a binary file was left out]".into(),
        },
        _ => "[content that is not text was left out]".into(),
    }
}

fn cap(text: &str, limit: usize) -> String {
    let kept = first_chars(text, limit);
    if kept.len() == text.len() {
        return text.to_owned();
    }
    format!("{kept}\n[cut: these are the first {limit} of {} characters]", text.chars().count())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn outcome(result: Value) -> Result<Output, ToolError> {
        read(serde_json::from_value(result).unwrap(), true)
    }

    #[test]
    fn other_content_becomes_a_note_and_long_text_is_cut() {
        let image = json!({"type": "image", "data": "AAAA", "mimeType": "image/png"});
        let output = outcome(json!({"content": [image], "structuredContent": {"n": 1}})).unwrap();
        assert_eq!(output.text.raw(), "[an image was left out]\n{\"n\":1}");

        let long = json!({"content": [{"type": "text", "text": "é".repeat(40_000)}]});
        let note = "é\n[cut: these are the first 32000 of 40000 characters]";
        assert!(outcome(long).unwrap().text.raw().ends_with(note));
    }

    #[test]
    fn an_error_is_outside_text_too() {
        let failed = json!({"content": [{"type": "text", "text": "no"}], "isError": true});
        let error = outcome(failed).unwrap_err();
        assert_eq!((error.cause.raw(), error.outside), ("no", true));
    }
}
