//! `doorkeep policy explain`.

use clap::Args;
use serde_json::json;

use super::{Bench, Failure, is_from};
use crate::calls::{ExplainError, Written, explain, explanation};
use crate::chat::{Address, UserId};
use crate::cli::ConfigFile;
use crate::cli::output::{Format, harmless, print, table};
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
    let explained =
        explain(&bench.services, &bench.store, &situation, &tool, Written::Words(&arguments)).await;
    let forecast = explained.map_err(|error| failure(error).masked(&config.masker))?;
    let text = if format.json { format!("{:#}", json!(forecast)) } else { as_text(&forecast) };
    print(harmless(&config.masker.mask(&text)));
    Ok(())
}

fn failure(error: ExplainError) -> Failure {
    match error {
        ExplainError::Store(error) => error.into(),
        ExplainError::ServerDown { .. } => Failure::fault(error),
        ExplainError::NoTool(_) | ExplainError::Arguments(_) => Failure::mistake(error),
    }
}

fn as_text(forecast: &Forecast) -> String {
    table(explanation(forecast).into_iter().map(|(label, text)| vec![format!("{label}:"), text]))
}
