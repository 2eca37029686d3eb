//! `doorkeep doctor`: tries everything that the config names.

use std::sync::Arc;
use std::time::Duration;

use super::run::platforms;
use super::{Failure, Listing, dead_keys};
use crate::app::assemble;
use crate::backend::{Model, plain_tool};
use crate::chat::{Finding, Health, LookupFailed, Platform};
use crate::config::{Config, Purpose};
use crate::context::{Message, Prompt, ToolSpec};
use crate::policy::ADMIN;
use crate::services::Services;
use crate::store::Store;
use crate::tools::Sandbox;

const PLATFORM_PATIENCE: Duration = Duration::from_secs(60);

/// Tries everything that the config names, and prints the findings.
pub async fn run(Listing { file, format }: Listing) -> Result<(), Failure> {
    let config = Config::load(&file.config, Purpose::Serve)?;
    let platforms = platforms(&config)?;
    let masker = config.masker.clone();
    let (database, store) = database(&config);
    // The rest can be tried without the real database.
    let scratch = tempfile::tempdir().map_err(Failure::fault)?;
    let store = store.map_or_else(|| Store::open_shared_or_new(scratch.path()), Ok)?;
    let services = assemble(None, config, &store).map_err(Failure::mistake)?;

    let mut findings = vec![database, admins(&services.config)];
    for platform in &platforms {
        findings.extend(examine(&services.config, platform.as_ref()).await);
        findings.extend(rights(&services, platform.as_ref()).await);
    }
    let offered = services.tools.offered_anywhere().await;
    for name in
        std::iter::once(None).chain(services.config.models.keys().map(|it| Some(it.as_str())))
    {
        let model = services.models.get(name);
        findings.push(try_with_tools(model, &offered).await);
        findings.extend(model.tools_left_out().into_iter().map(|it| {
            let detail = format!("{} is not offered it: {}", model.name(), it.why);
            Finding::new(format!("Tool {}", it.tool), Health::Warning, detail)
        }));
    }
    findings.extend(tools(&services).await);
    findings.extend(keys(&services, &platforms).await);

    findings.iter_mut().for_each(|it| it.detail = masker.mask(&it.detail).into_owned());
    format.list(&findings, ["RESULT", "CHECK", "DETAIL"], |it| {
        [format!("{:?}", it.health).to_lowercase(), it.subject.clone(), it.detail.clone()]
    });
    match findings.iter().filter(|it| it.health == Health::Failed).count() {
        0 => Ok(()),
        failed => Err(Failure::fault(format!("checks that failed: {failed}"))),
    }
}

fn database(config: &Config) -> (Finding, Option<Store>) {
    let opened = Store::open_shared_or_new(&config.data_dir).and_then(|store| {
        Ok((store.write(|db| db.meta().touch().and_then(|()| db.upkeep().damage()))?, store))
    });
    let (result, store) = match opened {
        Ok((None, store)) => {
            (Ok(format!("sound and writable, in {}", config.data_dir.display())), Some(store))
        }
        Ok((Some(damage), _)) => (Err(format!("it is damaged ({damage}); restore a backup")), None),
        Err(error) => (Err(error.to_string()), None),
    };
    (Finding::of("Database", result), store)
}

fn admins(config: &Config) -> Finding {
    match config.all_holders(ADMIN).count() {
        0 => {
            let remedy = match &config.access.claim_env {
                Some(variable) => format!("send the bot the code in {variable}"),
                None => "add your id from /whoami to `admin` under [roles]".to_owned(),
            };
            Finding::new("Admins", Health::Warning, format!("nobody can approve a call; {remedy}"))
        }
        count => Finding::new("Admins", Health::Ok, format!("holders of the role: {count}")),
    }
}

/// What `platform` finds of the bot's token and set-up.
pub async fn examine(config: &Config, platform: &dyn Platform) -> Vec<Finding> {
    let subject = format!("{:?} token", platform.network());
    let Some(checkup) = platform.checkup() else { return Vec::new() };
    let examined = async {
        let account = checkup.account().await?;
        let token = Finding::new(
            &subject,
            Health::Ok,
            format!("{}; invite it with {}", account.name, account.invite),
        );
        Ok([vec![token], checkup.examine(&config.listed(platform.network())).await].concat())
    };
    let examined = tokio::time::timeout(PLATFORM_PATIENCE, examined).await;
    let examined: Result<_, LookupFailed> = examined
        .unwrap_or_else(|_| Err(LookupFailed("it does not answer; check the network".into())));
    examined.unwrap_or_else(|cause| vec![Finding::new(subject, Health::Failed, cause)])
}

/// Whether the bot holds the rights on `platform` that the rules' tools need.
async fn rights(services: &Services, platform: &dyn Platform) -> Vec<Finding> {
    let mut tools = services.tools.all().await;
    tools.retain(|tool| services.config.may_permit_somewhere(&tool.spec().name));
    let rights = Vec::from_iter(
        tools
            .iter()
            .filter_map(|tool| tool.effects().right)
            .collect::<std::collections::BTreeSet<_>>(),
    );
    let Some(checkup) = platform.checkup().filter(|_| !rights.is_empty()) else {
        return Vec::new();
    };
    let listed = services.config.listed(platform.network());
    tokio::time::timeout(PLATFORM_PATIENCE, checkup.examine_rights(&listed, &rights))
        .await
        .unwrap_or_default()
}

/// Asks `model` one question that calls for a tool.
pub async fn try_model(model: &Model) -> Finding {
    try_with_tools(model, &[]).await
}

/// Asks `model` one question. Many servers drop `tools` without a word, so only a real call shows
/// that they work. `offered` tools go along, since one of them may be what the server
/// refuses. None is run.
async fn try_with_tools(model: &Model, offered: &[Arc<ToolSpec>]) -> Finding {
    let tools = [&[plain_tool()], offered].concat();
    let question = Message::user("What time is it? Call the tool get_time to find out.".into());
    let prompt = Prompt { tools, messages: vec![question], ..Prompt::default() };
    let (health, detail) = match model.complete(&prompt, &mut |_| ()).await {
        Err(error) => (Health::Failed, error.to_string()),
        Ok(answer) if answer.model != model.name() => (
            Health::Failed,
            format!("only its fallback {} answers; check its `url`, `name` and key", answer.model),
        ),
        Ok(answer) if answer.calls.is_empty() => {
            let remedy =
                "turn tool calling on in its server (llama.cpp: --jinja), or take a stronger model";
            (Health::Warning, format!("it answers, but did not call a tool when told to; {remedy}"))
        }
        Ok(_) => (Health::Ok, "it answers, and calls tools".to_owned()),
    };
    Finding::new(format!("Model {}", model.name()), health, detail)
}

async fn tools(services: &Services) -> Vec<Finding> {
    let mut findings = Vec::new();
    for server in services.tools.servers() {
        server.settled().await;
        let listed = match (server.fault(), server.tools().len()) {
            (Some(fault), _) => Err(fault),
            (None, 0) => {
                Err("it has listed no tools; run its command by hand to see why".to_owned())
            }
            (None, count) => Ok(format!("tools: {count}")),
        };
        findings.push(Finding::of(format!("MCP server {}", server.name()), listed));
    }
    let mut sandbox = Finding::of("Sandbox", Sandbox::probe(&services.config).map(|_| "it works"));
    if sandbox.health == Health::Failed
        && !services.config.all_rules().any(|rule| rule.names_tool("shell"))
    {
        sandbox = Finding::new("Sandbox", Health::Ok, "there is none, and no rule names `shell`");
    }
    findings.push(sandbox);
    findings
}

/// The keys that can match nothing.
async fn keys(services: &Services, platforms: &[Arc<dyn Platform>]) -> Vec<Finding> {
    let down = services.tools.servers().iter().filter(|server| server.fault().is_some());
    let mut warnings =
        dead_keys::warnings(services, &down.map(|it| it.name()).collect::<Vec<_>>()).await;
    for platform in platforms {
        let looked_up = tokio::time::timeout(
            PLATFORM_PATIENCE,
            dead_keys::unknown_chats(&services.config, platform.as_ref()),
        );
        warnings.extend(looked_up.await.unwrap_or_default());
    }
    warnings.into_iter().map(|it| Finding::new("Config", Health::Warning, it)).collect()
}
