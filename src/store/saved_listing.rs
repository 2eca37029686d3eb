//! The saved answers of all audiences at once, which only the operator may see.

use super::Result;
use crate::chat::{Address, Untrusted, UserId};

/// A saved answer, with where and by whom it was saved.
pub struct ListedAnswer {
    pub id: i64,
    pub chat: Address,
    pub saver: UserId,
    pub text: Untrusted,
}

subject! {
    /// The saved answers of every audience.
    SavedListing, saved_listing
}

impl SavedListing<'_> {
    /// How many there are.
    pub fn count(&self) -> Result<i64> {
        self.db.count("SELECT count(*) FROM saved_answers", [])
    }

    /// The newest `most`, newest first.
    pub fn latest(&self, most: u32) -> Result<Vec<ListedAnswer>> {
        let sql = "SELECT id, audience, saver, text FROM saved_answers ORDER BY id DESC LIMIT ?";
        self.db.all(sql, [most], |row| {
            let text = Untrusted::new(row.get::<_, String>(3)?);
            Ok(ListedAnswer { id: row.get(0)?, chat: row.get(1)?, saver: row.get(2)?, text })
        })
    }
}
