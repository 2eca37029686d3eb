//! Only its author or an admin changes a note, so nobody else's words may change it unasked.

use serde_json::Value;

use super::Proposal;
use crate::context::MemoryId;
use crate::store::{Caution, Db, Result, Turn};

pub(super) fn caution(db: &Db<'_>, turn: &Turn, proposal: &Proposal) -> Result<Option<Caution>> {
    let changes = matches!(proposal.tool.as_str(), "memory_replace" | "memory_remove");
    let id = proposal.arguments.get("id").and_then(Value::as_i64).filter(|_| changes);
    let Some(id) = id else { return Ok(None) };
    let requester = &turn.request.requester;
    let note = db.memory(turn.request.place.audience(), MemoryId(id))?;
    // The tool refuses these itself.
    let Some(note) = note.filter(|it| it.yields_to(requester.id(), &requester.roles)) else {
        return Ok(None);
    };
    let all_may = db.voices(turn.transcript)?.iter().all(|voice| note.yields_to_voice(voice));
    Ok((!all_may).then_some(Caution::ChangesMemory))
}
