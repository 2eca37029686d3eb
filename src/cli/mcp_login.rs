//! `doorkeep mcp login` and `doorkeep mcp logout`.

use std::time::Duration;

use clap::Args;
use tokio::sync::mpsc;

use super::output::{harmless, print};
use super::{ConfigFile, Failure};
use crate::config::{Config, Purpose};
use crate::tools::{self, LoginError, PendingLogin};

const PATIENCE: Duration = Duration::from_secs(15 * 60);

/// Which server is meant.
#[derive(Args)]
pub struct Options {
    /// The server, as in [mcp.NAME]
    name: String,
    #[command(flatten)]
    file: ConfigFile,
}

/// Prints the address to open, and waits for the browser or for a pasted address.
pub async fn log_in(Options { name, file }: &Options) -> Result<(), Failure> {
    let config = Config::load(&file.config, Purpose::Inspect)?;
    let failed = |error| failure(&format!("cannot log in to {name}"), &error, &config);
    let mut login = PendingLogin::begin(name, &config).await.map_err(failed)?;
    print(format_args!(
        "Open this address in a browser, and log in:\n\n{}\n\n\
         If the browser is on another machine, it ends at a page that does not load.\n\
         Paste that page's address here, and press Enter.",
        login.page()
    ));
    let Ok(outcome) = tokio::time::timeout(PATIENCE, complete(&mut login)).await else {
        return Err(Failure::fault("no login came in 15 minutes; run the command again"));
    };
    outcome.map_err(failed)?;
    print(format_args!("Logged in to {name}. Whoever may call its tools acts as that account."));
    Ok(())
}

/// Deletes the stored login.
pub async fn log_out(Options { name, file }: &Options) -> Result<(), Failure> {
    let config = Config::load(&file.config, Purpose::Inspect)?;
    let failed = |error| failure(&format!("cannot log out of {name}"), &error, &config);
    tools::log_out(name, &config).await.map_err(failed)?;
    print(format_args!(
        "No login to {name} is stored now. To withdraw doorkeep's access, see that service's settings."
    ));
    Ok(())
}

async fn complete(login: &mut PendingLogin) -> Result<(), LoginError> {
    let mut pasted = typed_lines();
    loop {
        let address = tokio::select! {
            Some(address) = login.redirected() => address,
            Some(address) = pasted.recv() => address,
            else => std::future::pending().await,
        };
        match login.finish(&address).await {
            Err(error @ LoginError::ForeignAddress) => {
                print(format_args!("Still waiting: {error}."))
            }
            outcome => return outcome,
        }
    }
}

/// The lines of standard input. Read on a thread of their own, which the exit does not wait for.
fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        let typed = std::io::stdin().lines().map_while(Result::ok);
        typed.filter(|line| !line.trim().is_empty()).try_for_each(|line| sender.blocking_send(line))
    });
    lines
}

fn failure(what: &str, error: &LoginError, config: &Config) -> Failure {
    let text = harmless(&format!("{what}: {error}"));
    let failure = match error {
        LoginError::NoSuchServer(_) | LoginError::NotForOAuth => Failure::mistake(text),
        _ => Failure::fault(text),
    };
    failure.masked(&config.masker)
}
