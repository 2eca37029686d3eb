//! `doorkeep memory`.

use clap::Subcommand;
use serde::Serialize;

use super::output::{Format, print};
use super::{ConfigFile, Failure, Listing};
use crate::chat::{Address, Audience, ChatId, Untrusted, UserId, clock};
use crate::context::{Author, MemoryId, memory_limit};
use crate::policy::{Masker, screen};
use crate::store::{Db, MemoryVersion};

const READ_LATER: &str = "A conversation reads it at its next compaction or /new.";

/// The subcommands of `doorkeep memory`.
#[derive(Subcommand)]
pub enum Action {
    /// List the notes of every audience, and those that have none
    List(Listing),
    /// List a note's versions, also after its removal
    History {
        note: i64,
        #[command(flatten)]
        file: ConfigFile,
        #[command(flatten)]
        format: Format,
    },
    /// Bring back an earlier version of a note
    Rollback {
        note: i64,
        /// As `history` lists it; by default the one before the newest
        #[arg(long, value_name = "VERSION")]
        to: Option<i64>,
        #[command(flatten)]
        file: ConfigFile,
    },
    /// Bring in a note from elsewhere. No chat has it until it is assigned
    Add {
        text: String,
        #[command(flatten)]
        file: ConfigFile,
    },
    /// Give a note that was brought in to an audience
    Assign {
        note: i64,
        /// A group, channel, DM or private thread, such as telegram:-100123
        chat: ChatId,
        #[command(flatten)]
        file: ConfigFile,
    },
}

#[derive(Serialize)]
struct Listed {
    id: MemoryId,
    audience: Option<Address>,
    about: Option<Author>,
    author: Option<Author>,
    /// Why the model is not shown it.
    blocked: Option<String>,
    text: Untrusted,
}

/// Does what the subcommand asks for.
pub fn run(action: Action) -> Result<(), Failure> {
    let (Action::List(Listing { file, .. })
    | Action::History { file, .. }
    | Action::Rollback { file, .. }
    | Action::Add { file, .. }
    | Action::Assign { file, .. }) = &action;
    let (config, store) = file.inspect()?;
    match action {
        Action::List(Listing { format, .. }) => {
            let notes = store.read(|db| listed(db, &config.masker))?;
            list(&notes, format);
        }
        Action::History { note, format, .. } => {
            history(&store.try_write(|db| versions(db, MemoryId(note)))?, format);
        }
        Action::Rollback { note, to, .. } => {
            print(store.try_write(|db| roll_back(db, MemoryId(note), to))?);
        }
        Action::Add { text, .. } => print(store.try_write(|db| add(db, text.trim()))?),
        Action::Assign { note, chat, .. } => {
            print(store.try_write(|db| assign(db, MemoryId(note), chat))?);
        }
    }
    Ok(())
}

fn listed(db: &Db<'_>, masker: &Masker) -> crate::store::Result<Vec<Listed>> {
    let notes = db.notes().all()?.into_iter().map(|(audience, note)| Listed {
        id: note.id,
        audience,
        blocked: screen(note.text.raw(), masker).err().map(|flaw| flaw.to_string()),
        about: note.about,
        author: note.author,
        text: note.text,
    });
    Ok(notes.collect())
}

fn named(who: Option<&Author>) -> String {
    who.map_or_else(|| "-".into(), Author::caption)
}

fn list(notes: &[Listed], format: Format) {
    format.list(notes, ["NOTE", "AUDIENCE", "ABOUT", "AUTHOR", "TEXT"], |it| {
        let audience = it.audience.map_or_else(|| "unassigned".into(), |it| it.to_string());
        let blocked = it.blocked.as_ref().map(|why| format!("[BLOCKED: {why}] "));
        let text = blocked.unwrap_or_default() + it.text.raw();
        [it.id.to_string(), audience, named(it.about.as_ref()), named(it.author.as_ref()), text]
    });
}

fn history(versions: &[MemoryVersion], format: Format) {
    format.list(versions, ["VERSION", "TIME", "EDITOR", "TEXT"], |it| {
        let text = it.text.as_ref().map_or("(removed)", Untrusted::raw).to_owned();
        [it.version.to_string(), clock(it.at), named(it.editor.as_ref()), text]
    });
}

fn no_such_note(id: MemoryId) -> Failure {
    Failure::fault(format!("there is no note {id}; see `doorkeep memory list`"))
}

fn versions(db: &Db<'_>, id: MemoryId) -> Result<Vec<MemoryVersion>, Failure> {
    Some(db.notes().versions(id)?).filter(|it| !it.is_empty()).ok_or_else(|| no_such_note(id))
}

/// Rolls a note back. The old text comes back as a new version, with the voices that it had.
fn roll_back(db: &Db<'_>, id: MemoryId, to: Option<i64>) -> Result<String, Failure> {
    let versions = versions(db, id)?;
    let old = match to {
        Some(version) => versions.iter().find(|it| it.version == version),
        None => versions.iter().nth_back(1),
    };
    let old = old.ok_or_else(|| {
        Failure::fault(format!(
            "note {id} has no such earlier version; see `doorkeep memory history {id}`"
        ))
    })?;
    let text = old.text.as_ref().map(Untrusted::raw);
    if let (Some((Some(home), about)), Some(text)) = (db.notes().home(id)?, text) {
        require_room(db, (home.chat, about.map(|it| it.id)), id, text)?;
    }
    db.notes().revise(id, None, text, &old.voices)?;
    db.prompt_notes().release(id)?;
    Ok(format!("Note {id} is back at version {}. {READ_LATER}", old.version))
}

fn add(db: &Db<'_>, text: &str) -> Result<String, Failure> {
    let most = memory_limit(None);
    if !(1..=most).contains(&text.chars().count()) {
        return Err(Failure::mistake(format!("a note has 1 to {most} characters")));
    }
    let id = db.notes().add_unassigned(text)?;
    Ok(format!("Saved as note {id}. Give it to a chat with `doorkeep memory assign {id} CHAT`."))
}

fn assign(db: &Db<'_>, id: MemoryId, chat: ChatId) -> Result<String, Failure> {
    let found = db.notes().all()?.into_iter().find(|(_, note)| note.id == id);
    let (_, note) = found.ok_or_else(|| no_such_note(id))?;
    if note.author.is_some() {
        return Err(Failure::fault(format!("note {id} was written in a chat, and stays there")));
    }
    require_room(db, (chat, None), id, note.text.raw())?;
    let audience = Audience::named_by_operator(chat);
    db.notes().assign(id, audience)?;
    Ok(if db.search().audiences()?.contains(&audience) {
        format!("Note {id} belongs to {chat}. {READ_LATER}")
    } else {
        format!(
            "Note {id} belongs to {chat}, which has had no session yet. If the id is wrong, assign it again."
        )
    })
}

fn require_room(
    db: &Db<'_>,
    (chat, about): (ChatId, Option<UserId>),
    id: MemoryId,
    text: &str,
) -> Result<(), Failure> {
    let overflow =
        db.notes().overflow((Audience::named_by_operator(chat), about), Some(id), text)?;
    overflow.map_or(Ok(()), |full| {
 Err(Failure::fault(format!(
            "note {id} is {} characters too long for the room left in {chat}; delete others there with /memory",
            full.excess
        )))
    })
}
