//! What the pages about sessions say alike.

use maud::{Markup, html};

use crate::chat::Address;
use crate::console::names;
use crate::store::{Activity, Db, Result, Standing};

/// What kind of transcript one of `standing` is.
pub fn kind(standing: Standing) -> &'static str {
    match standing {
        Standing::Current => "Current transcript",
        Standing::Closed => "Closed transcript",
        Standing::Side => "Side transcript",
    }
}

/// The title of `session`, or its id if it has none.
pub fn title(db: &Db<'_>, session: Address) -> Result<String> {
    let title = db.transcripts().title_of(session)?.filter(|it| !it.is_empty());
    Ok(title.unwrap_or_else(|| session.to_string()))
}

/// The `most` people who spoke last, and how many others there are.
pub fn speakers(Activity { speakers, .. }: &Activity, most: usize) -> Markup {
    html! {
        @for speaker in speakers.iter().take(most) { div { (names::person(speaker.id, Some(&speaker.name))) } }
        @if speakers.len() > most { div.quiet { "and " (speakers.len() - most) " more of late" } }
    }
}
