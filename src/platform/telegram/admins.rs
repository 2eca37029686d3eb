//! Who runs a group. No answer is kept, since a right must be that of the moment when it is used.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::OnceCell;

use super::api::{Api, Failure};
use super::wire::Member;
use crate::chat::{LookupFailed, SendError};
use crate::platform::pace::{Holds, Scope};

/// One request, whose answer goes to everyone who asked while it was under way.
type Lookup = OnceCell<Result<Arc<[Member]>, Arc<SendError>>>;

/// Looks up administrators, with at most one request for a group at a time.
pub struct Admins {
    api: Arc<Api>,
    holds: Holds,
    under_way: Mutex<HashMap<i64, Weak<Lookup>>>,
}

impl Admins {
    /// Asks through `api`.
    pub fn new(api: Arc<Api>) -> Self {
        Self { api, holds: Holds::default(), under_way: Mutex::default() }
    }

    /// The administrators of `chat`. It fails at once while Telegram wants a long pause.
    pub async fn of(&self, chat: i64) -> Result<Arc<[Member]>, LookupFailed> {
        // A DM has a person's id, and no administrators.
        if chat > 0 {
            return Ok(Arc::default());
        }
        let lookup = self.join(chat);
        let answer = lookup.get_or_init(|| async { self.ask(chat).await.map_err(Arc::new) }).await;
        answer.clone().map_err(|error| LookupFailed(error.to_string()))
    }

    fn join(&self, chat: i64) -> Arc<Lookup> {
        let mut under_way = self.under_way.lock();
        under_way.retain(|_, lookup| lookup.upgrade().is_some_and(|it| !it.initialized()));
        let lookup = under_way.get(&chat).and_then(Weak::upgrade).unwrap_or_default();
        under_way.insert(chat, Arc::downgrade(&lookup));
        lookup
    }

    async fn ask(&self, chat: i64) -> Result<Arc<[Member]>, SendError> {
        self.holds.wait_out(&[Scope::Chat(chat)]).await?;
        let outcome = self.api.call("getChatAdministrators", &json!({ "chat_id": chat })).await;
        if let Err(Failure::Refused { retry_after: Some(wait), .. }) = outcome {
            self.holds.hold(Scope::Chat(chat), wait);
        }
        Ok(outcome?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_shared_within_one_group_and_only_until_it_is_answered() {
        let api = Api::new(&toml::from_str("").unwrap(), "1:a".into()).unwrap();
        let admins = Admins::new(Arc::new(api));
        let first = admins.join(-1);
        assert!(Arc::ptr_eq(&first, &admins.join(-1)));
        assert!(!Arc::ptr_eq(&first, &admins.join(-2)));
        assert!(first.set(Ok(Arc::default())).is_ok());
        assert!(!admins.join(-1).initialized());
    }
}
