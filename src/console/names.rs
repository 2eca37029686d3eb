//! People and chats as the pages show them: the name first, linked, and then the id.

use maud::{Markup, html};

use crate::chat::{Address, Name, UserId};
use crate::store::{Db, Result};

/// A person, linked to the sessions that they spoke in.
pub fn person(id: UserId, name: Option<&Name>) -> Markup {
    named(&format!("/sessions?person={id}"), &id.to_string(), name.map(Name::as_str))
}

/// As `person`, under the name that they last spoke with.
pub fn known_person(db: &Db<'_>, id: UserId) -> Result<Markup> {
    Ok(person(id, db.voices().last_name_of(id)?.as_ref()))
}

/// A chat or a thread under its title, linked to its sessions.
pub fn known_chat(db: &Db<'_>, address: Address) -> Result<Markup> {
    let title = db.transcripts().title_of(address)?;
    Ok(named(&format!("/sessions?chat={address}"), &address.to_string(), title.as_deref()))
}

fn named(link: &str, id: &str, name: Option<&str>) -> Markup {
    html! {
        @match name.filter(|it| !it.is_empty()) {
            Some(name) => { a href=(link) { bdi { (name) } } " " small.quiet { (id) } }
            None => { a href=(link) { (id) } }
        }
    }
}
