//! Making Discord show text as it is written.

const ZERO_WIDTH_SPACE: char = '\u{200B}';

/// `text` with all that Discord would read as markup escaped.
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

/// `text` as one line of code, which no backtick in it can end.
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
    if !text.contains('`') {
        return out.push_str(text);
    }
    for c in text.chars() {
        if c == '`' && out.ends_with("``") {
            out.push(ZERO_WIDTH_SPACE);
        }
        out.push(c);
    }
}

/// A stretch of a model's prose in which no sign is emphasis. Unlike `text`, it leaves addresses,
/// emoji and spoilers working. `underscores_pair` says that some underscore nearby ends a word,
/// which lets Discord begin italics at one inside a word.
pub fn prose(text: &str, underscores_pair: bool) -> String {
    if !text.bytes().any(|byte| matches!(byte, b'*' | b'`' | b'_' | b'~' | b'\\' | b'>' | b'|')) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    let mut verbatim_until = 0;
    for (at, c) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        if at >= verbatim_until {
            verbatim_until = at + verbatim_length(rest);
        }
        let after = rest.strip_prefix(c).unwrap_or_default();
        let is_word = |c: char| c.is_ascii_alphanumeric();
        let is_markup = match c {
            _ if at < verbatim_until => false,
            '*' | '`' => true,
            '_' => underscores_pair || !(before.ends_with(is_word) && after.starts_with(is_word)),
            '~' => before.ends_with('~') || after.starts_with('~'),
            '\\' => !after.starts_with(is_word),
            '>' => before.is_empty(),
            // The operator has the same on both sides, and the mark of a spoiler does not.
            '|' => after.strip_prefix('|').is_some_and(|after| {
                (before.ends_with(' ') && after.starts_with(' '))
                    || (before.ends_with(is_word) && after.starts_with(is_word))
            }),
            _ => false,
        };
        out.extend(is_markup.then_some('\\'));
        out.push(c);
    }
    out
}

/// The length of the address or custom emoji that `text` begins with. Discord reads no markup in
/// those, and would take a backslash for a part of them.
fn verbatim_length(text: &str) -> usize {
    let begins = |heads: [&str; 2]| heads.iter().any(|head| text.starts_with(head));
    let end = if begins(["http://", "https://"]) {
        text.find(|c: char| c.is_whitespace() || c == '<')
    } else if begins(["<:", "<a:"]) {
        text.match_indices(|c: char| !c.is_ascii_alphanumeric() && !":_".contains(c))
            .map(|(at, _)| at)
            .nth(1)
    } else {
        Some(0)
    };
    end.unwrap_or(text.len())
}
