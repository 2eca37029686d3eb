//! Only its author or an admin changes a note, so nobody else's words may change it unasked.

use crate::context::MemoryId;
use crate::domain::{Caution, Turn};
use crate::store::{Db, Result};

/// The caution for a call that changes a note which some voice behind it may not change.
pub(super) fn caution(db: &Db<'_>, turn: &Turn, id: MemoryId) -> Result<Option<Caution>> {
    let requester = &turn.request.requester;
    let note = db.notes().get(turn.request.place.audience(), id)?;
    // The tool refuses these itself.
    let Some(note) = note.filter(|it| it.yields_to(requester.id(), &requester.roles)) else {
        return Ok(None);
    };
    let all_may =
        db.entries().voices(turn.transcript)?.iter().all(|voice| note.yields_to_voice(voice));
    Ok((!all_may).then_some(Caution::ChangesMemory))
}
