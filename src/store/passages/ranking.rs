//! Ranking passages by their words, with BM25.

use rusqlite::params;
use serde_json::json;

use super::index::{PassageId, PassageIndex, SourceId};
use crate::store::Result;
use crate::store::terms::Terms;

/// Scoring is what a search spends its time on, so only about this many passages are scored: those
/// that hold the question's rarest terms.
const MOST_SCORED: i64 = 3000;
/// A term in this many passages is slow to weigh and says little. It counts only if all are such.
const COMMON: i64 = 12_000;

/// A passage with how well it matches. Higher is better.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub id: PassageId,
    pub score: f32,
}

impl PassageIndex {
    /// The `most` passages of `sources` that match `terms` best.
    pub fn by_words(
        &self,
        terms: &Terms,
        sources: &[SourceId],
        most: usize,
    ) -> Result<Vec<Scored>> {
        let mut counted = Vec::new();
        for term in terms.quoted() {
            counted.push((self.holders(&term, sources)?, term));
        }
        counted.retain(|(count, _)| *count > 0);
        counted.sort();
        let Some(&(rarest, _)) = counted.first() else { return Ok(Vec::new()) };
        counted.retain(|(count, _)| *count < COMMON || rarest >= COMMON);
        let totals = counted.iter().scan(0, |total, (count, _)| {
            *total += count;
            Some(*total)
        });
        let rare = totals.take_while(|total| *total <= MOST_SCORED).count().max(1);
        let all: Vec<_> = counted.iter().map(|(_, term)| term.as_str()).collect();
        let required: Vec<_> = all.iter().copied().take(rare).collect();

        // The `+` keeps SQLite from running the outer match once for each row of the inner.
        let sql = "SELECT rowid, -bm25(terms, 2.0, 1.0) AS score FROM terms
            WHERE terms MATCH ?1 AND +rowid IN (
                SELECT rowid FROM terms
                WHERE terms MATCH ?2 AND rowid >> 32 IN (SELECT value FROM json_each(?3)))
            ORDER BY score DESC, rowid LIMIT ?4";
        let values = params![all.join(" OR "), required.join(" OR "), json!(sources), most as i64];
        let mut statement = self.connection.prepare(sql)?;
        let rows = statement.query_map(values, |row| {
            Ok(Scored { id: PassageId(row.get(0)?), score: row.get(1)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// How many passages of `sources` hold `term`. Counting stops once it is known to be common.
    fn holders(&self, term: &str, sources: &[SourceId]) -> Result<i64> {
        let sql = "SELECT count(*) FROM (
            SELECT 1 FROM terms WHERE terms MATCH ? AND rowid BETWEEN ? AND ? LIMIT ?)";
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut count = 0;
        for [first, last] in sources.iter().map(|source| source.range()) {
            count += statement
                .query_row(params![term, first, last, COMMON], |row| row.get::<_, i64>(0))?;
        }
        Ok(count)
    }

    /// The share of `terms` that a passage holds. Unlike a score, it means the same in any index.
    pub fn coverage(&self, terms: &Terms, id: PassageId) -> Result<f32> {
        let sql = "SELECT 1 FROM terms WHERE terms MATCH ? AND rowid = ?";
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut held = 0;
        for term in terms.quoted() {
            held += usize::from(statement.exists(params![term, id.0])?);
        }
        Ok(held as f32 / terms.quoted().count() as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::split_plain;
    use crate::store::IndexedFile;

    fn add(index: &mut PassageIndex, key: &str, files: &[(&str, &str)]) -> SourceId {
        let source = index.ensure_source(key).unwrap();
        let file = |&(path, text): &(&str, &str)| IndexedFile {
            path: path.into(),
            stamp: String::new(),
            content: Ok(split_plain("", text)),
        };
        index.replace(source, &[], &files.iter().map(file).collect::<Vec<_>>()).unwrap();
        source
    }

    fn paths(index: &PassageIndex, question: &str, source: SourceId) -> Vec<String> {
        let hits = index.by_words(&Terms::of(question).unwrap(), &[source], 9).unwrap();
        hits.iter().map(|hit| index.passage(hit.id).unwrap().0).collect()
    }

    #[test]
    fn a_question_finds_its_passage_in_any_script() {
        let mut index = PassageIndex::in_memory().unwrap();
        let files = [
            ("1", "Cancelled workshops are refunded."),
            ("2", "Workshops begin at six."),
            ("3", "如果活動取消，我們會全額退款。"),
            ("4", "イベントが中止になった場合は返金します。"),
            ("5", "自転車は裏庭に止めてください。"),
        ];
        let source = add(&mut index, "docs", &files);
        assert_eq!(
            paths(&index, "Is there a refund if they cancel my workshop?", source),
            ["1", "2"]
        );
        assert_eq!(paths(&index, "怎麼申請退款？", source)[0], "3");
        assert_eq!(paths(&index, "中止のとき返金はありますか", source)[0], "4");
    }

    #[test]
    fn replaced_files_and_other_sources_are_not_found() {
        let mut index = PassageIndex::in_memory().unwrap();
        let staff = add(&mut index, "staff", &[("code", "lantern")]);
        add(&mut index, "docs", &[("1", "lantern"), ("2", "lantern")]);
        let docs = add(&mut index, "docs", &[("2", "candle")]);
        assert_eq!(paths(&index, "lantern", docs), ["1"]);
        index.keep_sources(&["docs".into()]).unwrap();
        assert_eq!(paths(&index, "lantern", staff), [""; 0]);
    }
}
