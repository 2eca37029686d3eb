//! Only its author or an admin changes a note, so nobody else's words may change it unasked.

use super::standing::voices_now;
use crate::config::Config;
use crate::context::MemoryId;
use crate::domain::Call;
use crate::policy::Voice;
use crate::store::{Db, Result};

/// The voices behind `call` that may not change the note `id`.
pub(super) fn voices_barred_from<'a>(
    db: &Db<'_>,
    config: &Config,
    call: &'a Call,
    id: MemoryId,
) -> Result<Vec<&'a Voice>> {
    let requester = &call.requester;
    let note = db.notes().get(call.place.audience(), id)?;
    // The tool refuses these itself.
    let Some(note) = note.filter(|it| it.yields_to(requester.id(), &requester.roles)) else {
        return Ok(Vec::new());
    };
    let may = |voice: &Voice| {
        voices_now(config, call.address(), std::slice::from_ref(voice))
            .iter()
            .all(|it| note.yields_to_voice(it))
    };
    Ok(call.steering_voices().iter().filter(|voice| !may(voice)).collect())
}
