//! Only its author or an admin changes a note, so nobody else's words may change it unasked.

use super::{Proposal, Target};
use crate::domain::{Caution, Turn};
use crate::store::{Db, Result};

pub(super) fn caution(db: &Db<'_>, turn: &Turn, proposal: &Proposal) -> Result<Option<Caution>> {
    let Some(Target::Note(id)) = proposal.target else { return Ok(None) };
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
