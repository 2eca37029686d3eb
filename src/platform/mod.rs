//! Adapters. They translate and deliver, and decide nothing.

mod discord;
mod markup;
mod pace;
mod request;
mod retry;
mod telegram;
mod typed;

pub use discord::Discord;
pub use telegram::Telegram;
