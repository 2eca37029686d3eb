//! Finishes each `/forget`, and says so only once the words have left the disk.

use std::time::Duration;

use crate::chat::Body;
use crate::config::Config;
use crate::i18n::Phrase;
use crate::services::Queue;
use crate::store::{Db, ForgetRequest, Journal, Result, Store};

/// How long a reader of the database, such as a backup, is left alone.
const WHILE_IN_USE: Duration = Duration::from_millis(500);

/// How often the log is found in use before people are told why they wait.
const TRIES: u32 = 6;

/// Works off the requests that wait now.
pub(super) async fn erase(store: &Store, config: &Config) -> Result<Queue> {
    let requests = store.read(|db| db.forgetting().unfinished())?;
    if requests.is_empty() {
        return Ok(Queue::Empty);
    }
    for request in &requests {
        store.write_in_steps(|db| db.forgetting().erase_a_turn(request)).await?;
    }
    store.remove_upgrade_copies()?;
    let journal = purge(store).await?;
    store.write(|db| {
        for request in &requests {
            if journal == Journal::Emptied {
                let count = &request.count.to_string();
                report(db, config, request, Phrase::Forgotten { count })?;
                db.forgetting().finish(request)?;
            } else if !request.is_held_up {
                report(db, config, request, Phrase::ForgettingWaits)?;
                db.forgetting().hold_up(request)?;
            }
        }
        Ok(Queue::MayHaveMore)
    })
}

async fn purge(store: &Store) -> Result<Journal> {
    for _ in 0..TRIES {
        if store.purge_journal().await? == Journal::Emptied {
            return Ok(Journal::Emptied);
        }
        tokio::time::sleep(WHILE_IN_USE).await;
    }
    Ok(Journal::InUse)
}

fn report(db: &Db<'_>, config: &Config, request: &ForgetRequest, phrase: Phrase) -> Result<()> {
    let Some(head) = request.report_to else { return Ok(()) };
    db.outbox().post(head, &Body::text(config.at(head.to).language.say(phrase)))
}
