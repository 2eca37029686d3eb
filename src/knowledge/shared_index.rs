//! The index as async code uses it: on a blocking thread, so that it holds up no chat.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::config::{Config, KnowledgeSource};
use crate::store::{PassageIndex, StoreError};

/// Why indexing or a search failed.
#[derive(Debug, thiserror::Error)]
pub enum KnowledgeError {
    #[error("the knowledge index is damaged; `doorkeep knowledge index` makes it again")]
    Damaged,
    #[error("cannot use the knowledge index: {0}")]
    Index(StoreError),
    #[error("work on the knowledge index broke off: {0}")]
    Interrupted(#[from] tokio::task::JoinError),
    #[error("the embeddings endpoint failed: {0}; check [embeddings] in the config")]
    Endpoint(String),
    #[error(
        "the embeddings endpoint refused the request with {0}; check `name` under [embeddings]"
    )]
    Refused(reqwest::StatusCode),
}

impl From<StoreError> for KnowledgeError {
    fn from(error: StoreError) -> Self {
        if matches!(error, StoreError::Damaged(_)) { Self::Damaged } else { Self::Index(error) }
    }
}

pub(super) type Result<T, E = KnowledgeError> = std::result::Result<T, E>;

/// One connection, for one search or one pass over the folders.
pub(super) struct SharedIndex(Arc<Mutex<PassageIndex>>);

impl SharedIndex {
    /// Opens the index in the data folder of `config`.
    pub async fn open(config: &Config) -> Result<Self> {
        let folder = config.data_dir.clone();
        let index = tokio::task::spawn_blocking(move || PassageIndex::open(&folder)).await??;
        Ok(Self(Arc::new(Mutex::new(index))))
    }

    /// Does `work` on a blocking thread.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut PassageIndex) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T> {
        let index = self.0.clone();
        Ok(tokio::task::spawn_blocking(move || work(&mut index.lock())).await??)
    }

    /// Closes it on a blocking thread, since the last connection to close copies the log back.
    pub async fn close(self) -> Result<()> {
        Ok(tokio::task::spawn_blocking(move || drop(self)).await?)
    }
}

/// What the index knows a source by. The folder is part of it, so that a name which is pointed
/// elsewhere never serves the old folder's text to its new chats.
pub(super) fn key_of(name: &str, source: &KnowledgeSource) -> String {
    format!("{name}\n{}", source.path.display())
}
