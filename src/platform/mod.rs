//! Adapters. They translate and deliver, and decide nothing.

mod attachment;
mod discord;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzzing;
mod local;
mod markup;
#[cfg(test)]
mod mutate;
mod pace;
mod request;
mod retry;
mod telegram;
mod typed;

use std::sync::Arc;

pub use local::{Cast, Local, Update};
pub use typed::{Heard, Typed};

use self::discord::Discord;
use self::telegram::Telegram;
use crate::chat::{Platform, Stopped};
use crate::config::Config;

/// The platforms that `config` turns on. Nothing is contacted yet.
pub fn configured(config: &Config) -> Result<Vec<Arc<dyn Platform>>, Stopped> {
    let token = |variable: &str| {
        let unset = || Stopped(format!("the variable {variable} is not set"));
        config.secrets.get(variable).cloned().ok_or_else(unset)
    };
    let mut platforms: Vec<Arc<dyn Platform>> = Vec::new();
    if let Some(table) = &config.telegram {
        platforms.push(Arc::new(Telegram::new(table, token(&table.token_env)?)?));
    }
    if let Some(table) = &config.discord {
        platforms.push(Arc::new(Discord::new(table, token(&table.token_env)?)?));
    }
    Ok(platforms)
}
