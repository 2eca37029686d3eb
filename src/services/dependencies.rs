//! Everything outside the process that the gateway needs, in one list.

use std::sync::Arc;

use super::Services;
use crate::backend::Candidate;
use crate::chat::Platforms;
use crate::health::Monitor;

/// What sort of thing a dependency is.
#[derive(Clone)]
pub enum DependencyKind {
    Platform,
    Model(Arc<Candidate>),
    McpServer,
}

/// A platform, a model or an MCP server.
pub struct Dependency {
    pub kind: DependencyKind,
    /// The name of its table in the config, such as `model` or `mcp.home`.
    pub table: String,
    pub monitor: Monitor,
}

impl Dependency {
    /// Its kind in one word, as the metrics have it.
    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            DependencyKind::Platform => "platform",
            DependencyKind::Model(_) => "model",
            DependencyKind::McpServer => "mcp",
        }
    }

    /// What to call it in any language.
    pub fn title(&self) -> String {
        match &self.kind {
            DependencyKind::Model(model) => format!("[{}] {}", self.table, model.name),
            DependencyKind::Platform | DependencyKind::McpServer => format!("[{}]", self.table),
        }
    }
}

impl Services {
    /// Its models and MCP servers, after those of `platforms` that have a connection.
    pub fn dependencies(&self, platforms: &Platforms) -> Vec<Dependency> {
        let platforms = platforms.iter().filter_map(|platform| {
            Some(Dependency {
                kind: DependencyKind::Platform,
                table: platform.network().as_str().to_owned(),
                monitor: platform.monitor()?.clone(),
            })
        });
        let models = self.models.all().map(|(name, model)| Dependency {
            kind: DependencyKind::Model(model.clone()),
            table: name.map_or_else(|| "model".into(), |name| format!("models.{name}")),
            monitor: model.monitor.clone(),
        });
        let servers = self.tools.servers().iter().map(|server| Dependency {
            kind: DependencyKind::McpServer,
            table: format!("mcp.{}", server.name()),
            monitor: server.monitor().clone(),
        });
        platforms.chain(models).chain(servers).collect()
    }
}
