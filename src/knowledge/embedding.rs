//! Gives passages their vectors. Words find a passage meanwhile.

use std::ops::ControlFlow;
use std::time::Duration;

use super::embedder::Embedder;
use super::shared_index::{KnowledgeError, Result, SharedIndex};
use crate::chat::text::first_chars;
use crate::config::Config;
use crate::store::{Remaining, Vector};

const BATCH: usize = 32;
const BATCH_TIMEOUT: Duration = Duration::from_secs(120);

/// Embeds the passages that lack a vector from the configured model. After each batch, which is
/// stored by then, `progress` gets how many of how many are done, and may end the work.
pub async fn embed_passages(
    config: &Config,
    progress: impl Fn(usize, usize) -> ControlFlow<()>,
) -> Result<Remaining> {
    let Some(table) = config.embeddings.as_ref().filter(|_| !config.knowledge.is_empty()) else {
        return Ok(Remaining::Nothing);
    };
    let index = SharedIndex::open(config).await?;
    let model = table.name.clone();
    let lacking = index.with(move |index| index.unembedded(&model)).await?;
    let mut done = 0;
    if !lacking.is_empty()
        && let Some(embedder) = Embedder::new(config).await?
    {
        for ids in lacking.chunks(BATCH).map(<[_]>::to_vec) {
            done += ids.len();
            let passages = index.with(move |index| index.passages(&ids)).await?;
            let texts = passages.iter().map(|(_, it)| format!("{}\n{}", it.heading, it.text));
            let texts: Vec<_> = texts.map(|text| config.masker.mask(&text).into_owned()).collect();
            let vectors = embed_batch(&embedder, &texts).await?;
            let model = table.name.clone();
            index.with(move |index| index.embed(&model, &passages, &vectors)).await?;
            if progress(done, lacking.len()).is_break() {
                break;
            }
        }
    }
    index.close().await?;
    Ok(if done < lacking.len() { Remaining::More } else { Remaining::Nothing })
}

/// If the server refuses a batch, its texts go one by one, so that none blocks the rest for good.
async fn embed_batch(embedder: &Embedder<'_>, texts: &[String]) -> Result<Vec<Vector>> {
    match embedder.embed(texts, BATCH_TIMEOUT).await {
        Err(KnowledgeError::Refused(_)) => {}
        settled => return settled,
    }
    // A server that refuses this too has no quarrel with the texts.
    embedder.embed(&["test".to_owned()], BATCH_TIMEOUT).await?;
    let mut vectors = Vec::new();
    for text in texts {
        vectors.push(embed_what_fits(embedder, text).await?);
    }
    Ok(vectors)
}

/// Some servers refuse a text that is longer than their model reads, and do not cut it.
async fn embed_what_fits(embedder: &Embedder<'_>, text: &str) -> Result<Vector> {
    let chars = text.chars().count();
    for kept in [chars, chars.div_ceil(2), chars.div_ceil(4)] {
        match embedder.embed(&[first_chars(text, kept).to_owned()], BATCH_TIMEOUT).await {
            Err(KnowledgeError::Refused(_)) => {}
            settled => return Ok(settled?.pop().unwrap_or_default()),
        }
    }
    Ok(Vector::default())
}
