//! `doorkeep run`.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;

use tracing::Level;

use super::signals::{Hangups, StopSignals, survive_file_limit};
use super::{Failure, logs};
use crate::app::{Gateway, ServeError};
use crate::chat::Platform;
use crate::config::{Config, Purpose};
use crate::{app, platform};

pub const NO_PLATFORM: &str = "no platform is on; add a [telegram] or a [discord] table";

/// Runs the gateway with the config in `file` until it is stopped.
pub async fn run(file: &Path) -> Result<(), Failure> {
    let config = Config::load(file, Purpose::Serve)?;
    let platforms = platforms(&config)?;
    if platforms.is_empty() {
        return Err(Failure::mistake(format!("{}: {NO_PLATFORM}", file.display())));
    }
    let masker = config.masker.clone();
    logs::start(&masker, Level::INFO);
    serve(file, config, &platforms).await.map_err(|failure| failure.masked(&masker))
}

/// The platforms that `config` turns on.
pub fn platforms(config: &Config) -> Result<Vec<Arc<dyn Platform>>, Failure> {
    platform::configured(config).map_err(|cause| Failure::mistake(cause).masked(&config.masker))
}

async fn serve(
    file: &Path,
    config: Config,
    platforms: &[Arc<dyn Platform>],
) -> Result<(), Failure> {
    let mut signals = StopSignals::watch()?;
    let hangups = Hangups::watch()?;
    survive_file_limit();
    let gateway = app::start(config, platforms).await.map_err(|error| match error {
        ServeError::Token(_) => Failure::mistake(error),
        ServeError::Start(_) | ServeError::Listen(_) => Failure::fault(error),
    })?;
    let ended = tokio::select! {
        ended = signals.interrupt(app::listen(&gateway, platforms)) => ended,
        never = reload_on(hangups, file, &gateway) => match never {},
    };
    tracing::info!("stopping");
    // A second signal does not wait for the work in progress, which the next start takes up.
    signals.interrupt(gateway.shut_down()).await;
    ended.map_or(Ok(()), |cause| Err(Failure::fault(cause)))
}

async fn reload_on(mut hangups: Hangups, file: &Path, gateway: &Gateway) -> Infallible {
    loop {
        hangups.next().await;
        let loaded = Config::load(file, Purpose::Serve).map_err(|mistake| mistake.0);
        let reloaded = loaded.and_then(|config| {
            logs::mask_too(&config.masker);
            gateway.reload(config).map_err(|error| error.to_string())
        });
        match reloaded {
            Ok(()) => tracing::info!("reloaded the config, the persona and the skills"),
            Err(cause) => {
                tracing::error!("keeping the old config, since the new one is wrong:\n{cause}")
            }
        }
    }
}
