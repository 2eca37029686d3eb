//! The pictures that came with messages and tool results. A transcript keeps only its newest few.

use rusqlite::params;

use super::{Db, Result, TranscriptId};
use crate::context::{EntryId, Image};

/// One album's worth.
const KEPT: u32 = 10;

impl Db<'_> {
    pub fn add_image(&self, transcript: TranscriptId, entry: EntryId, image: &Image) -> Result<()> {
        self.run("INSERT INTO images VALUES (?, ?, ?)", params![entry, transcript, &*image.bytes])?;
        let sql = "DELETE FROM images WHERE transcript = ?1 AND rowid NOT IN
                   (SELECT rowid FROM images WHERE transcript = ?1 ORDER BY rowid DESC LIMIT ?2)";
        self.run(sql, params![transcript, KEPT]).map(drop)
    }

    pub fn entries_with_images(&self, transcript: TranscriptId) -> Result<Vec<EntryId>> {
        self.all("SELECT entry FROM images WHERE transcript = ?", [transcript], |row| row.get(0))
    }

    pub fn remove_image(&self, entry: EntryId, image: &Image) -> Result<()> {
        self.run("DELETE FROM images WHERE entry = ? AND bytes = ?", params![entry, &*image.bytes])
            .map(drop)
    }

    pub fn remove_images(&self, entry: EntryId) -> Result<()> {
        self.run("DELETE FROM images WHERE entry = ?", [entry]).map(drop)
    }

    pub fn images(&self, entry: EntryId) -> Result<Vec<Image>> {
        let sql = "SELECT bytes FROM images WHERE entry = ? ORDER BY rowid";
        let images = self.all(sql, [entry], |row| Ok(Image::sniff(row.get_ref(0)?.as_blob()?)))?;
        Ok(images.into_iter().flatten().collect())
    }
}
