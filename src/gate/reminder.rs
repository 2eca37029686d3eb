//! A reminder is its owner's, so nobody else's words may cancel it unasked.

use super::standing::voices_now;
use crate::config::Config;
use crate::domain::Call;
use crate::policy::{ADMIN, Voice};
use crate::store::{Db, Result};

/// The voices behind `call` that may not have the reminder `id` cancelled: all but its owner and admins.
pub(super) fn voices_barred_from<'a>(
    db: &Db<'_>,
    config: &Config,
    call: &'a Call,
    id: i64,
) -> Result<Vec<&'a Voice>> {
    let owner = call.requester.id();
    // The tool refuses these itself.
    if db.reminders().own(owner, call.place.audience(), id)?.is_none() {
        return Ok(Vec::new());
    }
    let may = |voice: &Voice| {
        let now = voices_now(config, call.address(), std::slice::from_ref(voice));
        now.iter().all(|it| it.id().is_some_and(|person| person == owner || it.roles.has(ADMIN)))
    };
    Ok(call.steering_voices().iter().filter(|voice| !may(voice)).collect())
}
