//! Finishes each `/forget`, and says so only once the words have left the disk.

use std::time::Duration;

use crate::chat::Body;
use crate::config::Config;
use crate::i18n::Phrase;
use crate::services::Queue;
use crate::store::{Journal, Result, Store};

/// How long a reader of the database, such as a backup, is left alone.
const WHILE_IN_USE: Duration = Duration::from_millis(500);

/// Works off the requests that wait now.
pub(super) async fn erase(store: &Store, config: &Config) -> Result<Queue> {
    let requests = store.read(|db| db.forgetting().unfinished())?;
    if requests.is_empty() {
        return Ok(Queue::Empty);
    }
    for request in &requests {
        store.write_in_steps(|db| db.forgetting().erase_a_turn(request)).await?;
    }
    if store.purge_journal().await? == Journal::InUse {
        tokio::time::sleep(WHILE_IN_USE).await;
        return Ok(Queue::MayHaveMore);
    }
    store.write(|db| {
        for request in &requests {
            if let Some(head) = request.report_to {
                let count = &request.count.to_string();
                let answer = config.at(head.to).language.say(Phrase::Forgotten { count });
                db.outbox().post(head, &Body::text(answer))?;
            }
            db.forgetting().finish(request)?;
        }
        Ok(Queue::MayHaveMore)
    })
}
