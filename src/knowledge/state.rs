//! How each source stands in the index, found without changing it.

use std::collections::BTreeMap;

use super::shared_index::{Result, SharedIndex, key_of};
use crate::config::Config;

/// What the index holds of one source.
pub struct SourceState {
    /// How many documents can be searched, or `None` until a pass has begun on the source.
    pub documents: Option<usize>,
    /// Why files could not be read, by their paths.
    pub unreadable: BTreeMap<String, String>,
    /// Why the folder cannot be read now.
    pub folder_error: Option<std::io::Error>,
}

/// The state of every source, in the order of `config.knowledge`.
pub async fn source_states(config: &Config) -> Result<Vec<SourceState>> {
    if config.knowledge.is_empty() {
        return Ok(Vec::new());
    }
    let sources = config.knowledge.clone();
    let index = SharedIndex::open(config).await?;
    let reading = index.with(move |index| {
        index.freeze()?;
        let mut states = Vec::new();
        for (name, source) in &sources {
            let id = index.source(&key_of(name, source))?;
            let unreadable = id.map(|id| index.problems(id)).transpose()?.unwrap_or_default();
            let files = id.map(|id| index.stamps(id)).transpose()?;
            states.push(SourceState {
                documents: files.map(|it| it.len().saturating_sub(unreadable.len())),
                unreadable,
                folder_error: source.path.read_dir().err(),
            });
        }
        Ok(states)
    });
    let states = reading.await?;
    index.close().await.map(|()| states)
}
