//! Ranks a chat's saved answers. They are few, and are indexed in memory for one search, so that no
//! copy of their words outlives an erasure.

use super::shared_index::Result;
use crate::documents::Passage;
use crate::store::{IndexedFile, PassageIndex, SavedAnswer, StoreError, Terms};

/// The `most` of `answers` that fit best, each with the share of `terms` that it holds.
pub async fn search_saved(
    answers: Vec<SavedAnswer>,
    terms: &Terms,
    most: usize,
) -> Result<Vec<(SavedAnswer, f32)>> {
    if answers.is_empty() {
        return Ok(Vec::new());
    }
    let terms = terms.clone();
    Ok(tokio::task::spawn_blocking(move || rank(&answers, &terms, most)).await??)
}

fn rank(
    answers: &[SavedAnswer],
    terms: &Terms,
    most: usize,
) -> Result<Vec<(SavedAnswer, f32)>, StoreError> {
    // What follows the last dot of a path is not indexed, so a number in a question finds no answer by its id.
    let path_of = |answer: &SavedAnswer| format!(".{}", answer.id);
    let file = |answer: &SavedAnswer| {
        let passage = Passage { heading: String::new(), text: answer.text.raw().to_owned() };
        IndexedFile { path: path_of(answer), stamp: String::new(), content: Ok(vec![passage]) }
    };
    let mut index = PassageIndex::in_memory()?;
    let source = index.ensure_source("saved")?;
    index.replace(source, &[], &answers.iter().map(file).collect::<Vec<_>>())?;
    let mut found = Vec::new();
    for hit in index.by_words(terms, &[source], most)? {
        let (path, _) = index.passage(hit.id)?;
        let coverage = index.coverage(terms, hit.id)?;
        let answer = answers.iter().find(|answer| path_of(answer) == path);
        found.extend(answer.map(|answer| (answer.clone(), coverage)));
    }
    Ok(found)
}
