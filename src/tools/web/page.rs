//! What was downloaded, as the text that the model gets.

use url::Url;

use super::charset;
use crate::chat::text::{first_chars, one_line, shorten};
use crate::documents::html;
use crate::tools::ToolError;

const TEXT_CHARS: usize = 32_000;
const TITLE_CHARS: usize = 200;

/// A downloaded page, still in bytes.
pub struct Page {
    pub url: Url,
    /// In lower case, and empty if the server gave none.
    pub content_type: String,
    pub body: Vec<u8>,
    /// There was more than `body`.
    pub cut: bool,
}

impl Page {
    /// The page's address, title and text. It blocks.
    pub fn into_text(self) -> Result<String, ToolError> {
        let kind = self.content_type.split(';').next().unwrap_or_default().trim();
        let is_text = kind.is_empty()
            || kind.starts_with("text/")
            || ["json", "xml", "javascript", "yaml", "toml"].iter().any(|it| kind.ends_with(it));
        let source = charset::decode(&self.body, &self.content_type);
        if !is_text || first_chars(&source, 1024).contains('\0') {
            return Err(unreadable("it is not text"));
        }
        let document = if kind.contains("html") || (kind.is_empty() && source.contains("</")) {
            html::read(&source).map_err(|_| unreadable("its markup is broken"))?
        } else {
            html::Document { title: String::new(), text: source, cut: false }
        };
        let title = one_line(&document.title);
        let title = if title.is_empty() { "(none)".into() } else { shorten(&title, TITLE_CHARS) };
        let whole = document.text.trim_end();
        let text = first_chars(whole, TEXT_CHARS);
        let cut = self.cut || document.cut || text.len() < whole.len();
        let note = if cut { "\n[cut: this is only the start of the page]" } else { "" };
        Ok(format!("URL: {}\nTitle: {title}\n\n{text}{note}", self.url))
    }
}

/// The error for a page that cannot be turned into text.
pub(super) fn unreadable(why: &str) -> ToolError {
    ToolError::new("read", format!("the page cannot be read: {why}"), "try another page")
}
