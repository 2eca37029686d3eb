//! A server's list of tools, and when to ask for it again.

use std::convert::Infallible;
use std::time::Duration;

use rmcp::model::{SubscriptionFilter, Tool};
use rmcp::{Peer, RoleClient};
use tokio::sync::Notify;
use tokio::time::timeout;

use super::fault::Fault;
use super::handshake::is_legacy;
use crate::backoff::Backoff;

const LISTING_WAIT: Duration = Duration::from_secs(60);
const MAX_PAGES: usize = 64;
const SHORTEST_LIFE: Duration = Duration::from_secs(5);
/// For a list that its server calls stale at once, as most do by default.
const USUAL_LIFE: Duration = Duration::from_secs(60);
/// Some servers cannot announce a change, so no list is believed for longer.
const LONGEST_LIFE: Duration = Duration::from_secs(300);

/// What a server offers.
pub struct Listing {
    /// Ordered by name, and each name once.
    pub tools: Vec<Tool>,
    pub fresh_for: Duration,
}

/// Asks for every page of the list.
pub async fn list(peer: &Peer<RoleClient>) -> Result<Listing, Fault> {
    let pages = timeout(LISTING_WAIT, peer.list_all_tools_with_max_pages(MAX_PAGES));
    let listed = pages.await.map_err(|_| Fault::Silent)??;
    let mut tools = listed.items;
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    tools.dedup_by(|a, b| a.name == b.name);
    Ok(Listing { tools, fresh_for: life(listed.ttl_ms) })
}

fn life(ttl_ms: Option<u64>) -> Duration {
    match ttl_ms {
        None => LONGEST_LIFE,
        Some(0) => USUAL_LIFE,
        Some(millis) => Duration::from_millis(millis).clamp(SHORTEST_LIFE, LONGEST_LIFE),
    }
}

/// Notifies `changed` of what a server announces to subscribers. Older servers need no asking.
pub async fn subscribe(peer: &Peer<RoleClient>, changed: &Notify) -> Infallible {
    let announces =
        peer.peer_info().and_then(|info| info.capabilities.tools.as_ref()?.list_changed);
    if is_legacy(peer) || announces != Some(true) {
        return std::future::pending().await;
    }
    let mut filter = SubscriptionFilter::default();
    filter.tools_list_changed = Some(true);
    let mut backoff = Backoff::default();
    loop {
        if let Ok(mut subscription) = peer.listen(filter.clone()).await {
            // A change may have come while nobody listened.
            changed.notify_one();
            while let Ok(Some(_)) = subscription.next().await {
                changed.notify_one();
            }
        }
        backoff.wait().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_lives_as_long_as_its_server_says_within_bounds() {
        let seconds = [None, Some(0), Some(1), Some(20_000), Some(u64::MAX)]
            .map(|ttl_ms| life(ttl_ms).as_secs());
        assert_eq!(seconds, [300, 60, 5, 20, 300]);
    }
}
