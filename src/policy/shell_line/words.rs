//! A command's words without their quotes, and the programs that they start.

use std::iter::Peekable;
use std::str::Chars;

use tree_sitter::Node;

use super::syntax::{children, text};

/// Programs that run the rest of their arguments as a command.
const WRAPPERS: [&str; 16] = [
    "builtin", "busybox", "command", "coproc", "doas", "env", "exec", "ionice", "nice", "nohup",
    "setsid", "stdbuf", "sudo", "time", "timeout", "xargs",
];
const SHELLS: [&str; 7] = ["ash", "bash", "dash", "ksh", "sh", "su", "zsh"];

/// The words of one command, unquoted.
#[derive(Default)]
pub(super) struct Words {
    pub all: Vec<String>,
    /// All but the redirections.
    pub arguments: Vec<String>,
    /// Those that output is redirected to.
    pub files: Vec<String>,
}

impl Words {
    /// Reads the words from the syntax nodes `pieces` of `source`.
    pub fn of(pieces: &[Node<'_>], source: &str) -> Self {
        let mut words = Self::default();
        for &piece in pieces {
            let written = text(piece, source);
            match piece.kind() {
                "file_redirect" => words.redirect(piece, source),
                "heredoc_redirect" => words.here_document(piece, source),
                "herestring_redirect" => words.all.push(unquote(written)),
                _ => words.argument(written),
            }
        }
        words
    }

    fn argument(&mut self, written: &str) {
        let word = unquote(written);
        self.arguments.push(word.clone());
        self.all.push(word);
    }

    /// The grammar takes the `b` of `a > f b` for a second file, and bash for an argument.
    fn redirect(&mut self, node: Node<'_>, source: &str) {
        let mut cursor = node.walk();
        let mut targets = node.children_by_field_name("destination", &mut cursor).peekable();
        let end = targets.peek().map_or(node.end_byte(), Node::start_byte);
        let operator = source.get(node.start_byte()..end).unwrap_or_default().trim();
        self.all.push(operator.to_owned());
        if let Some(target) = targets.next_if(|_| !operator.ends_with('-')) {
            let file = unquote(text(target, source));
            self.files.extend(operator.contains('>').then(|| file.clone()));
            self.all.push(file);
        }
        targets.for_each(|word| self.argument(text(word, source)));
    }

    fn here_document(&mut self, node: Node<'_>, source: &str) {
        for (index, part) in (0..).zip(children(node)) {
            match (part.kind(), node.field_name_for_child(index)) {
                ("<<" | "<<-" | "heredoc_start", _) => self.all.push(unquote(text(part, source))),
                ("file_redirect", _) => self.redirect(part, source),
                (_, Some("argument")) => self.argument(text(part, source)),
                _ => {}
            }
        }
    }
}

/// Each program that `words` may start, with its arguments: `sudo`, and then what follows it.
pub(super) fn programs(words: &[String]) -> Vec<(&str, &[String])> {
    let mut found = Vec::new();
    let mut rest = words;
    let mut after_option = false;
    while let Some((word, arguments)) = rest.split_first() {
        rest = arguments;
        // Which options take a value is not known, so the word after one is tried both ways.
        let may_be_value = std::mem::replace(&mut after_option, word.starts_with('-'));
        let is_amount = !found.is_empty() && word.starts_with(|c: char| c.is_ascii_digit());
        if after_option || is_amount || is_assignment(word) {
            continue;
        }
        found.push((word.as_str(), arguments));
        if !may_be_value && !WRAPPERS.contains(&base_name(word)) {
            break;
        }
    }
    found
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        name.trim_end_matches('+').chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// The name of `program` without its folder.
pub(super) fn base_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

/// Whether only running the line tells which program this is.
pub(super) fn is_computed(program: &str) -> bool {
    !matches!(program, "[" | "[[" | "{}") && program.contains(['$', '`', '*', '?', '[', '{'])
}

/// The text that `program` runs as a line of its own.
pub(super) fn script(program: &str, arguments: &[String]) -> Option<String> {
    let after = |flag: char| {
        let is_flag =
            |it: &String| it.starts_with('-') && !it.starts_with("--") && it.contains(flag);
        arguments.iter().skip_while(|it| !is_flag(it)).find(|it| !it.starts_with('-')).cloned()
    };
    match program {
        "eval" => Some(arguments.join(" ")),
        "env" => after('S'),
        _ if SHELLS.contains(&program) => after('c'),
        _ => None,
    }
}

fn unquote(word: &str) -> String {
    let mut out = String::new();
    let mut chars = word.chars().peekable();
    let mut in_double = false;
    while let Some(c) = chars.next() {
        match c {
            '"' => in_double = !in_double,
            '\\' => match chars.next_if(|it| !in_double || "$`\"\\\n".contains(*it)) {
                Some('\n') => {}
                escaped => out.push(escaped.unwrap_or(c)),
            },
            _ if in_double => out.push(c),
            '\'' => out.extend(chars.by_ref().take_while(|&it| it != '\'')),
            '$' if chars.peek() == Some(&'"') => {}
            '$' if chars.next_if_eq(&'\'').is_some() => {
                while let Some(c) = chars.next().filter(|&it| it != '\'') {
                    out.extend(if c == '\\' { c_escape(&mut chars) } else { Some(c) });
                }
            }
            _ => out.push(c),
        }
    }
    out
}

/// What follows a backslash in `$'…'`.
fn c_escape(chars: &mut Peekable<Chars<'_>>) -> Option<char> {
    let (radix, length) = match chars.next_if(|it| !it.is_digit(8)) {
        None => (8, 3),
        Some('x') => (16, 2),
        Some('u') => (16, 4),
        Some('U') => (16, 8),
        Some('n') => return Some('\n'),
        Some('t') => return Some('\t'),
        other => return other,
    };
    let digits = std::iter::from_fn(|| chars.next_if(|it| it.is_digit(radix))).take(length);
    char::from_u32(u32::from_str_radix(&digits.collect::<String>(), radix).ok()?)
}
