//! The console's token: the operator's, or else one that is made once and kept with the data.

use std::io::{self, Write};
use std::path::Path;

use secrecy::ExposeSecret;

use crate::config::{Config, ConsoleConfig};

const FILE: &str = "console.token";
const SHORTEST: usize = 12;

pub fn token(config: &Config, console: &ConsoleConfig) -> Result<String, String> {
    let (variable, path) = (console.token_variable(), config.data_dir.join(FILE));
    let token = match config.secrets.get(variable) {
        Some(token) => token.expose_secret().to_owned(),
        None => {
            tracing::info!(
                "{variable} is not set, so the console's token is in {}",
                path.display()
            );
            kept_token(&config.data_dir).map_err(|error| {
                format!("cannot keep the console's token in {}: {error}", path.display())
            })?
        }
    };
    if token.trim().len() < SHORTEST {
        return Err(format!(
            "the console's token could be guessed; set {variable} to {SHORTEST} or more random characters"
        ));
    }
    Ok(token.trim().to_owned())
}

/// The file is its owner's alone, and appears whole or not at all.
fn kept_token(folder: &Path) -> io::Result<String> {
    let path = folder.join(FILE);
    if !path.exists() {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(crate::token::random(32).as_bytes())?;
        file.persist(&path)?;
    }
    std::fs::read_to_string(path)
}
