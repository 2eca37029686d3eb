//! Everything that is made from the config. A turn keeps the one that it began with.

use std::sync::{Arc, OnceLock, Weak};

use secrecy::ExposeSecret;

use super::Gateway;
use super::delegate::Delegate;
use super::recent::Recent;
use super::send_message::SendMessage;
use super::slots::Slots;
use super::throttle::Throttle;
use crate::backend::{Model, ModelError, Models, Transcriber};
use crate::chat::Address;
use crate::config::Config;
use crate::store::{Store, StoreError};
use crate::token::digest;
use crate::tools::{
    McpServer, Registry, Workspaces, file_tools, history_tools, memory_tools, permission_tools,
    shell_tool, skill_tools, web_tool,
};

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

pub struct Setup {
    pub config: Arc<Config>,
    pub models: Models,
    pub transcriber: Option<Transcriber>,
    pub tools: Registry,
    /// For the tools that start turns of their own.
    pub(super) gateway: Arc<OnceLock<Weak<Gateway>>>,
    pub(super) recent: Recent,
    pub(super) throttle: Arc<Throttle>,
    pub(super) slots: Arc<Slots>,
}

impl Setup {
    /// The one that `[model]` describes.
    pub fn model(&self) -> &Model {
        self.models.get(None)
    }

    pub fn new(config: Config, store: &Arc<Store>) -> Result<Self, StartError> {
        Self::after(None, config, store)
    }

    /// Takes over from `old` the MCP servers and the limits that have not changed.
    pub(super) fn after(
        old: Option<&Self>,
        mut config: Config,
        store: &Arc<Store>,
    ) -> Result<Self, StartError> {
        let workspaces = Arc::new(Workspaces::new(config.workspaces_dir()));
        let code = config.claim_code().map(|code| digest(&[code.expose_secret()]));
        let mut claim = code.map(|code| store.read(|db| db.claim(&code))).transpose()?.flatten();
        for (from, to) in store.read(|db| db.moves())? {
            claim
                .iter_mut()
                .filter(|it| it.place.address.chat == from)
                .for_each(|it| it.place.address.chat = to);
            config.follow_move(from, to);
            workspaces.follow_move(from, to);
        }
        claim.iter().for_each(|claim| config.honour_claim(claim.by, &claim.place));
        let config = Arc::new(config);
        let models = Models::new(&config)?;
        let transcriber = config.transcription.as_ref();
        let transcriber =
            transcriber.map(|it| Transcriber::new(it, &config.secrets)).transpose()?;
        let (throttle, slots) = match old.filter(|old| old.config.limits == config.limits) {
            Some(old) => (old.throttle.clone(), old.slots.clone()),
            None => (Arc::new(Throttle::new(&config.limits)), Arc::new(Slots::new(&config.limits))),
        };
        let mut built_in = file_tools(workspaces.clone());
        built_in.extend(shell_tool(&config, workspaces));
        built_in.push(web_tool(&config));
        built_in.extend(memory_tools(&config, store));
        built_in.extend(history_tools(store));
        built_in.push(Arc::new(SendMessage::new(config.clone(), store.clone(), throttle.clone())));
        store.write(|db| config.skills.iter().try_for_each(|skill| db.note_skill(&skill.name)))?;
        built_in.extend(skill_tools(&config, store));
        let gateway = old.map(|old| old.gateway.clone()).unwrap_or_default();
        built_in.push(Arc::new(Delegate::new(Arc::clone(&gateway))));
        built_in.extend(permission_tools().filter(|_| config.has_an_agent()));
        let tools = Registry::new(built_in, servers(old, &config));
        Ok(Self {
            models,
            transcriber,
            tools,
            gateway,
            recent: Recent::default(),
            throttle,
            slots,
            config,
        })
    }

    #[cfg(test)]
    pub fn scripted(config: Config, models: Models, tools: Registry) -> Self {
        let (throttle, slots) =
            (Throttle::new(&config.limits).into(), Slots::new(&config.limits).into());
        let (config, gateway) = (config.into(), Arc::default());
        Self {
            config,
            models,
            transcriber: None,
            tools,
            gateway,
            recent: Recent::default(),
            throttle,
            slots,
        }
    }

    pub fn model_for(&self, at: Address) -> &Model {
        self.models.get(self.config.chat(at, |it| it.model.as_deref()))
    }
}

fn servers(old: Option<&Setup>, config: &Config) -> Vec<Arc<McpServer>> {
    let running = |name: &str| {
        let old = old.filter(|old| config.has_same_server(&old.config, name))?;
        old.tools.servers().iter().find(|server| server.name() == name).cloned()
    };
    let start = |name, server| McpServer::start(name, server, config);
    config
        .mcp
        .iter()
        .map(|(name, server)| running(name).unwrap_or_else(|| start(name, server)))
        .collect()
}
