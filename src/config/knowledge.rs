//! `[knowledge.NAME]` and `[embeddings]`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::mistake::Mistake;
use super::values::{WebUrl, duration};
use crate::chat::Address;

/// One table of `[knowledge]`: a folder of documents.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnowledgeSource {
    /// Absolute once the config is loaded.
    pub path: PathBuf,
    /// A file's link is this and its path.
    pub url: Option<WebUrl>,
    /// Left out, every chat.
    pub chats: Option<Vec<Address>>,
    /// Whether its text is the operator's own, and so no outside voice.
    #[serde(default)]
    pub trusted: bool,
    /// The one whose table holds it, and whose chats alone may search it.
    #[serde(skip)]
    pub(super) community: Option<String>,
}

impl KnowledgeSource {
    /// Whether it may be searched in `at`.
    pub(super) fn serves(&self, at: Address, community: Option<&str>) -> bool {
        self.community.as_deref().is_none_or(|own| Some(own) == community)
            && self.chats.as_ref().is_none_or(|chats| chats.iter().any(|chat| chat.covers(at)))
    }

    /// What is wrong with the table `name`, or with the folder that it points to.
    fn mistake(&self, name: &str, data_dir: &Path) -> Option<Mistake> {
        if self.chats.as_ref().is_some_and(Vec::is_empty) {
            let cause = "`chats` is empty, so no chat can search it";
            let remedy = "list at least one, or remove the key to serve every chat";
            return Some(Mistake::at(&["knowledge", name, "chats"], cause, remedy));
        }
        let keys = ["knowledge", name, "path"];
        match self.path.read_dir().and_then(|_| self.path.canonicalize()) {
            Err(error) => {
                let cause = format!("cannot read the folder {}: {error}", self.path.display());
                Some(Mistake::at(
                    &keys,
                    cause,
                    "make it, or mend the path, which is relative to the config",
                ))
            }
            Ok(folder) if data_dir.canonicalize().is_ok_and(|it| folder.starts_with(it)) => {
                let cause =
                    "the folder is in `data_dir`, which holds what chats keep to themselves";
                Some(Mistake::at(&keys, cause, "move the documents elsewhere"))
            }
            Ok(_) => None,
        }
    }
}

/// The mistakes in `sources`, which must be folders that can be read.
pub(super) fn mistakes(
    sources: &BTreeMap<String, KnowledgeSource>,
    data_dir: &Path,
) -> Vec<Mistake> {
    let of = |(name, source): (&String, &KnowledgeSource)| match source
        .community
        .as_ref()
        .zip(name.split_once('/'))
    {
        Some((community, (_, name))) => Some(source.mistake(name, data_dir)?.within(community)),
        None => source.mistake(name, data_dir),
    };
    sources.iter().filter_map(of).collect()
}

/// The `[embeddings]` table: an OpenAI-compatible endpoint, with which passages are also found by
/// their meaning.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmbeddingsConfig {
    pub url: WebUrl,
    pub name: String,
    pub key_env: Option<String>,
    /// How long a search waits for the endpoint before it goes by words alone.
    #[serde(default = "default_timeout", deserialize_with = "duration")]
    pub timeout: Duration,
    /// The cosine from which a passage fits a question by its meaning alone. Models differ in it.
    #[serde(default = "default_similarity", deserialize_with = "cosine")]
    pub min_similarity: f32,
}

fn default_timeout() -> Duration {
    Duration::from_secs(5)
}

fn default_similarity() -> f32 {
    0.4
}

fn cosine<'de, D: serde::Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    let number = Some(f32::deserialize(from)?).filter(|it| (0.0..=1.0).contains(it));
    number.ok_or_else(|| serde::de::Error::custom("write a number from 0 to 1, such as 0.4"))
}
