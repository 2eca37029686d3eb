//! Stops two bots from answering each other for ever.

use dashmap::DashMap;

use crate::chat::Address;

/// Bots get this many turns in a row, until a person speaks.
const BOT_TURNS: u32 = 5;

/// How many turns bots have had in each session since a person spoke there.
#[derive(Default)]
pub struct BotStreaks(DashMap<Address, u32>);

impl BotStreaks {
    /// Counts a bot's turn, and returns whether it may have it.
    pub fn allows_another(&self, session: Address) -> bool {
        let mut streak = self.0.entry(session).or_default();
        *streak = streak.saturating_add(1);
        *streak <= BOT_TURNS
    }

    /// A person has spoken.
    pub fn end(&self, session: Address) {
        self.0.remove(&session);
    }
}
