//! The pictures that came with messages and tool results. A transcript keeps only its newest few.

use rusqlite::params;

use super::Result;
use crate::context::{EntryId, Image};
use crate::domain::TranscriptId;

/// One album's worth.
const KEPT: u32 = 10;

subject! {
    /// The stored pictures.
    Images, images
}

impl Images<'_> {
    /// Keeps a picture with `entry`, and lets go of the transcript's oldest.
    pub fn add(&self, transcript: TranscriptId, entry: EntryId, image: &Image) -> Result<()> {
        self.db.run(
            "INSERT INTO images VALUES (?, ?, ?)",
            params![entry, transcript, &*image.bytes],
        )?;
        let sql = "DELETE FROM images WHERE transcript = ?1 AND rowid NOT IN
                   (SELECT rowid FROM images WHERE transcript = ?1 ORDER BY rowid DESC LIMIT ?2)";
        self.db.run(sql, params![transcript, KEPT]).map(drop)
    }

    /// The entries that still have a picture.
    pub fn entries(&self, transcript: TranscriptId) -> Result<Vec<EntryId>> {
        self.db.all("SELECT entry FROM images WHERE transcript = ?", [transcript], |row| row.get(0))
    }

    /// Drops one picture of `entry`.
    pub fn remove(&self, entry: EntryId, image: &Image) -> Result<()> {
        self.db
            .run("DELETE FROM images WHERE entry = ? AND bytes = ?", params![entry, &*image.bytes])
            .map(drop)
    }

    /// Drops every picture of `entry`.
    pub fn remove_all(&self, entry: EntryId) -> Result<()> {
        self.db.run("DELETE FROM images WHERE entry = ?", [entry]).map(drop)
    }

    /// The pictures of `entry`, in order.
    pub fn of(&self, entry: EntryId) -> Result<Vec<Image>> {
        let sql = "SELECT bytes FROM images WHERE entry = ? ORDER BY rowid";
        let images =
            self.db.all(sql, [entry], |row| Ok(Image::sniff(row.get_ref(0)?.as_blob()?)))?;
        Ok(images.into_iter().flatten().collect())
    }
}
