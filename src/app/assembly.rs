//! Makes the services from a config.

use std::sync::Arc;

use secrecy::ExposeSecret;

use crate::agent::{CreatePoll, SendMessage, reminder_tools};
use crate::backend::{Models, Transcriber};
use crate::config::Config;
use crate::services::{Bucket, Services, StartError, Throttle};
use crate::store::{Db, Result, Store};
use crate::token::digest;
use crate::tools::{
    BuiltIn, FileSend, McpServer, Registry, Tool, Workspaces, chat_read_tool, delegate_tool,
    file_tools, history_tools, knowledge_tool, memory_tools, moderation_tools, permission_tools,
    shell_tool, skill_tools, web_search_tool, web_tool,
};

/// Makes the models and the tools of `config`, and starts its MCP servers. It takes over from `old`
/// the servers and the limits that have not changed.
pub fn assemble(
    old: Option<&Services>,
    mut config: Config,
    store: &Store,
) -> Result<Services, StartError> {
    let workspaces = Arc::new(Workspaces::new(config.workspaces_dir()));
    if let Some(old) = old {
        config.learnt = old.config.learnt.clone();
    }
    store.read(|db| db.learnt().teach(&config))?;
    store.read(|db| apply_stored_changes(db, &mut config, &workspaces))?;
    let config = Arc::new(config);
    let models = Models::new(&config)?;
    let transcriber = config.transcription.as_ref();
    let transcriber = transcriber.map(|it| Transcriber::new(it, &config.secrets)).transpose()?;
    let throttle = match old.filter(|old| old.config.gateway_limits() == config.gateway_limits()) {
        Some(old) => old.throttle.clone(),
        None => Arc::new(Throttle::new(config.gateway_limits())),
    };
    store.write(|db| config.skills.iter().try_for_each(|skill| db.skills().note(&skill.name)))?;
    let built_in = built_in_tools(&config, workspaces, &throttle);
    let tools = Registry::new(config.clone(), built_in, servers(old, &config));
    Ok(Services { config, models, transcriber, tools, throttle })
}

/// Amends `config` with the groups that have moved, and with the admin who claimed the role.
fn apply_stored_changes(db: &Db<'_>, config: &mut Config, workspaces: &Workspaces) -> Result<()> {
    let code = config.claim_code().map(|code| digest(&[code.expose_secret()]));
    let mut claim = code.map(|code| db.claims().get(&code)).transpose()?.flatten();
    for (from, to) in db.moves().all()? {
        if let Some(claim) = claim.as_mut().filter(|it| it.place.address.chat == from) {
            claim.place.address.chat = to;
        }
        config.follow_move(from, to);
        workspaces.follow_move(from, to);
    }
    claim.iter().for_each(|claim| config.honour_claim(claim.by, &claim.place));
    Ok(())
}

/// In the order in which a model is offered them.
fn built_in_tools(
    config: &Config,
    workspaces: Arc<Workspaces>,
    throttle: &Arc<Throttle>,
) -> Vec<Arc<dyn Tool>> {
    let mut tools = file_tools(&workspaces);
    let posts = throttle.clone();
    let admits = Box::new(move |person| posts.admits(person, Bucket::Posts));
    tools.push(FileSend { workspaces: workspaces.clone(), admits }.into_tool());
    tools.extend(shell_tool(config, workspaces));
    tools.push(web_tool());
    tools.extend(web_search_tool(config));
    tools.extend(memory_tools());
    tools.extend(history_tools());
    tools.push(chat_read_tool());
    tools.push(knowledge_tool());
    tools.push(SendMessage { throttle: throttle.clone() }.into_tool());
    tools.extend(reminder_tools());
    tools.extend(moderation_tools());
    tools.push(CreatePoll.into_tool());
    tools.extend(skill_tools());
    tools.push(delegate_tool());
    tools.extend(permission_tools().filter(|_| config.has_an_agent()));
    tools
}

fn servers(old: Option<&Services>, config: &Config) -> Vec<Arc<McpServer>> {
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
