//! Takes a bash line apart into the commands that rules judge.

mod ambiguity;
mod catastrophe;
mod syntax;
mod words;

use tree_sitter::{Node, Parser};

use self::syntax::{children, text};

pub const SHELL_TOOL: &str = "shell";
pub const SHELL_ARGUMENT: &str = "command";

const MAX_BYTES: usize = 64 * 1024;
const MAX_DEPTH: usize = 100;
/// How many scripts within the line are read, such as the one after `sh -c`.
const MAX_SCRIPTS: usize = 16;
const MAX_WRAPPERS: usize = 16;

/// In rising order of doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clarity {
    #[default]
    Clear,
    /// It parses, but bash may run a command that is not among those found.
    Opaque,
    Unparsable,
}

/// One program that a shell line would run.
#[derive(Debug)]
pub struct Command {
    /// With its assignments and redirections.
    pub written: String,
    /// The same without quotes, and with one space between words.
    pub unquoted: String,
}

/// What a shell line would do, as far as its text tells.
#[derive(Debug, Default)]
pub struct ShellLine {
    pub commands: Vec<Command>,
    /// The whole line, and what runs behind a path, `sudo` or `sh -c`. These permit nothing.
    pub other_readings: Vec<String>,
    pub clarity: Clarity,
    pub catastrophic: bool,
}

impl ShellLine {
    /// Reads `text` as a shell would, without running anything.
    pub fn parse(text: &str) -> Self {
        let mut line = Self { other_readings: vec![text.trim().to_owned()], ..Self::default() };
        let mut scripts = line.read(text);
        if text.contains("\\\n") {
            scripts.push(text.replace("\\\n", ""));
        }
        let own = line.commands.len();
        for _ in 0..MAX_SCRIPTS {
            let Some(script) = scripts.pop() else { break };
            scripts.extend(line.read(&script));
        }
        line.doubt_if(!scripts.is_empty(), Clarity::Unparsable);
        line.doubt_if(own == 0, Clarity::Opaque);
        let inner = line.commands.drain(own..).flat_map(|it| [it.written, it.unquoted]);
        line.other_readings.extend(inner);
        line
    }

    /// Adds the commands of `source`, and returns the scripts that they hand to a shell.
    fn read(&mut self, source: &str) -> Vec<String> {
        let mut parser = Parser::new();
        let ready = source.len() <= MAX_BYTES
            && parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_ok();
        let Some(tree) = ready.then(|| parser.parse(source, None)).flatten() else {
            self.clarity = Clarity::Unparsable;
            return Vec::new();
        };
        let root = tree.root_node();
        self.doubt_if(root.has_error(), Clarity::Unparsable);
        self.doubt_if(!ambiguity::skips_only_blanks(root, source), Clarity::Opaque);
        let mut reader = Reader { source, line: self, scripts: Vec::new() };
        reader.visit(root, &[], 0);
        reader.scripts
    }

    fn doubt_if(&mut self, holds: bool, clarity: Clarity) {
        if holds {
            self.clarity = self.clarity.max(clarity);
        }
    }
}

struct Reader<'a> {
    source: &'a str,
    line: &'a mut ShellLine,
    scripts: Vec<String>,
}

impl Reader<'_> {
    /// The grammar hangs the redirections of `a | b > f` on the whole pipeline. They come down
    /// as `trailing` to the last command, where bash applies them.
    fn visit(&mut self, node: Node<'_>, trailing: &[Node<'_>], depth: usize) {
        if depth > MAX_DEPTH {
            self.line.clarity = Clarity::Unparsable;
            return;
        }
        self.line.doubt_if(!ambiguity::bash_agrees(node, self.source), Clarity::Opaque);
        let parts = children(node);
        let mut heir = None;
        let mut handed_down = trailing.to_vec();
        match node.kind() {
            "list" | "pipeline" | "negated_command" => heir = parts.last().copied(),
            "redirected_statement" if node.child_by_field_name("body").is_some() => {
                heir = parts.first().copied();
                handed_down.splice(..0, parts.iter().skip(1).copied());
            }
            _ if is_command(node) => self.add(&[&pieces(node), trailing].concat()),
            _ => {
                self.add(trailing);
                self.add_header(node, &parts);
            }
        }
        for part in parts {
            let trailing = if Some(part) == heir { handed_down.as_slice() } else { &[] };
            self.visit(part, trailing, depth + 1);
        }
    }

    /// What a loop or a function does besides running its body.
    fn add_header(&mut self, node: Node<'_>, parts: &[Node<'_>]) {
        match node.kind() {
            // `for PATH in .` is an assignment.
            "for_statement" => {
                let header = parts.iter().take_while(|it| !matches!(it.kind(), ";" | "do_group"));
                self.add(&header.copied().collect::<Vec<_>>());
            }
            "function_definition" => {
                let name = node.child_by_field_name("name").map(|it| text(it, self.source));
                self.line.catastrophic |= name
                    .is_some_and(|name| catastrophe::is_fork_bomb(name, text(node, self.source)));
                self.add(node.child_by_field_name("redirect").as_slice());
            }
            "command_substitution" => self.add(node.child_by_field_name("redirect").as_slice()),
            _ => {}
        }
    }

    fn add(&mut self, pieces: &[Node<'_>]) {
        let Some((first, last)) = pieces.first().zip(pieces.last()) else { return };
        let written = self.source.get(first.start_byte()..last.end_byte()).unwrap_or_default();
        let words = words::Words::of(pieces, self.source);
        self.line.catastrophic |= words.files.iter().any(|file| catastrophe::is_disk(file));
        let programs = words::programs(&words.arguments);
        self.line.doubt_if(programs.len() > MAX_WRAPPERS, Clarity::Unparsable);
        for (program, arguments) in programs.into_iter().take(MAX_WRAPPERS) {
            self.line.doubt_if(words::is_computed(program), Clarity::Opaque);
            let name = words::base_name(program);
            self.line.catastrophic |= catastrophe::is_listed(name, arguments);
            self.scripts.extend(words::script(name, arguments));
            let reading = [name].into_iter().chain(arguments.iter().map(String::as_str));
            self.line.other_readings.push(reading.collect::<Vec<_>>().join(" "));
        }
        let written = written.trim_ascii().to_owned();
        let unquoted = words.all.join(" ");
        self.line.commands.push(Command { written, unquoted });
    }
}

fn is_command(node: Node<'_>) -> bool {
    match node.kind() {
        "command"
        | "declaration_command"
        | "unset_command"
        | "test_command"
        | "variable_assignments"
        | "redirected_statement" => true,
        "variable_assignment" => !node.parent().is_some_and(|parent| {
            matches!(parent.kind(), "command" | "declaration_command" | "variable_assignments")
        }),
        _ => false,
    }
}

fn pieces(command: Node<'_>) -> Vec<Node<'_>> {
    if command.kind() == "variable_assignment" { vec![command] } else { children(command) }
}

#[cfg(test)]
mod tests;
