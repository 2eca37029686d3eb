//! `doorkeep policy explain`.

use clap::Args;
use serde_json::{Value, json};

use super::{Bench, Failure, is_from};
use crate::calls::typed_arguments;
use crate::chat::{Address, UserId};
use crate::cli::ConfigFile;
use crate::cli::output::{Format, harmless, print, table, word};
use crate::config::{Config, Purpose};
use crate::gate::Forecast;
use crate::store::{Store, StoreError};

/// The arguments of `doorkeep policy explain`.
#[derive(Args)]
pub struct Options {
    /// Its MCP server, if it has one, is started for the schema
    tool: String,
    /// As `/run` takes them: key=value pairs, or one JSON object
    arguments: Vec<String>,
    /// The requester, such as telegram:1001. Roles that come from a platform are not looked up
    #[arg(long, value_name = "ID")]
    person: Option<UserId>,
    /// Roles that the requester holds besides `everyone`, such as admin,helper
    #[arg(long, value_delimiter = ',')]
    roles: Vec<String>,
    /// Someone else in the prompt: an id, roles, or `outside`. May be repeated
    #[arg(long, value_name = "WHO")]
    voice: Vec<String>,
    /// Where the call is made [default: a chat that no rule lists]
    #[arg(long)]
    chat: Option<Address>,
    #[command(flatten)]
    file: ConfigFile,
    #[command(flatten)]
    format: Format,
}

/// Prints what the policy would say of one call, and why.
pub async fn run(options: Options) -> Result<(), Failure> {
    let Options { tool, arguments, person, roles, voice, chat, file, format } = options;
    let config = Config::load(&file.config, Purpose::Inspect)?;
    let situation = config.situation(person, &roles, &voice, chat).map_err(Failure::mistake)?;
    let store = match Store::open_shared(&config.data_dir) {
        Err(StoreError::Missing(_)) => Store::blank()?,
        opened => opened?,
    };
    let bench = Bench::new(&config, store, |server| is_from(server, &tool))?;
    let Some(found) = bench.services.tools.find(&tool).await else {
        let failure = match bench.services.tools.faults().next() {
            Some(fault) => Failure::fault(format!("the server of `{tool}` is down: {fault}")),
            None => Failure::mistake(format!(
                "there is no tool `{tool}`; `doorkeep policy coverage` lists the tools"
            )),
        };
        return Err(failure.masked(&config.masker));
    };
    let arguments = typed_arguments(&arguments, &found.spec().schema).map_err(Failure::mistake)?;
    let forecast = bench.forecast(&situation, &tool, arguments).await?;
    let text = if format.json { format!("{:#}", json!(forecast)) } else { as_text(&forecast) };
    print(harmless(&config.masker.mask(&text)));
    Ok(())
}

fn as_text(forecast: &Forecast) -> String {
    let mut rows = vec![
        vec!["roles:".into(), forecast.roles.to_string()],
        vec!["arguments:".into(), Value::from(forecast.arguments.clone()).to_string()],
    ];
    for it in &forecast.rules {
        let effect = if it.decides { "decides" } else { "matches, but is overridden" };
        rows.push(vec![format!("rule {}:", it.rule), format!("{}; {effect}", word(it.action))]);
    }
    for voice in &forecast.voices_against {
        rows.push(vec!["voice:".into(), format!("{voice} could not run it unasked")]);
    }
    for name in &forecast.validators {
        rows.push(vec!["validator:".into(), format!("{name} must also pass; it was not run")]);
    }
    rows.push(vec!["result:".into(), format!("{}; {}", forecast.result, forecast.reason)]);
    table(rows)
}
