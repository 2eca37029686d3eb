//! Which title of a chat a prompt may show. In many groups any member can change it, and so could
//! put words in an admin's prompt.

use rusqlite::params;

use super::Result;
use super::json::Json;
use crate::chat::{Address, Place};
use crate::policy::Voice;

/// Why a title may be shown.
pub(super) enum Vouched {
    /// The chat had it when it was first served.
    FromTheStart,
    /// This admin gave it.
    By(Voice),
}

subject! {
    /// The titles that prompts may show.
    Titles, titles
}

impl Titles<'_> {
    /// Records the title that an admin has given `place`.
    pub fn vouch(&self, place: &Place, admin: &Voice) -> Result<()> {
        let values = params![chat(place), place.title.as_str(), Json(admin)];
        self.db.run("INSERT OR REPLACE INTO titles VALUES (?, ?, ?)", values).map(drop)
    }

    /// Records that someone else has renamed `place`, so that no later title passes for its first.
    pub fn distrust(&self, place: &Place) -> Result<()> {
        self.db.run("INSERT OR IGNORE INTO titles VALUES (?, '', NULL)", [chat(place)]).map(drop)
    }

    /// Why the title of `place` may be shown, if it may. A chat's first title is recorded here.
    pub(super) fn check(&self, place: &Place) -> Result<Option<Vouched>> {
        if place.is_dm() || place.title.as_str().is_empty() {
            return Ok(None);
        }
        let values = params![chat(place), place.title.as_str()];
        self.db.run("INSERT OR IGNORE INTO titles VALUES (?, ?, NULL)", values)?;
        self.db.one("SELECT voice FROM titles WHERE chat = ? AND title = ?", values, |row| {
            let voice: Option<Json<Voice>> = row.get(0)?;
            Ok(voice.map_or(Vouched::FromTheStart, |Json(voice)| Vouched::By(voice)))
        })
    }
}

fn chat(place: &Place) -> Address {
    place.address.chat.into()
}
