//! Only its author or an admin changes a note, so nobody else's words may change it unasked.

use super::standing::voices_now;
use crate::config::Config;
use crate::context::MemoryId;
use crate::domain::{Call, Caution};
use crate::store::{Db, Result};

/// The caution for a call that changes a note which some voice behind it may not change.
pub(super) fn caution(
    db: &Db<'_>,
    config: &Config,
    call: &Call,
    id: MemoryId,
) -> Result<Option<Caution>> {
    let requester = &call.requester;
    let note = db.notes().get(call.place.audience(), id)?;
    // The tool refuses these itself.
    let Some(note) = note.filter(|it| it.yields_to(requester.id(), &requester.roles)) else {
        return Ok(None);
    };
    let voices = voices_now(config, call.address(), &call.voices);
    let all_may = voices.iter().all(|voice| note.yields_to_voice(voice));
    Ok((!all_may).then_some(Caution::ChangesMemory))
}
