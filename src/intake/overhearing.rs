//! Keeps the messages that nobody addressed to the bot, where `recent` or `keep` needs them and the
//! platform has no history to ask for.

use jiff::Timestamp;

use crate::chat::{Incoming, PastMessage};
use crate::config::Config;
use crate::gate::Directory;
use crate::room::RECENT_FOR;
use crate::store::{Keeping, Result, Store};
use crate::time::ago;

/// Stores `message` for reading back, if its chat wants that.
pub(super) async fn keep(
    store: &Store,
    directory: &Directory,
    config: &Config,
    message: &Incoming,
) -> Result<()> {
    let at = message.place.address;
    let settings = config.at(at);
    let is_wanted = settings.recent() > 0 || !settings.keep().is_zero();
    if !is_wanted
        || message.text.raw().is_empty()
        || directory.platform(at).is_none_or(|it| it.history().is_some())
    {
        return Ok(());
    }
    // A role that needs a look-up is checked when the message is read.
    if settings.roles.roles_of(&message.sender, &[]).has_any(&settings.access.blocked) {
        return Ok(());
    }
    let longest =
        if settings.recent() > 0 { settings.keep().max(RECENT_FOR) } else { settings.keep() };
    let keeping = Keeping {
        all_since: if settings.keep().is_zero() { Timestamp::MAX } else { ago(settings.keep()) },
        newest: settings.recent(),
        expires_at: message.sent_at.saturating_add(longest).unwrap_or(Timestamp::MAX),
    };
    store.write_retrying(|db| db.room().add(at, &PastMessage::from(message), keeping)).await
}
