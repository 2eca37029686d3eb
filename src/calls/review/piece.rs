//! What a review is given.

use crate::domain::{Source, Turn};

/// A text to review, and what it was written from.
pub struct Piece<'a> {
    /// Whose tokens the checker spends, and in which chat.
    pub turn: &'a Turn,
    pub task: &'a str,
    pub text: &'a str,
    pub sources: &'a [Source],
}
