//! The console's token: the operator's, or else one that is made once and kept with the data.

use std::fs::OpenOptions;
use std::io::Write;

use secrecy::ExposeSecret;

use crate::config::{Config, ConsoleConfig};

const FILE: &str = "console.token";
const SHORTEST: usize = 12;

pub fn token(config: &Config, console: &ConsoleConfig) -> Result<String, String> {
    let (variable, path) = (console.token_variable(), config.data_dir.join(FILE));
    let token = match config.secrets.get(variable) {
        Some(token) => token.expose_secret().to_owned(),
        None => {
            let mut options = OpenOptions::new();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            // It fails if there is one already, and any other fault shows in the reading.
            let made = options.write(true).create_new(true).open(&path);
            let _ = made.and_then(|mut file| file.write_all(crate::token::random(32).as_bytes()));
            tracing::info!(
                "{variable} is not set, so the console's token is in {}",
                path.display()
            );
            std::fs::read_to_string(&path).map_err(|error| {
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
