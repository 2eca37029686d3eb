//! Tries the answers, and says what is wrong with one that does not work.

use std::path::{Path, PathBuf};

use super::answers::Answers;
use crate::backend::Models;
use crate::chat::{Finding, Health};
use crate::cli::doctor;
use crate::cli::output::{harmless, print};

/// What is wrong with an answer, in words for the person who gave it.
pub struct Rejection(pub String);

impl<E: std::error::Error> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// Tries the bot's token.
pub async fn token(answers: &Answers, offline: bool) -> Result<(), Rejection> {
    let config = answers.load()?;
    let platforms = crate::platform::configured(&config).map_err(|cause| Rejection(cause.0))?;
    for platform in platforms.iter().filter(|_| !offline) {
        let findings = doctor::examine(&config, platform.as_ref()).await;
        // A switch that is off can be flipped later. A token that does not work cannot.
        if let Some(token) = findings.first().filter(|it| it.health == Health::Failed) {
            return Err(Rejection(config.masker.mask(&token.detail).into_owned()));
        }
        findings.iter().for_each(show);
    }
    Ok(())
}

/// Tries the model's address, name and key together.
pub async fn model(answers: &Answers, offline: bool) -> Result<(), Rejection> {
    let config = answers.load()?;
    let models = Models::new(&config)?;
    if offline {
        return Ok(());
    }
    let finding = doctor::try_model(models.get(None)).await;
    if finding.health == Health::Failed {
        return Err(Rejection(config.masker.mask(&finding.detail).into_owned()));
    }
    show(&finding);
    Ok(())
}

/// The folder that was `typed`, which must exist.
pub fn folder(typed: &str) -> Result<PathBuf, Rejection> {
    // A terminal puts quotes round a folder that is dragged into it, and no shell expands the tilde.
    let typed = Path::new(typed.trim_matches(['"', '\'']));
    let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = at_home.map_or_else(|| typed.to_owned(), |(rest, home)| home.join(rest));
    path.canonicalize().ok().filter(|it| it.is_dir()).ok_or_else(|| {
        Rejection(format!(
            "{} is not a folder; name one, or leave the answer blank",
            typed.display()
        ))
    })
}

fn show(finding: &Finding) {
    let mark = if finding.health == Health::Ok { "ok" } else { "to do" };
    print(harmless(&format!("{mark}: {}: {}", finding.subject, finding.detail)));
}
