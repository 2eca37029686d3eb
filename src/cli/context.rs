//! `doorkeep context show`.

use clap::{Args, Subcommand};
use serde_json::json;

use super::output::{Format, harmless, print};
use super::{ConfigFile, Failure};
use crate::agent::Prompts;
use crate::app::assemble;
use crate::chat::Address;
use crate::context::Layers;

/// The subcommands of `doorkeep context`.
#[derive(Subcommand)]
pub enum Action {
    /// Print what the model would be sent, layer by layer. Starts the MCP servers to list their tools
    Show(Options),
}

/// The arguments of `doorkeep context show`.
#[derive(Args)]
pub struct Options {
    /// As `doorkeep sessions` lists it, such as telegram:-100123
    session: Address,
    #[command(flatten)]
    file: ConfigFile,
    #[command(flatten)]
    format: Format,
}

/// Prints what the model would be sent in a session.
pub async fn run(Action::Show(options): Action) -> Result<(), Failure> {
    let (config, store) = options.file.inspect()?;
    let sessions = store.read(|db| db.transcripts().sessions())?;
    let Some(found) = sessions.iter().find(|it| it.session.same_place(options.session)) else {
        let session = options.session;
        return Err(Failure::fault(format!(
            "there is no session {session}; see `doorkeep sessions`"
        )));
    };
    let services = assemble(None, config, &store).map_err(Failure::mistake)?;
    let latest = store.read(|db| db.transcripts().get(found.transcript))?;
    let (layers, fresh_start) = Prompts::new(store).preview(&services, &latest).await?;
    for fault in services.tools.faults() {
        eprintln!("warning: some tools are missing: {}", services.config.masker.mask(&fault));
    }
    if let Some(cause) = fresh_start {
        eprintln!("note: {cause}, so the next turn starts without the transcript");
    }
    print(if options.format.json { as_json(&layers) } else { harmless(&as_text(&layers)) });
    Ok(())
}

fn as_json(layers: &Layers) -> String {
    let [tools, system, session, transcript] = layers.sizes();
    let specs: Vec<_> = layers.tools.iter().map(AsRef::as_ref).collect();
    let all = json!({
        "prefix_hash": layers.prefix_hash(),
        "tools": {"tokens": tools, "content": specs},
        "system": {"tokens": system, "content": layers.system},
        "session": {"tokens": session, "content": layers.session},
        "transcript": {"tokens": transcript, "content": layers.transcript},
    });
    format!("{all:#}")
}

fn as_text(layers: &Layers) -> String {
    let sections = layers
        .sections()
        .map(|(name, size, text)| format!("=== {name}: about {size} tokens\n{text}\n\n"));
    format!("{}=== hash of the stable prefix: {}", sections.concat(), layers.prefix_hash())
}
