//! `doorkeep run`.

use std::path::Path;
use std::sync::Arc;

use tokio::task::JoinSet;
use tracing::Level;

use super::signals::StopSignals;
use super::{Failure, logs};
use crate::chat::{Platform, Stopped};
use crate::config::{Config, Purpose};
use crate::platform;
use crate::turn::Gateway;

pub const NO_PLATFORM: &str = "no platform is on; add a [telegram] or a [discord] table";

pub async fn run(file: &Path) -> Result<(), Failure> {
    let config = Config::load(file, Purpose::Serve)?;
    let platforms = platforms(&config)?;
    if platforms.is_empty() {
        return Err(Failure::mistake(format!("{}: {NO_PLATFORM}", file.display())));
    }
    let masker = config.masker.clone();
    logs::start(&masker, Level::INFO);
    serve(config, &platforms).await.map_err(|failure| failure.masked(&masker))
}

pub fn platforms(config: &Config) -> Result<Vec<Arc<dyn Platform>>, Failure> {
    platform::configured(config).map_err(|cause| Failure::mistake(cause).masked(&config.masker))
}

async fn serve(config: Config, platforms: &[Arc<dyn Platform>]) -> Result<(), Failure> {
    let mut signals = StopSignals::watch()?;
    let gateway = Gateway::open(config, platforms).map_err(Failure::fault)?;
    let ended = signals.interrupt(listen(&gateway, platforms)).await;
    tracing::info!("stopping");
    // A second signal does not wait for the work in progress, which the next start takes up.
    signals.interrupt(gateway.shut_down()).await;
    ended.map_or(Ok(()), Err)
}

/// Returns once no platform is left. Dropping it stops them all.
async fn listen(gateway: &Arc<Gateway>, platforms: &[Arc<dyn Platform>]) -> Failure {
    let mut listeners = JoinSet::new();
    for platform in platforms {
        let (platform, inbox) = (Arc::clone(platform), Arc::clone(gateway));
        listeners.spawn(async move { platform.listen(inbox).await });
    }
    let mut causes = Vec::new();
    while let Some(ended) = listeners.join_next().await {
        let Stopped(cause) = ended.unwrap_or_else(|panic| Stopped(panic.to_string()));
        if !listeners.is_empty() {
            tracing::error!("one platform has stopped, and the rest carry on: {cause}");
        }
        causes.push(cause);
    }
    Failure::fault(causes.join("\n"))
}
