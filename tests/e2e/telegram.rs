//! What the real Telegram sends and demands.
