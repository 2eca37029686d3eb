//! Reading what a channel said while no session was listening.

use std::time::Duration;

use reqwest::Method;
use serde_json::value::RawValue;

use super::gaps::Gap;
use super::rest::{Rest, Route};
use super::wire::Message;
use crate::chat::SendError;
use crate::platform::retry::repeat;

/// One page, which is the most that Discord gives.
const MOST_MESSAGES: usize = 100;
/// Live events wait meanwhile.
const PATIENCE: Duration = Duration::from_secs(20);

/// The newest messages in `gap`, oldest first.
pub async fn read(rest: &Rest, gap: Gap) -> Result<Vec<Message>, SendError> {
    let route = Route::channel("history", Method::GET, gap.channel.0, "/messages")
        .with_query(format!("before={}&limit={MOST_MESSAGES}", gap.before.0));
    let fetch = repeat(4, || async { Ok(rest.fetch::<Vec<Box<RawValue>>>(&route, None).await?) });
    let page = tokio::time::timeout(PATIENCE, fetch).await;
    let page = page.unwrap_or_else(|_| Err(SendError::Unknown("Discord took too long".into())))?;
    let readable = page.iter().filter_map(|raw| serde_json::from_str::<Message>(raw.get()).ok());
    // History names neither the server nor the author's roles.
    let mut missed: Vec<_> = (readable.filter(|message| message.id > gap.after))
        .map(|message| Message { guild_id: gap.guild, ..message })
        .collect();
    if missed.len() >= MOST_MESSAGES {
        tracing::warn!("caught up on only the last {MOST_MESSAGES} of discord:{}", gap.channel.0);
    }
    missed.sort_by_key(|message| message.id);
    Ok(missed)
}
