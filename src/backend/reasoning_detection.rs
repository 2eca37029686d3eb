//! Whether a model's answers begin inside their reasoning, because its chat template wrote the
//! opening tag. Such reasoning looks like an answer until the closing tag comes.

use super::Completion;
use crate::context::{begins_in_reasoning, without_reasoning};

/// Parts of the names of models whose usual template does so.
const SUSPECTS: &[&str] = &[
    "deepseek-r1",
    "deepseek_r1",
    "r1-distill",
    "qwq",
    "think",
    "reasoning",
    "qwen3.5",
    "minimax-m2",
    "glm-4.7",
    "nemotron",
    "exaone-deep",
];

/// Tracks whether one model's answers begin inside their reasoning.
pub struct ReasoningDetection {
    /// By its last whole answer, or else by its name.
    expected: bool,
    ever_seen: bool,
}

impl ReasoningDetection {
    /// A first guess, from the model's name.
    pub fn guess(name: &str) -> Self {
        let name = name.to_lowercase();
        Self { expected: SUSPECTS.iter().any(|part| name.contains(part)), ever_seen: false }
    }

    /// Whether an answer can be streamed with no risk of showing reasoning.
    pub fn allows_streaming(&self) -> bool {
        !self.expected && !self.ever_seen
    }

    /// Learns from an answer, and empties one that was cut before its reasoning could end.
    pub fn review(&mut self, Completion { text, cut_short, .. }: &mut Completion) {
        if begins_in_reasoning(text) {
            (self.expected, self.ever_seen) = (true, true);
        } else if *cut_short {
            if self.expected && without_reasoning(text) == text.as_str() {
                text.clear();
            }
        } else if !text.trim().is_empty() {
            self.expected = false;
        }
    }
}
