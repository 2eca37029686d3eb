//! One pass that brings the index in line with the folders.

use super::folder::{self, Contents};
use super::reading;
use super::shared_index::{KnowledgeError, Result, SharedIndex, key_of};
use crate::config::{Config, KnowledgeSource};
use crate::store::{IndexedFile, PassageIndex};

/// A transaction ends once it has this many files or passages.
const BATCH: usize = 500;

/// What a pass found in one source.
pub struct SourceReport {
    pub name: String,
    /// How many documents its folder holds.
    pub documents: usize,
    /// How many of those were new or changed.
    pub read: usize,
    pub removed: usize,
    /// How many files are links, or of a kind that is not read.
    pub passed_over: usize,
    /// A line for each file that cannot be read, with the cause.
    pub problems: Vec<String>,
}

/// Reads what has changed in every source, and drops what has gone. With `retry`, files that could
/// not be read before are tried again. `progress` gets a source's name, and how many files of how
/// many are done.
pub async fn index_sources(
    config: &Config,
    retry: bool,
    progress: &(dyn Fn(&str, usize, usize) + Sync),
) -> Result<Vec<SourceReport>> {
    if config.knowledge.is_empty() {
        PassageIndex::discard(&config.data_dir);
        return Ok(Vec::new());
    }
    let pass = Pass { config, retry, progress };
    match pass.all_sources().await {
        Err(KnowledgeError::Damaged) => {
            tracing::warn!("the knowledge index is damaged, and is made again");
            PassageIndex::discard(&config.data_dir);
            pass.all_sources().await
        }
        settled => settled,
    }
}

/// Whether a pass has at least begun on every source.
pub async fn is_indexed(config: &Config) -> Result<bool> {
    let keys: Vec<_> = config.knowledge.iter().map(|(name, source)| key_of(name, source)).collect();
    let index = SharedIndex::open(config).await?;
    index
        .with(move |index| {
            keys.iter().try_fold(true, |all, key| Ok(all && index.source(key)?.is_some()))
        })
        .await
}

struct Pass<'a> {
    config: &'a Config,
    retry: bool,
    progress: &'a (dyn Fn(&str, usize, usize) + Sync),
}

impl Pass<'_> {
    async fn all_sources(&self) -> Result<Vec<SourceReport>> {
        let sources = &self.config.knowledge;
        let index = SharedIndex::open(self.config).await?;
        let keys: Vec<_> = sources.iter().map(|(name, source)| key_of(name, source)).collect();
        index.with(move |index| index.keep_sources(&keys)).await?;
        let mut reports = Vec::new();
        for (name, source) in sources {
            reports.push(self.one_source(&index, name, source).await?);
        }
        index.close().await.map(|()| reports)
    }

    async fn one_source(
        &self,
        index: &SharedIndex,
        name: &str,
        source: &KnowledgeSource,
    ) -> Result<SourceReport> {
        let Contents { mut documents, mut problems, passed_over } = self.list(source).await?;
        let all = documents.len();
        let key = key_of(name, source);
        let retry = self.retry;
        let comparing = index.with(move |index| {
            let id = index.ensure_source(&key)?;
            let mut stamps = index.stamps(id)?;
            let failed = if retry { index.problems(id)? } else { Default::default() };
            documents.retain(|it| {
                stamps.remove(&it.path).as_ref() != Some(&it.stamp) || failed.contains_key(&it.path)
            });
            // Two names that are not UTF-8 can come out as one path.
            documents.sort_by(|a, b| a.path.cmp(&b.path));
            documents.dedup_by(|a, b| a.path == b.path);
            let gone: Vec<_> = stamps.into_keys().collect();
            if !gone.is_empty() {
                index.replace(id, &gone, &[])?;
            }
            Ok((id, documents, gone.len()))
        });
        let (id, changed, removed) = comparing.await?;

        let read = changed.len();
        let mut batch = Vec::new();
        let mut weight = 0;
        for (done, document) in (1..).zip(changed) {
            let content =
                reading::read(&document, &self.config.masker).await.map_err(|it| it.to_string());
            weight += content.as_ref().map_or(1, |passages| passages.len().max(1));
            batch.push(IndexedFile { path: document.path, stamp: document.stamp, content });
            if weight >= BATCH || done == read {
                let files = std::mem::take(&mut batch);
                index.with(move |index| index.replace(id, &[], &files)).await?;
                weight = 0;
            }
            (self.progress)(name, done, read);
        }
        problems.extend(index.with(move |index| index.problems(id)).await?);
        let line = |(path, cause)| {
            format!("cannot read {}: {cause}", source.path.join::<String>(path).display())
        };
        let problems = problems.into_iter().map(line).collect();
        Ok(SourceReport {
            name: name.to_owned(),
            documents: all,
            read,
            removed,
            passed_over,
            problems,
        })
    }

    /// A folder inside it that is a source of its own is left to that one, which may serve fewer chats.
    async fn list(&self, source: &KnowledgeSource) -> Result<Contents> {
        let mut excluded = self.config.private_paths();
        excluded.extend(self.config.knowledge.values().map(|other| other.path.clone()));
        let path = source.path.clone();
        Ok(tokio::task::spawn_blocking(move || folder::list(&path, &excluded)).await?)
    }
}
