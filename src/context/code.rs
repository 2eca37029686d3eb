//! Tells whether a point in a model's text lies within Markdown code.

/// Follows a text that grows at its end, and reads each byte once.
#[derive(Default)]
pub(super) struct CodeTracker {
    read: usize,
    /// The backticks at the end that are not yet part of a fence.
    ticks: usize,
    in_block: bool,
    in_span: bool,
}

impl CodeTracker {
    /// Whether a code span or block is open at the end of `text`, which continues the last one.
    pub fn ends_in_code(&mut self, text: &str) -> bool {
        for &byte in text.as_bytes().get(self.read..).unwrap_or_default() {
            match byte {
                b'`' if self.ticks == 2 => {
                    self.in_block ^= true;
                    self.ticks = 0;
                }
                b'`' => self.ticks += 1,
                _ => {
                    self.in_span = self.is_in_span() && byte != b'\n';
                    self.ticks = 0;
                }
            }
        }
        self.read = text.len();
        self.in_block || self.is_in_span()
    }

    fn is_in_span(&self) -> bool {
        self.in_span != (self.ticks == 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn reading_in_pieces_agrees_with_counting_the_whole(pieces in prop::collection::vec("[`a\n]{0,5}", 0..9)) {
            let mut tracker = CodeTracker::default();
            let mut text = String::new();
            for piece in pieces {
                text.push_str(&piece);
                let line = text.rsplit('\n').next().unwrap().replace("```", "");
                let is_open = text.matches("```").count() % 2 == 1 || line.matches('`').count() % 2 == 1;
                prop_assert_eq!(tracker.ends_in_code(&text), is_open);
            }
        }
    }
}
