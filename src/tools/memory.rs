//! `memory_add`, `memory_replace` and `memory_remove`.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Output, Tool, ToolError};
use crate::chat::{SenderKind, UserId};
use crate::config::Config;
use crate::context::{Author, Memory, MemoryId, ToolSpec};
use crate::gate::{Arguments, Permit};
use crate::json::Fields;
use crate::policy::{Voice, screen};
use crate::store::{Db, Full, Origin, Store, StoredCall};

pub fn memory_tools(config: &Arc<Config>, store: &Arc<Store>) -> Vec<Arc<dyn Tool>> {
    let tool = |action: Action| -> Arc<dyn Tool> {
        let (config, store) = (config.clone(), store.clone());
        Arc::new(MemoryTool { action, spec: Arc::new(action.spec()), config, store })
    };
    [Action::Add, Action::Replace, Action::Remove].map(tool).into()
}

#[derive(Clone, Copy)]
enum Action {
    Add,
    Replace,
    Remove,
}

impl Action {
    fn spec(self) -> ToolSpec {
        let (id, text) = (json!({"type": "integer"}), json!({"type": "string"}));
        let about = json!({"type": "string", "description": "A user's id, if it is about them"});
        let (name, description, properties, required): (_, _, _, &[&str]) = match self {
            Self::Add => (
                "memory_add",
                "Save a short, lasting fact as a note for later conversations in this chat.",
                json!({"text": text, "about": about}),
                &["text"],
            ),
            Self::Replace => (
                "memory_replace",
                "Rewrite the note with this number.",
                json!({"id": id, "text": text}),
                &["id", "text"],
            ),
            Self::Remove => {
                ("memory_remove", "Remove the note with this number.", json!({"id": id}), &["id"])
            }
        };
        let schema = json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        });
        ToolSpec { name: name.into(), description: description.into(), schema }
    }
}

struct MemoryTool {
    action: Action,
    spec: Arc<ToolSpec>,
    config: Arc<Config>,
    store: Arc<Store>,
}

#[async_trait]
impl Tool for MemoryTool {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    /// The scan is here so that nobody is asked to approve a note that cannot be saved.
    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        if let Some(Value::String(text)) = arguments.get_mut("text") {
            *text = text.trim().to_owned();
            if text.is_empty() {
                return Err(ToolError::new("check", "the text is empty", "give one"));
            }
            screen(text, &self.config.masker).map_err(|flaw| {
                ToolError::new(
                    "scan",
                    format!("the note is refused: {flaw}"),
                    "save plain facts only",
                )
            })?;
        }
        if let Some(Value::String(about)) = arguments.remove("about")
            && !about.trim().is_empty()
        {
            let id: i64 = about.trim().parse().map_err(|_| unknown_person())?;
            arguments.insert("about".into(), id.to_string().into());
        }
        Ok(())
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let change = match self.action {
            Action::Add => add,
            Action::Replace => replace,
            Action::Remove => remove,
        };
        self.store.try_write(|db| change(db, permit.call())).map(Output::own)
    }
}

fn add(db: &Db<'_>, call: &StoredCall) -> Result<String, ToolError> {
    let (audience, about, text) = (call.place.audience(), subject(db, call)?, text_in(call));
    let shelf = (audience, about.as_ref().map(|it| it.id));
    let notes = db.memories_about(audience, shelf.1)?;
    if let Some(twin) = notes.iter().find(|it| it.text.raw() == text) {
        return Ok(format!("That is note {} already.", twin.id));
    }
    db.room_for(shelf, None, text)?.map_err(|full| no_room(&full, call))?;
    let id = db.add_memory((audience, about.as_ref()), &requester(call), text, &voices(call))?;
    Ok(format!("Saved as note {id}."))
}

fn replace(db: &Db<'_>, call: &StoredCall) -> Result<String, ToolError> {
    let (note, text) = (changeable(db, call)?, text_in(call));
    let shelf = (call.place.audience(), note.subject());
    db.room_for(shelf, Some(note.id), text)?.map_err(|full| no_room(&full, call))?;
    db.revise_memory(note.id, Some(&requester(call)), Some(text), &voices(call))?;
    Ok(format!("Note {} is rewritten.", note.id))
}

fn remove(db: &Db<'_>, call: &StoredCall) -> Result<String, ToolError> {
    let note = changeable(db, call)?;
    db.revise_memory(note.id, Some(&requester(call)), None, &[])?;
    if call.origin == Origin::Command {
        db.release_memory(note.id)?;
    }
    Ok(format!("Note {} is removed.", note.id))
}

fn changeable(db: &Db<'_>, call: &StoredCall) -> Result<Memory, ToolError> {
    let id = MemoryId(call.arguments.integer("id").unwrap_or_default());
    let note = db.memory(call.place.audience(), id)?;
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

fn subject(db: &Db<'_>, call: &StoredCall) -> Result<Option<Author>, ToolError> {
    let Some(id) = call.arguments.text("about") else { return Ok(None) };
    let who = UserId { id: id.parse().map_err(|_| unknown_person())?, ..call.requester.id() };
    let found = if who == call.requester.id() {
        Some(requester(call))
    } else {
        db.speaker_in(call.place.address, who)?
    };
    found.filter(|it| it.kind == SenderKind::Person).map(Some).ok_or_else(unknown_person)
}

fn unknown_person() -> ToolError {
    let cause = "`about` is not the id of a person who has spoken here";
    ToolError::new("check", cause, "give the number in their sender label, or leave it out")
}

/// It gives no note's text, which would have to bring that note's voices.
fn no_room(Full { others, excess }: &Full, call: &StoredCall) -> ToolError {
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

fn text_in(call: &StoredCall) -> &str {
    call.arguments.text("text").unwrap_or_default()
}

fn requester(call: &StoredCall) -> Author {
    Author::from(&call.requester.sender)
}

/// A call made with `/run` has no prompt, and so no voice but its requester's.
fn voices(call: &StoredCall) -> Vec<Voice> {
    let all = call.voices.iter().cloned().chain([Voice::from(&call.requester)]);
    all.collect::<BTreeSet<_>>().into_iter().collect()
}
