//! `memory_add`, `memory_replace` and `memory_remove`.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BuiltIn, Output, Tool, ToolContext, ToolError};
use crate::chat::{NativeId, SenderKind, UserId};
use crate::config::Config;
use crate::context::{Author, Memory, MemoryId};
use crate::domain::{Call, Detail, Effect, Effects, Origin};
use crate::gate::Target;
use crate::policy::{Voice, screen};
use crate::store::{Db, Full};

/// The three tools.
pub fn memory_tools() -> [Arc<dyn Tool>; 3] {
    [MemoryAdd.into_tool(), MemoryReplace.into_tool(), MemoryRemove.into_tool()]
}

struct MemoryAdd;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewNote {
    text: String,
    /// A user's id, if it is about them
    about: Option<String>,
}

impl BuiltIn for MemoryAdd {
    type Arguments = NewNote;
    const NAME: &str = "memory_add";
    const EFFECTS: Effects = Effects::of(&[Effect::Lasts]);

    fn description(&self) -> String {
        "Save a short, lasting fact as a note for later conversations in this chat.".into()
    }

    fn normalise(&self, arguments: &mut NewNote, config: &Config) -> Result<(), ToolError> {
        arguments.text = screened(&arguments.text, config)?;
        let about = arguments.about.take().filter(|about| !about.trim().is_empty());
        let about =
            about.map(|id| id.parse::<NativeId>()).transpose().map_err(|_| unknown_person())?;
        arguments.about = about.map(|id| id.to_string());
        Ok(())
    }

    async fn inspect(
        &self,
        arguments: NewNote,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        context.store.rehearse(|db| {
            add(db, call, &arguments)?;
            let about = arguments.about.map(|id| subject(db, call, &id)).transpose()?;
            Ok(Vec::from_iter(about.map(|it| Detail::Person(it.id, it.name))))
        })
    }

    async fn run(
        &self,
        arguments: NewNote,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context.store.try_write(|db| add(db, call, &arguments)).map(Output::own)
    }
}

struct MemoryReplace;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewWording {
    id: i64,
    text: String,
}

impl BuiltIn for MemoryReplace {
    type Arguments = NewWording;
    const NAME: &str = "memory_replace";
    const EFFECTS: Effects = Effects::of(&[Effect::Lasts]);

    fn description(&self) -> String {
        "Rewrite the note with this number.".into()
    }

    fn normalise(&self, arguments: &mut NewWording, config: &Config) -> Result<(), ToolError> {
        arguments.text = screened(&arguments.text, config)?;
        Ok(())
    }

    fn target(&self, arguments: &NewWording) -> Option<Target> {
        Some(Target::Note(MemoryId(arguments.id)))
    }

    async fn inspect(
        &self,
        arguments: NewWording,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        context.store.rehearse(|db| {
            let note = changeable(db, call, MemoryId(arguments.id))?;
            replace(db, call, &arguments).map(|_| vec![Detail::Note(note.text)])
        })
    }

    async fn run(
        &self,
        arguments: NewWording,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context.store.try_write(|db| replace(db, call, &arguments)).map(Output::own)
    }
}

struct MemoryRemove;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoteToRemove {
    id: i64,
}

impl BuiltIn for MemoryRemove {
    type Arguments = NoteToRemove;
    const NAME: &str = "memory_remove";
    const EFFECTS: Effects = Effects::of(&[Effect::Lasts]);

    fn description(&self) -> String {
        "Remove the note with this number.".into()
    }

    fn target(&self, arguments: &NoteToRemove) -> Option<Target> {
        Some(Target::Note(MemoryId(arguments.id)))
    }

    async fn inspect(
        &self,
        arguments: NoteToRemove,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let note = context.store.rehearse(|db| changeable(db, call, MemoryId(arguments.id)))?;
        Ok(vec![Detail::Note(note.text)])
    }

    async fn run(
        &self,
        arguments: NoteToRemove,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context.store.try_write(|db| remove(db, call, MemoryId(arguments.id))).map(Output::own)
    }
}

/// A note's text, trimmed. It is scanned before the gate, so that nobody is asked to approve a note
/// that cannot be saved.
fn screened(text: &str, config: &Config) -> Result<String, ToolError> {
    let text = text.trim();
    if text.is_empty() {
        return Err(ToolError::new("check", "the text is empty", "give one"));
    }
    screen(text, &config.masker).map_err(|flaw| {
        ToolError::new("scan", format!("the note is refused: {flaw}"), "save plain facts only")
    })?;
    Ok(text.to_owned())
}

fn add(db: &Db<'_>, call: &Call, NewNote { text, about }: &NewNote) -> Result<String, ToolError> {
    let audience = call.place.audience();
    let about = about.as_deref().map(|id| subject(db, call, id)).transpose()?;
    let shelf = (audience, about.as_ref().map(|it| it.id));
    let notes = db.notes().about(audience, shelf.1)?;
    if let Some(twin) = notes.iter().find(|it| it.text.raw() == text) {
        return Ok(format!("That is note {} already.", twin.id));
    }
    if let Some(full) = db.notes().overflow(shelf, None, text)? {
        return Err(no_room(&full, call));
    }
    let id = db.notes().add((audience, about.as_ref()), &requester(call), text, &voices(call))?;
    Ok(format!("Saved as note {id}."))
}

fn replace(
    db: &Db<'_>,
    call: &Call,
    NewWording { id, text }: &NewWording,
) -> Result<String, ToolError> {
    let note = changeable(db, call, MemoryId(*id))?;
    let shelf = (call.place.audience(), note.subject());
    if let Some(full) = db.notes().overflow(shelf, Some(note.id), text)? {
        return Err(no_room(&full, call));
    }
    db.notes().revise(note.id, Some(&requester(call)), Some(text), &voices(call))?;
    Ok(format!("Note {} is rewritten.", note.id))
}

fn remove(db: &Db<'_>, call: &Call, id: MemoryId) -> Result<String, ToolError> {
    let note = changeable(db, call, id)?;
    db.notes().revise(note.id, Some(&requester(call)), None, &[])?;
    if call.origin == Origin::Command {
        db.prompt_notes().release(note.id)?;
    }
    Ok(format!("Note {} is removed.", note.id))
}

fn changeable(db: &Db<'_>, call: &Call, id: MemoryId) -> Result<Memory, ToolError> {
    let note = db.notes().get(call.place.audience(), id)?;
    let note =
        note.ok_or_else(|| ToolError::new("find", "there is no such note", "check its number"))?;
    if note.yields_to(call.requester.id(), &call.requester.roles) {
        return Ok(note);
    }
    Err(ToolError::new(
        "check",
        "only its author or an admin may change that note",
        "ask one of them",
    ))
}

fn subject(db: &Db<'_>, call: &Call, id: &str) -> Result<Author, ToolError> {
    let who = UserId { id: id.parse().map_err(|_| unknown_person())?, ..call.requester.id() };
    let found = if who == call.requester.id() {
        Some(requester(call))
    } else {
        db.notes().speaker_in(call.place.address, who)?
    };
    found.filter(|it| it.kind == SenderKind::Person).ok_or_else(unknown_person)
}

fn unknown_person() -> ToolError {
    let cause = "`about` is not the id of a person who has spoken here";
    ToolError::new("check", cause, "give the number in their sender label, or leave it out")
}

/// It gives no note's text, which would have to bring that note's voices.
fn no_room(Full { others, excess }: &Full, call: &Call) -> ToolError {
    let own = others.iter().filter(|it| it.yields_to(call.requester.id(), &call.requester.roles));
    let sizes: Vec<_> = own.map(|it| format!("{} ({} characters)", it.id, it.chars())).collect();
    let sizes = if sizes.is_empty() { "none".into() } else { sizes.join(", ") };
    let cause = format!(
        "memory is full: this is {excess} characters too many. Notes that the requester may change: {sizes}"
    );
    ToolError::new(
        "save",
        cause,
        "shorten it, or merge notes with memory_replace and memory_remove",
    )
}

fn requester(call: &Call) -> Author {
    Author::from(&call.requester.sender)
}

/// A call made with `/run` has no prompt, and so no voice but its requester's.
fn voices(call: &Call) -> Vec<Voice> {
    let all = call.voices.iter().cloned().chain([Voice::from(&call.requester)]);
    all.collect::<BTreeSet<_>>().into_iter().collect()
}
