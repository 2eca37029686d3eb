//! `doorkeep init`: asks, checks each answer, and writes a folder that runs.

mod addition;
mod answers;
mod interview;
mod options;
mod prompt;
mod trials;

use std::path::Path;

use self::answers::{Answers, DOCUMENTS};
use self::interview::{Interview, Question};
pub use self::options::Options;
pub(super) use self::prompt::Prompt;
use super::Failure;
use super::files::{self, CONFIG, DEFAULT_PERSONA, ENV, PERSONA};
use super::output::print;

const DIGEST_SKILL: &str = "skills/daily-digest/SKILL.md";
const DIGEST_INSTRUCTIONS: &str = include_str!("../../../skills/daily-digest/SKILL.md");

/// Asks until the answers work, then writes the files.
pub async fn run(options: Options) -> Result<(), Failure> {
    let folder = &options.dir;
    if folder.join(CONFIG).is_file() {
        return addition::add_platform(&options).await;
    }
    files::require_absent(folder, &[CONFIG, ENV])?;
    let answers = Interview::new(&options, &[]).hold(Question::Moderation).await?;
    for (name, text) in [(PERSONA, DEFAULT_PERSONA), (DIGEST_SKILL, DIGEST_INSTRUCTIONS)] {
        if !folder.join(name).exists() {
            files::create(folder, name, text)?;
        }
    }
    if answers.documents.is_none() {
        let empty = folder.join(DOCUMENTS);
        std::fs::create_dir_all(&empty)
            .map_err(|error| Failure::fault(format!("cannot make {}: {error}", empty.display())))?;
    }
    files::create(folder, ENV, &answers.env())?;
    files::create(folder, CONFIG, &answers.config())?;
    next_steps(folder, &answers);
    Ok(())
}

fn next_steps(folder: &Path, answers: &Answers) {
    let claim_code = &answers.claim_code;
    let documents = answers.documents.clone().unwrap_or_else(|| folder.join(DOCUMENTS));
    let config = folder.join(CONFIG);
    print(format_args!(
        "\nWrote {0}. The agent answers from the documents in {1}. Next:\n\n\
         1. Add the bot to your group or server; `doorkeep doctor` shows the link too.\n\
         2. doorkeep run --config {0}\n\
         3. Send this code there, or in a DM. It works once, makes you admin, and lists that group or server:\n\n   {claim_code}",
        config.display(),
        documents.display()
    ));
}
