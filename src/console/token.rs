//! The console's token: the operator's, or else one that is made once and kept with the data.

use std::io::{self, Write};
use std::path::Path;

use secrecy::ExposeSecret;

use crate::config::{Config, ConsoleConfig};

const FILE: &str = "console.token";
const SHORTEST: usize = 12;

/// Why the console has no token.
#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    #[error("cannot keep the console's token in {}: {cause}", path.display())]
    NotKept { path: std::path::PathBuf, cause: io::Error },
    #[error(
        "the console's token could be guessed; set {0} to {SHORTEST} or more random characters"
    )]
    TooShort(String),
}

/// The token with which the console is signed in to.
pub fn token(config: &Config, console: &ConsoleConfig) -> Result<String, TokenError> {
    let variable = console.token_variable();
    let path = config.data_dir.join(FILE);
    let token = match config.secrets.get(variable) {
        Some(token) => token.expose_secret().to_owned(),
        None => {
            tracing::info!(
                "{variable} is not set, so the console's token is in {}",
                path.display()
            );
            kept_token(&config.data_dir).map_err(|cause| TokenError::NotKept { path, cause })?
        }
    };
    if token.trim().len() < SHORTEST {
        return Err(TokenError::TooShort(variable.to_owned()));
    }
    Ok(token.trim().to_owned())
}

/// The token that is kept in `folder`, made at first use. The file is its owner's alone, and
/// appears whole or not at all.
fn kept_token(folder: &Path) -> io::Result<String> {
    let path = folder.join(FILE);
    if !path.exists() {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(crate::token::random(32).as_bytes())?;
        file.persist(&path)?;
    }
    std::fs::read_to_string(path)
}
