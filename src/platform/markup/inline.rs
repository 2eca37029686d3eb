//! Turns the prose of a block into text and emphasis.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::emphasis::{self, Run};
use super::split::slice;

/// An event, and where it stands in the source.
pub type Located<'a> = (Event<'a>, Range<usize>);

/// Gathers the events of a source, one block at a time.
pub struct Inline<'a> {
    source: &'a str,
    done: Vec<Located<'a>>,
    /// The current block so far, without its runs.
    block: Vec<Located<'a>>,
    runs: Vec<Run>,
    /// Prose that may still grow.
    prose: Range<usize>,
}

impl<'a> Inline<'a> {
    /// Every range that follows is one of `source`.
    pub fn new(source: &'a str) -> Self {
        Self { source, done: Vec::new(), block: Vec::new(), runs: Vec::new(), prose: 0..0 }
    }

    /// Adds a stretch of the source in which emphasis may stand.
    pub fn prose(&mut self, range: Range<usize>) {
        // The parser leaves out the backslash before a sign.
        let lost_backslash =
            range.start > self.prose.end && slice(self.source, 0..range.start).ends_with('\\');
        let start = range.start - usize::from(lost_backslash);
        if start != self.prose.end {
            self.end_prose();
            self.prose.start = start;
        }
        self.prose.end = range.end;
    }

    /// Adds an event as it is.
    pub fn keep(&mut self, event: Event<'a>, range: Range<usize>) {
        self.end_prose();
        self.block.push((event, range));
    }

    /// Pairs the marks so far, since no emphasis reaches into the next block.
    pub fn end_block(&mut self) {
        self.end_prose();
        emphasis::pair(self.source, &mut self.runs);
        let mut runs = std::mem::take(&mut self.runs).into_iter().peekable();
        for (event, range) in std::mem::take(&mut self.block) {
            let is_text = matches!(event, Event::Text(_));
            match runs.next_if(|run| is_text && run.range == range) {
                Some(run) => self.push_run(&run),
                None => self.push(event, range),
            }
        }
    }

    /// All events, in order.
    pub fn finish(mut self) -> Vec<Located<'a>> {
        self.end_block();
        self.done
    }

    fn push_run(&mut self, run: &Run) {
        let mut at = run.range.start;
        for (tag, width) in &run.closes {
            self.push(Event::End(tag.to_end()), at..at + width);
            at += width;
        }
        let unpaired = at..at + run.unpaired;
        at = unpaired.end;
        if !unpaired.is_empty() {
            self.push(Event::Text(slice(self.source, unpaired.clone()).into()), unpaired);
        }
        for (tag, width) in run.opens.iter().rev() {
            self.push(Event::Start(Tag::clone(tag)), at..at + width);
            at += width;
        }
    }

    /// Joins text that is as written to such text before it, so that an address stays in one piece.
    fn push(&mut self, event: Event<'a>, range: Range<usize>) {
        if let (Event::Text(text), Some((Event::Text(earlier), before))) =
            (&event, self.done.last_mut())
            && before.end == range.start
            && earlier.len() == before.len()
            && **text == *slice(self.source, range.clone())
        {
            before.end = range.end;
            *earlier = slice(self.source, before.clone()).into();
        } else {
            self.done.push((event, range));
        }
    }

    fn end_prose(&mut self) {
        let prose = slice(self.source, self.prose.clone());
        if prose.bytes().any(|byte| matches!(byte, b'\\' | b'*' | b'_' | b'~')) {
            let mut at = self.prose.start;
            for word in prose.split_inclusive(char::is_whitespace) {
                self.word(at..at + word.len());
                at += word.len();
            }
        } else if !prose.is_empty() {
            self.block.push((Event::Text(prose.into()), self.prose.clone()));
        }
        self.prose.start = self.prose.end;
    }

    /// Splits a word into runs of marks, escaped signs and plain text.
    fn word(&mut self, Range { mut start, end }: Range<usize>) {
        let source = self.source;
        let keeps_backslashes = is_path_or_pattern(slice(source, start..end));
        while let Some(first) = slice(source, start..end).chars().next() {
            let rest = slice(source, start..end);
            let escapes = first == '\\' && !keeps_backslashes && is_escape(source, start);
            let length = match first {
                '\\' => 1 + usize::from(escapes),
                '*' | '_' | '~' => rest.len() - rest.trim_start_matches(first).len(),
                _ => rest.find(['\\', '*', '_', '~']).unwrap_or(rest.len()),
            };
            let range = start..start + length;
            if matches!(first, '*' | '_' | '~') {
                self.runs.push(Run::new(first, range.clone()));
            }
            let text = slice(source, start + usize::from(escapes)..range.end);
            start = range.end;
            self.block.push((Event::Text(text.into()), range));
        }
    }
}

/// Whether `word` shows that its backslashes are its own, as a Windows path or a regex does.
fn is_path_or_pattern(word: &str) -> bool {
    word.match_indices('\\').any(|(at, _)| {
        let before = slice(word, 0..at);
        let after = slice(word, at + 1..word.len());
        after.starts_with(|c: char| c.is_alphanumeric() || c == '\\')
            || ["*.", "__", "**", "~$"].iter().any(|name| after.starts_with(name))
            || before.ends_with('%')
            || matches!(before, "." | ".." | "~")
            || matches!(before.as_bytes(), [.., drive, b':'] if drive.is_ascii_uppercase())
    })
}

/// Whether the backslash at `at` is there only to keep the next sign from being markup.
fn is_escape(source: &str, at: usize) -> bool {
    let before = slice(source, 0..at);
    let begins_line = |text: &str| text.is_empty() || text.ends_with('\n');
    match slice(source, at + 1..source.len()).as_bytes() {
        [b'*' | b'_' | b'~' | b'`' | b'|' | b'<' | b'>' | b'#', ..] => true,
        [b'$', digit, ..] => digit.is_ascii_digit(),
        [b'-' | b'+', ..] => begins_line(before),
        [b'.', b' ', ..] => begins_line(before.trim_end_matches(|c: char| c.is_ascii_digit())),
        _ => false,
    }
}
