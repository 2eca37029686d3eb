//! The pictures that came with messages and tool results. A transcript keeps only its newest few.

use rusqlite::params;

use super::Result;
use crate::context::{EntryId, Image};
use crate::domain::TranscriptId;

/// One album's worth.
const KEPT: u32 = 10;
/// The pictures of the transcript `?1` that are among the newest `?2` and fit in `?3` bytes.
const NEWEST: &str = "SELECT * FROM (
    SELECT rowid AS id, entry, length(bytes) AS size, row_number() OVER newest AS rank,
        sum(length(bytes)) OVER newest AS so_far
    FROM images WHERE transcript = ?1 WINDOW newest AS (ORDER BY rowid DESC)
) WHERE rank <= ?2 AND so_far <= ?3";
const BYTES: i64 = Image::BUDGET as i64;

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
        let sql = format!(
            "DELETE FROM images WHERE transcript = ?1 AND rowid NOT IN (SELECT id FROM ({NEWEST}))"
        );
        self.db.run(&sql, params![transcript, KEPT, BYTES]).map(drop)
    }

    /// The entries that have a picture which a prompt can show.
    pub fn entries(&self, transcript: TranscriptId) -> Result<Vec<EntryId>> {
        if !self.are_any_in(transcript)? {
            return Ok(Vec::new());
        }
        self.db.all(NEWEST, params![transcript, KEPT, BYTES], |row| row.get("entry"))
    }

    /// How many bytes of pictures a prompt of `transcript` can hold.
    pub fn size(&self, transcript: TranscriptId) -> Result<usize> {
        if !self.are_any_in(transcript)? {
            return Ok(0);
        }
        let sql = format!("SELECT coalesce(sum(size), 0) FROM ({NEWEST})");
        let size = self.db.count(&sql, params![transcript, KEPT, BYTES])?;
        Ok(usize::try_from(size).unwrap_or_default())
    }

    /// Most transcripts have none, and `NEWEST` is slow even then.
    fn are_any_in(&self, transcript: TranscriptId) -> Result<bool> {
        Ok(self.db.count("SELECT 1 FROM images WHERE transcript = ? LIMIT 1", [transcript])? > 0)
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

    /// The pictures of `entry` that a prompt can show, in order.
    pub fn of(&self, transcript: TranscriptId, entry: EntryId) -> Result<Vec<Image>> {
        let sql = format!(
            "SELECT bytes FROM images WHERE entry = ?4 AND rowid IN (SELECT id FROM ({NEWEST})) ORDER BY rowid"
        );
        let read = |row: &rusqlite::Row<'_>| Ok(Image::sniff(row.get_ref(0)?.as_blob()?));
        let images = self.db.all(&sql, params![transcript, KEPT, BYTES, entry], read)?;
        Ok(images.into_iter().flatten().collect())
    }
}
