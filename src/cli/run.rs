//! `doorkeep run`.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;

use tokio::task::JoinSet;
use tracing::Level;

use super::signals::{Hangups, StopSignals, survive_file_limit};
use super::{Failure, logs};
use crate::chat::{Platform, Stopped};
use crate::config::{Config, Purpose};
use crate::turn::Gateway;
use crate::{console, jobs, platform};

pub const NO_PLATFORM: &str = "no platform is on; add a [telegram] or a [discord] table";

pub async fn run(file: &Path) -> Result<(), Failure> {
    let config = Config::load(file, Purpose::Serve)?;
    let platforms = platforms(&config)?;
    if platforms.is_empty() {
        return Err(Failure::mistake(format!("{}: {NO_PLATFORM}", file.display())));
    }
    let masker = config.masker.clone();
    logs::start(&masker, Level::INFO);
    config.skills.log_warnings();
    serve(file, config, &platforms).await.map_err(|failure| failure.masked(&masker))
}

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
    let gateway = Gateway::open(config, platforms).map_err(Failure::fault)?;
    if let Some(table) = &gateway.setup().config.console {
        let token = console::token(&gateway.setup().config, table).map_err(Failure::mistake)?;
        let address =
            console::start(&gateway, table.listen, &token, None).await.map_err(Failure::fault)?;
        tracing::info!("the console is at http://{address}");
    }
    jobs::start(&gateway);
    let ended = tokio::select! {
        ended = signals.interrupt(listen(&gateway, platforms)) => ended,
        never = reload_on(hangups, file, &gateway) => match never {},
    };
    tracing::info!("stopping");
    // A second signal does not wait for the work in progress, which the next start takes up.
    signals.interrupt(gateway.shut_down()).await;
    ended.map_or(Ok(()), Err)
}

async fn reload_on(mut hangups: Hangups, file: &Path, gateway: &Arc<Gateway>) -> Infallible {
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
