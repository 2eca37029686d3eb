//! What the usage that a server reports says about its tokenizer and its window.

use hashlink::LruCache;

use crate::context::Prompt;

/// A smaller count says little, and no real window is smaller.
const LEAST_TOKENS: u64 = 1000;
/// No tokenizer is known to need more than this many times the estimate.
const MOST_UNDERCOUNT: f64 = 4.0;
const CONVERSATIONS: usize = 1024;

/// What one count has shown.
#[derive(Debug, PartialEq)]
pub enum Reading {
    NothingNew,
    /// The server dropped part of the prompt, and holds only this many tokens.
    SmallerWindow(u32),
}

/// One model's real sizes, as far as they are known.
pub struct Calibration {
    window: u32,
    /// The most tokens that the server has counted in one prompt, so its window is no smaller.
    largest: u64,
    /// For each conversation apart, since one chat's tables of numbers say nothing of another's prose.
    undercounts: LruCache<i64, f64>,
}

impl Calibration {
    /// Starts from the configured `window`, with nothing learnt.
    pub fn new(window: u32) -> Self {
        Self { window, largest: 0, undercounts: LruCache::new(CONVERSATIONS) }
    }

    /// The model's window in tokens, as far as it is known.
    pub fn window(&self) -> u32 {
        self.window
    }

    /// The server's count over the estimate, and never under 1: a high estimate does no harm.
    pub fn undercount(&mut self, conversation: i64) -> f64 {
        self.undercounts.get(&conversation).copied().unwrap_or(1.0)
    }

    /// Takes the server's count of the tokens in `prompt`.
    pub fn take(&mut self, prompt: &Prompt, counted: u64) -> Reading {
        if counted < LEAST_TOKENS {
            return Reading::NothingNew;
        }
        self.largest = self.largest.max(counted);
        if let Some(conversation) = prompt.conversation {
            let undercount = counted as f64 / prompt.tokens().max(1) as f64;
            self.undercounts.insert(conversation, undercount.clamp(1.0, MOST_UNDERCOUNT));
        }
        let least = prompt.least_tokens() as u64;
        // A count far below an earlier one comes from a server that leaves cached tokens out.
        let was_cut = counted < least && least > self.largest && counted >= self.largest / 2;
        match u32::try_from(self.largest) {
            Ok(window) if was_cut && window < self.window => {
                self.window = window;
                Reading::SmallerWindow(window)
            }
            _ => Reading::NothingNew,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Message;

    fn prompt(conversation: i64, text: &str, times: usize) -> Prompt {
        let messages = vec![Message::user(text.repeat(times))];
        Prompt { messages, conversation: Some(conversation), ..Prompt::default() }
    }

    #[test]
    fn a_prompt_that_was_cut_shrinks_the_window_once() {
        let mut calibration = Calibration::new(32_768);
        let long = prompt(1, "the boats came in ", 1500);
        assert_eq!(calibration.take(&long, 4090), Reading::SmallerWindow(4090));
        assert_eq!(calibration.take(&long, 4000), Reading::NothingNew);
        assert_eq!(calibration.window(), 4090);
    }

    #[test]
    fn text_that_packs_well_is_not_taken_for_a_cut() {
        let mut calibration = Calibration::new(32_768);
        for (text, tokens) in [("================", 1), ("здравствуйте ", 2), ("中华人民共和国", 3)]
        {
            assert_eq!(
                calibration.take(&prompt(1, text, 2000), 2000 * tokens),
                Reading::NothingNew
            );
        }
    }

    #[test]
    fn an_undercount_holds_only_for_its_conversation() {
        let mut calibration = Calibration::new(32_768);
        let table = prompt(1, "1024,77", 1000);
        calibration.take(&table, 3 * table.tokens() as u64);
        assert_eq!([1, 2].map(|it| calibration.undercount(it)), [3.0, 1.0]);
    }
}
