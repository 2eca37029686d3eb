//! Feeds a gateway from its platforms.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::gateway::Gateway;
use crate::chat::{Platform, Stopped};
use crate::config::Config;
use crate::services::StartError;

/// Why a gateway cannot begin to serve.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Token(#[from] crate::console::TokenError),
    #[error(transparent)]
    Listen(#[from] crate::console::ListenError),
}

/// Opens a gateway with the console and the jobs that `config` asks for.
pub async fn start(config: Config, platforms: &[Arc<dyn Platform>]) -> Result<Gateway, ServeError> {
    config.skills.log_warnings();
    let gateway = Gateway::open(config, platforms)?;
    let config = gateway.services.get().config.clone();
    if let Some(table) = &config.console {
        let token = crate::console::token(&config, table)?;
        let address = gateway.start_console(table.listen, &token, None).await?;
        tracing::info!("the console is at http://{address}");
    }
    gateway.start_jobs();
    gateway.start_indexing();
    gateway.start_health_watch();
    Ok(gateway)
}

/// Listens on every platform until none is left, and returns why. Dropping it stops them all.
pub async fn listen(gateway: &Gateway, platforms: &[Arc<dyn Platform>]) -> Stopped {
    let mut listeners = JoinSet::new();
    for platform in platforms {
        let platform = Arc::clone(platform);
        let inbox = Arc::clone(&gateway.intake);
        listeners.spawn(async move {
            let stopped = platform.listen(inbox).await;
            if let Some(monitor) = platform.monitor() {
                monitor.broke(format!("{stopped}, then restart doorkeep"));
            }
            stopped
        });
    }
    let mut causes = Vec::new();
    while let Some(ended) = listeners.join_next().await {
        let Stopped(cause) = ended.unwrap_or_else(|panic| Stopped(panic.to_string()));
        if !listeners.is_empty() {
            tracing::error!("one platform has stopped, and the rest carry on: {cause}");
        }
        causes.push(cause);
    }
    Stopped(causes.join("\n"))
}
