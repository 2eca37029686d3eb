//! `doorkeep policy coverage`.

use clap::Args;
use serde_json::json;

use super::{Bench, Failure};
use crate::chat::Address;
use crate::cli::ConfigFile;
use crate::cli::output::{Format, print, table, word};
use crate::config::{Config, Purpose};
use crate::policy::{Cell, Coverage, Survey};
use crate::store::Store;

/// The arguments of `doorkeep policy coverage`.
#[derive(Args)]
pub struct Options {
    /// Only in this chat [default: all chats at once]
    #[arg(long)]
    chat: Option<Address>,
    #[command(flatten)]
    file: ConfigFile,
    #[command(flatten)]
    format: Format,
}

/// Prints what the rules say of each tool for each role.
pub async fn run(options: &Options) -> Result<(), Failure> {
    let config = Config::load(&options.file.config, Purpose::Inspect)?;
    let here = options.chat.map(|chat| config.at(chat));
    let services = Bench::new(&config, Store::blank()?, |_| true)?.services;
    let tools = services.tools.all().await;
    let survey = Survey {
        policy: here.map_or(&config.rules, |it| it.rules),
        roster: here.map_or(&config.roles, |it| it.roles),
        blocked: &here.map_or(&config.access, |it| it.access).blocked,
        tools: tools.iter().map(|it| (it.spec().name.as_str(), &*it.spec().schema)).collect(),
        chat: options.chat,
    };
    let coverage = survey.coverage();
    print(if options.format.json { format!("{:#}", json!(coverage)) } else { as_text(&coverage) });
    let faults: Vec<_> = services.tools.faults().collect();
    if faults.is_empty() {
        return Ok(());
    }
    let cause = format!("tools are missing, since an MCP server is down: {}", faults.join("; "));
    Err(Failure::fault(cause).masked(&config.masker))
}

fn as_text(coverage: &Coverage) -> String {
    let headings = std::iter::once("TOOL".to_owned()).chain(coverage.roles.clone()).collect();
    let results = |cell: &Cell| cell.results.iter().map(word).collect::<Vec<_>>().join("/");
    let rows = coverage.tools.iter().map(|row| {
        let cells = coverage.roles.iter().filter_map(|role| row.roles.get(role)).map(results);
        std::iter::once(row.tool.clone()).chain(cells).collect()
    });
    let flags = coverage.flags.iter().map(|it| format!("\nrule {}: {}", it.rule, it.problem));
    let text = format!("{}\n", table(std::iter::once(headings).chain(rows)));
    (text + &flags.collect::<String>()).trim_end().to_owned()
}
