//! Making Discord show text as it is written.

const ZERO_WIDTH_SPACE: char = '\u{200B}';

pub fn text(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut before = ' ';
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let is_markup = match c {
            '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<' => true,
            // Headings, quotes and lists. A split can move any word to the start of a line.
            '#' | '>' | '-' => before.is_whitespace(),
            // Links and `:emoji:`.
            ':' => {
                rest.starts_with("//")
                    || (!before.is_alphanumeric() && rest.starts_with(char::is_alphanumeric))
            }
            _ => false,
        };
        out.extend(is_markup.then_some('\\'));
        out.push(c);
        if c == '@' && (rest.starts_with("everyone") || rest.starts_with("here")) {
            out.push(ZERO_WIDTH_SPACE);
        }
        before = c;
    }
    out
}

pub fn inline_code(text: &str) -> String {
    let line = text.replace('\n', " ");
    if line.contains('`') {
        format!("`` {} ``", line.replace('`', "`\u{200B}"))
    } else {
        format!("`{line}`")
    }
}

/// Appends `text` so that no three backticks meet: Discord reads them as a fence anywhere.
pub fn push_without_fences(out: &mut String, text: &str) {
    for c in text.chars() {
        if c == '`' && out.ends_with("``") {
            out.push(ZERO_WIDTH_SPACE);
        }
        out.push(c);
    }
}
