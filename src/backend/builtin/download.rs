//! Fetches a model's files into the user's cache folder, once.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::Client;
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use url::Url;

use crate::backend::ModelError;
use crate::config::WebUrl;
use crate::net;

const HUB: &str = "https://huggingface.co";
const SILENCE: Duration = Duration::from_secs(300);
const MAX_BYTES: u64 = 1 << 30;

/// The folder that holds all of `files` from `repository`.
pub async fn ensure(repository: &str, files: &[&str]) -> Result<PathBuf, ModelError> {
    let cache = dirs::cache_dir().ok_or_else(|| {
        ModelError::Permanent("there is no cache folder for the built-in model; set HOME".into())
    })?;
    let folder = cache.join("doorkeep").join("models").join(repository);
    let missing: Vec<_> = files.iter().filter(|file| !folder.join(file).is_file()).collect();
    if missing.is_empty() {
        return Ok(folder);
    }

    let hub = std::env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty());
    let hub: WebUrl = (hub.as_deref().unwrap_or(HUB).parse())
        .map_err(|why| ModelError::Permanent(format!("HF_ENDPOINT: {why}")))?;
    tracing::info!("downloading {repository} into {}", folder.display());
    let fetch_all = async {
        let client = client().await?;
        for file in missing {
            let url = hub.join(&format!("{repository}/resolve/main/{file}"));
            fetch(&client, url, &folder, file).await.context(file.to_string())?;
        }
        anyhow::Ok(())
    };
    fetch_all.await.map_err(|error| {
        ModelError::Permanent(format!(
            "cannot download {repository} into {} ({error:#}); check the network and that 1 GB \
             is free, or set HF_ENDPOINT to a mirror",
            folder.display()
        ))
    })?;
    Ok(folder)
}

async fn client() -> anyhow::Result<Client> {
    // Made for HTTPS whatever the mirror is, since that may redirect there.
    let builder = net::client_for(&HUB.parse()?).read_timeout(SILENCE);
    tokio::task::spawn_blocking(|| builder.build()).await?.map_err(without_url)
}

async fn fetch(client: &Client, url: Url, folder: &Path, name: &str) -> anyhow::Result<()> {
    let response = client.get(url).send().await.and_then(reqwest::Response::error_for_status);
    let mut response = response.map_err(without_url)?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar = response.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar =
        bar.with_style(style).with_message(name.to_owned()).with_finish(ProgressFinish::AndClear);

    tokio::fs::create_dir_all(folder).await?;
    // The draft deletes itself unless it is persisted, so a broken download is never kept.
    let (file, draft) = NamedTempFile::new_in(folder)?.into_parts();
    let mut file = tokio::fs::File::from_std(file);
    while let Some(chunk) = response.chunk().await.map_err(without_url)? {
        bar.inc(chunk.len() as u64);
        ensure!(bar.position() <= MAX_BYTES, "it is larger than the model");
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    file.sync_all().await?;
    drop(file);
    Ok(draft.persist(folder.join(name))?)
}

fn without_url(error: reqwest::Error) -> anyhow::Error {
    anyhow!(net::describe(error))
}
