//! `doorkeep mcp`: logins, and tools that have changed since the operator accepted them.

use clap::Subcommand;

use super::output::{Format, harmless, print};
use super::{ConfigFile, Failure, Listing, mcp_login};
use crate::store::Pin;

/// The subcommands of `doorkeep mcp`.
#[derive(Subcommand)]
pub enum Action {
    /// List the tools that the gateway has seen, and show how any has changed
    List(Listing),
    /// Accept a changed tool as it is now, so that its rules apply in full again
    Accept {
        /// A tool, or a server for all of its tools
        name: String,
        #[command(flatten)]
        file: ConfigFile,
    },
    /// Log in to a server on the web with OAuth. A running gateway takes the login up by itself
    Login(mcp_login::Options),
    /// Delete the stored login to a server
    Logout(mcp_login::Options),
}

/// Does what the subcommand asks for.
pub async fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::List(Listing { file, format }) => list(&file, format),
        Action::Accept { name, file } => accept(&file, &name),
        Action::Login(options) => mcp_login::log_in(&options).await,
        Action::Logout(options) => mcp_login::log_out(&options).await,
    }
}

fn list(file: &ConfigFile, format: Format) -> Result<(), Failure> {
    let pins = file.inspect()?.1.read(|db| db.pins().all())?;
    format.list(&pins, ["TOOL", "STATE"], |pin| {
        let state = match &pin.accepted {
            None => "new",
            Some(_) if pin.is_accepted() => "accepted",
            Some(_) => "changed",
        };
        [pin.tool.clone(), state.to_owned()]
    });
    pins.iter().filter(|pin| !format.json && !pin.is_accepted()).for_each(show_change);
    Ok(())
}

fn accept(file: &ConfigFile, name: &str) -> Result<(), Failure> {
    let (_, store) = file.inspect()?;
    let mut pins = store.read(|db| db.pins().all())?;
    pins.retain(|pin| pin.tool == name || pin.server == name);
    if pins.is_empty() {
        return Err(Failure::fault(format!(
            "no tool or server is named {name}; see `doorkeep mcp list`"
        )));
    }
    pins.retain(|pin| !pin.is_accepted());
    store.write(|db| pins.iter().try_for_each(|pin| db.pins().accept(pin)))?;
    pins.iter().for_each(show_change);
    print(format_args!("Tools accepted: {}.", pins.len()));
    Ok(())
}

fn show_change(pin: &Pin) {
    let before = pin.accepted.as_ref().map_or_else(|| "not there".into(), ToString::to_string);
    print(harmless(&format!("\n{}\n  was: {before}\n  now: {}", pin.tool, pin.seen)));
}
