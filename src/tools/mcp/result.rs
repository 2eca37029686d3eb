//! A server's result as text of bounded size, and pictures.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use rmcp::model::{CallToolResult, ContentBlock, Resource, ResourceContents};

use super::structured;
use crate::chat::text::first_chars;
use crate::context::Image;
use crate::tools::{Output, Retry, ToolError};

const RESULT_CHARS: usize = 32_000;
const ERROR_CHARS: usize = 2000;
const MAX_PICTURES: usize = 4;
/// How many encoded files are looked for in the text, which bounds the time for one result.
const MAX_FILES: usize = 32;
/// As base64 this is 5 MB, the most that every provider takes.
const PICTURE_BYTES: usize = 3_750_000;

/// All that a result says, not yet cut to size.
pub struct Reading {
    pub text: String,
    pub images: Vec<Image>,
}

/// Reads the blocks in order, then any structured content that they do not repeat.
pub fn read(result: &CallToolResult) -> Reading {
    let mut files = Files::default();
    let mut lines = Vec::new();
    let original = result.structured_content.as_ref().filter(|value| !value.is_null());
    let mut data = original.cloned().unwrap_or_default();
    let encoded = structured::take_files(&mut data);
    let repeats_files = |text: &str| {
        !encoded.is_empty() && original.is_some_and(|value| structured::is_written_as(value, text))
    };
    let mut shows_data = original.is_some_and(|it| !structured::is_repeated(it, &result.content));
    for block in &result.content {
        match block {
            ContentBlock::Text(content) if repeats_files(&content.text) => shows_data = true,
            block => lines.push(describe(block, &mut files)),
        }
    }
    for file in encoded.iter().take(MAX_FILES) {
        if !files.seen.contains(&file.as_str()) {
            lines.push(files.add("a file", file));
        }
    }
    if shows_data {
        lines.push(data.to_string());
    }
    let files_seen = files.seen.iter().filter(|it| structured::is_base64(it)).take(MAX_FILES);
    let text = files_seen.fold(lines.join("\n"), |text, it| text.replace(it, structured::LEFT_OUT));
    let text = if text.trim().is_empty() { "[no output]".to_owned() } else { text };
    Reading { text, images: files.pictures }
}

/// A success, cut to size.
pub fn output(text: &str, images: Vec<Image>, outside: bool) -> Output {
    Output { images, ..Output::new(cap(text, RESULT_CHARS), outside) }
}

/// A failure in the server's own words.
pub fn failure(words: &str, outside: bool) -> ToolError {
    let error = ToolError::new("call", cap(words, ERROR_CHARS), "check the arguments");
    ToolError { outside, ..error.retry(Retry::MayHelp) }
}

/// The encoded files of one result.
#[derive(Default)]
struct Files<'a> {
    seen: Vec<&'a str>,
    pictures: Vec<Image>,
}

impl<'a> Files<'a> {
    /// Keeps the file if it is a picture that fits, and returns the line that stands for it.
    fn add(&mut self, what: &str, base64: &'a str) -> String {
        self.seen.push(base64);
        let digits = base64.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
        let Ok(bytes) = BASE64_STANDARD_NO_PAD.decode(digits.collect::<Vec<_>>()) else {
            return format!("[{what} was left out: it is damaged]");
        };
        match Image::sniff(&bytes) {
            None => format!("[{what} was left out: only PNG, JPEG, GIF and WebP can be shown]"),
            Some(_) if bytes.len() > PICTURE_BYTES => {
                "[a picture was left out: it is over 3.75 MB]".to_owned()
            }
            Some(_) if self.pictures.len() == MAX_PICTURES => {
                format!("[a picture was left out: only {MAX_PICTURES} are shown]")
            }
            Some(picture) => {
                let kind = picture.media_type;
                self.pictures.push(picture);
                format!("[picture {}: {kind}, {} bytes]", self.pictures.len(), bytes.len())
            }
        }
    }
}

fn describe<'a>(block: &'a ContentBlock, files: &mut Files<'a>) -> String {
    match block {
        ContentBlock::Text(content) => content.text.clone(),
        ContentBlock::Image(image) => files.add("a picture", &image.data),
        ContentBlock::Audio(audio) => {
            files.seen.push(&audio.data);
            "[audio was left out]".to_owned()
        }
        ContentBlock::ResourceLink(link) => describe_link(link),
        ContentBlock::Resource(embedded) => match &embedded.resource {
            ResourceContents::TextResourceContents { uri, text, .. } => {
                format!("[resource {uri}]\n{text}")
            }
            ResourceContents::BlobResourceContents { uri, blob, .. } => {
                format!("[resource {uri}]\n{}", files.add("a binary file", blob))
            }
            _ => "[a resource of an unknown kind was left out]".to_owned(),
        },
        _ => "[content of an unknown kind was left out]".to_owned(),
    }
}

/// The link is not followed, since the call's permit does not cover a second request.
fn describe_link(link: &Resource) -> String {
    let name = link.title.as_ref().unwrap_or(&link.name);
    let kind = link.mime_type.as_ref().map(|kind| format!(", {kind}")).unwrap_or_default();
    let about = link.description.as_ref().map(|about| format!(": {about}")).unwrap_or_default();
    format!("[a link to {name} ({}{kind}){about}]", link.uri)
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

    const PNG_LINE: &str = "[picture 1: image/png, 30 bytes]";

    fn reading(content: Value, structured: Value) -> Reading {
        let result = json!({"content": content, "structuredContent": structured});
        read(&serde_json::from_value(result).unwrap())
    }

    fn text(text: &str) -> Value {
        json!({"type": "text", "text": text})
    }

    fn png(size: usize) -> String {
        let mut bytes = b"\x89PNG".to_vec();
        bytes.resize(size, 0);
        BASE64_STANDARD_NO_PAD.encode(bytes)
    }

    fn picture(data: &str) -> Value {
        json!({"type": "image", "data": data, "mimeType": "image/jpeg"})
    }

    #[test]
    fn structured_content_is_shown_once() {
        for (content, structured, expected) in [
            (json!([text("Found 1.")]), json!({"n": 1}), "Found 1.\n{\"n\":1}"),
            (json!([text("{ \"n\": 1 }")]), json!({"n": 1}), "{ \"n\": 1 }"),
            (json!([text("hi")]), json!({"result": "hi"}), "hi"),
            (json!([text("a"), text("2")]), json!({"result": ["a", 2]}), "a\n2"),
            (json!([]), json!({"result": []}), "{\"result\":[]}"),
            (json!([]), json!({"data": "", "type": "blob"}), "{\"data\":\"\",\"type\":\"blob\"}"),
            (json!([]), Value::Null, "[no output]"),
        ] {
            assert_eq!(reading(content, structured).text, expected);
        }
    }

    #[test]
    fn a_picture_is_passed_on_once_and_never_as_text() {
        let block = picture(&png(30));
        let repeated = reading(json!([block]), json!({"content": [block]}));
        assert_eq!(repeated.text, PNG_LINE);
        assert_eq!(repeated.images.len(), 1);

        let quoted = reading(json!([block, text(&format!("See {}", png(30)))]), Value::Null);
        assert_eq!(quoted.text, format!("{PNG_LINE}\nSee [base64 left out]"));

        for shot in [png(30), format!("data:image/png;base64,{}", png(30))] {
            let data = json!({"shot": shot});
            let inside = reading(json!([text(&data.to_string())]), data);
            assert_eq!(inside.text, format!("{PNG_LINE}\n{{\"shot\":\"[base64 left out]\"}}"));
            assert_eq!(inside.images.len(), 1);
        }
    }

    #[test]
    fn pictures_that_do_not_fit_are_named() {
        let mut blocks = vec![picture(&png(PICTURE_BYTES + 1)), picture("?"), picture("AAAA")];
        blocks.extend(vec![picture(&png(30)); 5]);
        let read = reading(json!(blocks), Value::Null);
        assert_eq!(read.images.len(), 4);
        for reason in ["over 3.75 MB", "damaged", "only PNG", "only 4 are shown"] {
            assert!(read.text.contains(reason), "{reason}: {}", read.text);
        }
    }

    #[test]
    fn links_and_resources_say_what_they_are() {
        let link = json!({
            "type": "resource_link", "uri": "x:a", "name": "Plan", "mimeType": "text/plain",
            "description": "For May",
        });
        let note = json!({"type": "resource", "resource": {"uri": "x:b", "text": "Hello"}});
        let blob = json!({"type": "resource", "resource": {"uri": "x:c", "blob": png(30)}});
        let expected = "[a link to Plan (x:a, text/plain): For May]\n[resource x:b]\nHello\n\
                        [resource x:c]\n[picture 1: image/png, 30 bytes]";
        assert_eq!(reading(json!([link, note, blob]), Value::Null).text, expected);
    }

    #[test]
    fn long_text_is_cut() {
        let note = "é\n[cut: these are the first 32000 of 40000 characters]";
        assert!(output(&"é".repeat(40_000), Vec::new(), true).text.raw().ends_with(note));
    }

    #[test]
    fn an_error_is_outside_text_too() {
        assert!(failure("no", true).outside);
    }
}
