//! Finds the passages that fit a question: by their words, and by their meaning where it can.

use std::collections::BTreeMap;

use serde::Serialize;

use super::embedder::Embedder;
use super::shared_index::{KnowledgeError, Result, SharedIndex, key_of};
use crate::config::{Config, EmbeddingsConfig, KnowledgeSource, WebUrl};
use crate::store::{PassageId, PassageIndex, Scored, StoreError, Terms, Vector};

/// The share of a question's terms from which a passage is taken to be about it.
pub const ENOUGH_COVERAGE: f32 = 0.34;
/// How many passages each ranking brings to a hybrid one.
const POOL: usize = 100;
/// How many of the best hits are looked at to tell whether anything fits.
const EXAMINED: usize = 3;

/// A passage that was found.
#[derive(Debug, Serialize)]
pub struct Hit {
    /// The name of its source.
    pub source: String,
    /// Relative to the source's folder.
    pub path: String,
    pub url: Option<String>,
    pub heading: String,
    pub text: String,
    pub score: f32,
    #[serde(skip)]
    pub trusted: bool,
}

/// What a search came to.
#[derive(Default)]
pub struct Findings {
    /// Best first.
    pub hits: Vec<Hit>,
    /// The largest share of the question's terms that one of the best hits holds.
    pub coverage: f32,
    /// Whether a hit is close to the question in meaning.
    pub is_close: bool,
    /// Why the search went by words alone, although the config has `[embeddings]`.
    pub fallback: Option<KnowledgeError>,
}

/// The `most` passages of `sources` that fit `question` best. `terms` are that question's.
pub async fn search(
    config: &Config,
    sources: Vec<(&String, &KnowledgeSource)>,
    question: &str,
    terms: &Terms,
    most: usize,
) -> Result<Findings> {
    if sources.is_empty() {
        return Ok(Findings::default());
    }
    let (meaning, fallback) = match meaning_of(config, question).await {
        Ok(meaning) => (meaning, None),
        Err(error) => (None, Some(error)),
    };
    let sources = sources.into_iter().map(|(name, it)| (name.clone(), it.clone())).collect();
    let search = Search { sources, terms: terms.clone(), meaning, most };
    let index = SharedIndex::open(config).await?;
    let findings = index.with(move |index| search.run(index)).await?;
    index.close().await.map(|()| Findings { fallback, ..findings })
}

async fn meaning_of(config: &Config, question: &str) -> Result<Option<(EmbeddingsConfig, Vector)>> {
    let Some(embedder) = Embedder::new(config).await? else { return Ok(None) };
    let texts = [config.masker.mask(question).into_owned()];
    let mut vectors = embedder.embed(&texts, embedder.table.timeout).await?;
    Ok(vectors.pop().map(|vector| (embedder.table.clone(), vector)))
}

struct Search {
    sources: Vec<(String, KnowledgeSource)>,
    terms: Terms,
    meaning: Option<(EmbeddingsConfig, Vector)>,
    most: usize,
}

impl Search {
    fn run(&self, index: &PassageIndex) -> Result<Findings, StoreError> {
        index.freeze()?;
        let mut known = Vec::new();
        for (name, source) in &self.sources {
            known.extend(index.source(&key_of(name, source))?.map(|id| (id, name, source)));
        }
        let ids: Vec<_> = known.iter().map(|(id, ..)| *id).collect();
        let mut findings = Findings::default();
        let mut ranked = index.by_words(&self.terms, &ids, self.most.max(POOL))?;
        if let Some((table, vector)) = &self.meaning {
            let by_meaning = index.by_meaning(&table.name, vector, &ids)?;
            findings.is_close =
                by_meaning.first().is_some_and(|it| it.score >= table.min_similarity);
            ranked = fuse(&ranked, &by_meaning, table.min_similarity);
        }
        for (place, Scored { id, score }) in ranked.into_iter().take(self.most).enumerate() {
            let Some((_, name, source)) = known.iter().find(|it| it.0 == id.source()) else {
                continue;
            };
            if place < EXAMINED {
                findings.coverage = findings.coverage.max(index.coverage(&self.terms, id)?);
            }
            let (path, passage) = index.passage(id)?;
            findings.hits.push(Hit {
                source: (*name).clone(),
                url: source.url.as_ref().map(|site| link(site, &path)),
                path,
                heading: passage.heading,
                text: passage.text,
                score,
                trusted: source.trusted,
            });
        }
        Ok(findings)
    }
}

/// Ranks by the mean of the two scores, each scaled to run from 0 to 1 over its best passages. A
/// passage that has no word of the question must be at least `min_similarity` close to it.
fn fuse(by_words: &[Scored], by_meaning: &[Scored], min_similarity: f32) -> Vec<Scored> {
    let by_meaning = by_meaning.get(..POOL).unwrap_or(by_meaning);
    let mut scores: BTreeMap<PassageId, f32> = scaled(by_words).collect();
    for ((id, score), cosine) in scaled(by_meaning).zip(by_meaning.iter().map(|it| it.score)) {
        if cosine >= min_similarity || scores.contains_key(&id) {
            *scores.entry(id).or_default() += score;
        }
    }
    let mut fused: Vec<_> =
        scores.into_iter().map(|(id, sum)| Scored { id, score: sum / 2.0 }).collect();
    fused.sort_by(|a, b| b.score.total_cmp(&a.score));
    fused
}

/// A ranking that does not fill the pool has left out only what scores nothing.
fn scaled(ranking: &[Scored]) -> impl Iterator<Item = (PassageId, f32)> {
    let best = ranking.first().map_or(0.0, |it| it.score);
    let worst = ranking.get(POOL - 1).map_or(0.0, |it| it.score);
    let span = (best - worst).max(f32::MIN_POSITIVE);
    ranking.iter().map(move |it| (it.id, ((it.score - worst) / span).max(0.0)))
}

/// Brackets are escaped too, since they would end a link in Markdown.
fn link(site: &WebUrl, path: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    site.join(&percent_encoding::utf8_percent_encode(path, ESCAPED).to_string()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_escapes_its_path_and_needs_no_slash_in_the_config() {
        for site in ["https://docs.example/v2", "https://docs.example/v2/"] {
            assert_eq!(
                link(&site.parse().unwrap(), "a b/100% (門)#?.md"),
                "https://docs.example/v2/a%20b/100%25%20%28%E9%96%80%29%23%3F.md"
            );
        }
    }
}
