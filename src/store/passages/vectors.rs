//! Ranking passages by their meaning. Vectors are read from the disk for each search, and none
//! stays in memory.

use rusqlite::params;

use super::index::{PassageId, PassageIndex, SourceId};
use super::ranking::Scored;
use crate::documents::Passage;
use crate::store::Result;

/// The direction of an embedding, in one signed byte a dimension. An empty one is like no other.
#[derive(Clone, Debug, Default)]
pub struct Vector(Vec<u8>);

impl Vector {
    /// Scales `values` so that the largest fills its byte.
    pub fn new(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs()));
        Self(
            values
                .iter()
                .map(|it| ((it / largest * 127.0).round() as i8).cast_unsigned())
                .collect(),
        )
    }

    fn cosine(&self, other: &[u8]) -> Option<f32> {
        if self.0.len() != other.len() {
            return None;
        }
        let [mut both, mut ours, mut theirs] = [0_i64; 3];
        for (&a, &b) in self.0.iter().zip(other) {
            let [a, b] = [i64::from(a.cast_signed()), i64::from(b.cast_signed())];
            both += a * b;
            ours += a * a;
            theirs += b * b;
        }
        Some(both as f32 / (ours as f32 * theirs as f32).sqrt()).filter(|it| it.is_finite())
    }
}

impl PassageIndex {
    /// The passages that have no vector from `model`.
    pub fn unembedded(&self, model: &str) -> Result<Vec<PassageId>> {
        let sql = "SELECT id FROM passages INDEXED BY passages_file
            WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE passage = id AND model = ?)";
        let mut statement = self.connection.prepare(sql)?;
        let rows = statement.query_map([model], |row| row.get(0).map(PassageId))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Those of `ids` that are still there.
    pub fn passages(&self, ids: &[PassageId]) -> Result<Vec<(PassageId, Passage)>> {
        let sql =
            "SELECT id, heading, text FROM passages WHERE id IN (SELECT value FROM json_each(?))";
        let ids: serde_json::Value = ids.iter().map(|id| id.0).collect();
        let mut statement = self.connection.prepare(sql)?;
        let rows = statement.query_map([ids], |row| {
            Ok((PassageId(row.get(0)?), Passage { heading: row.get(1)?, text: row.get(2)? }))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Stores a vector for each passage, unless that has been replaced since it was read.
    pub fn embed(
        &mut self,
        model: &str,
        passages: &[(PassageId, Passage)],
        vectors: &[Vector],
    ) -> Result<()> {
        let db =
            self.connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let sql = "INSERT OR REPLACE INTO vectors
            SELECT id, ?, ? FROM passages WHERE id = ? AND heading = ? AND text = ?";
        for ((id, passage), vector) in passages.iter().zip(vectors) {
            db.prepare_cached(sql)?.execute(params![
                model,
                vector.0,
                id.0,
                passage.heading,
                passage.text
            ])?;
        }
        Ok(db.commit()?)
    }

    /// Every passage of `sources` that has a vector from `model`, with its cosine to `question`.
    /// The closest comes first.
    pub fn by_meaning(
        &self,
        model: &str,
        question: &Vector,
        sources: &[SourceId],
    ) -> Result<Vec<Scored>> {
        let sql = "SELECT passage, vector FROM vectors WHERE passage BETWEEN ? AND ? AND model = ?";
        let mut statement = self.connection.prepare(sql)?;
        let mut found = Vec::new();
        for [first, last] in sources.iter().map(|source| source.range()) {
            let rows = statement.query_map(params![first, last, model], |row| {
                let id = PassageId(row.get(0)?);
                Ok(question.cosine(row.get_ref(1)?.as_blob()?).map(|score| Scored { id, score }))
            })?;
            for row in rows {
                found.extend(row?);
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cosine_survives_the_rounding_and_odd_vectors_have_none() {
        let cosine = |a: &[f32], b: &[f32]| Vector::new(a).cosine(&Vector::new(b).0);
        assert!((cosine(&[3.0, -4.0], &[0.04, -0.03]).unwrap() - 0.96).abs() < 0.01);
        assert_eq!(cosine(&[1.0, 2.0], &[1.0]), None);
        assert_eq!(cosine(&[1.0, 2.0], &[0.0, f32::NAN]), None);
    }
}
