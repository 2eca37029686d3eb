//! `doorkeep init`: asks, checks each answer, and writes a folder that runs.

mod answers;
mod questions;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use self::answers::{Answers, DOCUMENTS, Service, USUAL_MODEL_URL};
pub(super) use self::questions::Questions;
use super::files::{self, CONFIG, DEFAULT_PERSONA, ENV, PERSONA};
use super::output::{harmless, print};
use super::{Failure, doctor};
use crate::backend::Models;
use crate::chat::{Finding, Health};

const DIGEST_SKILL: &str = "skills/daily-digest/SKILL.md";
const DIGEST_INSTRUCTIONS: &str = include_str!("../../../skills/daily-digest/SKILL.md");

/// The arguments of `doorkeep init`.
#[derive(Args)]
pub struct Options {
    /// Where to write config/, persona/ and skills/
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[arg(long, value_enum, ignore_case = true)]
    platform: Option<Service>,
    /// The bot's token. TELEGRAM_BOT_TOKEN or DISCORD_BOT_TOKEN keeps it out of your shell's history
    #[arg(long)]
    token: Option<String>,
    /// The platform's API, if it is not the usual one
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// An OpenAI-compatible server, or https://api.anthropic.com/v1
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// The name that the server knows the model by
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The server's key, or else MODEL_API_KEY. With --model-url it is not asked for
    #[arg(long, value_name = "KEY")]
    model_key: Option<String>,
    /// The agent's name
    #[arg(long)]
    name: Option<String>,
    /// A folder of documents to answer from. With --name it is not asked for
    #[arg(long, value_name = "DIR")]
    docs: Option<String>,
    /// Let moderators have the bot time out, ban, delete and pin. With --name it is not asked about
    #[arg(long)]
    moderation: bool,
    /// Contact neither the platform nor the model
    #[arg(long)]
    offline: bool,
}

/// Asks until the answers work, then writes the files.
pub async fn run(options: Options) -> Result<(), Failure> {
    let folder = &options.dir;
    files::require_absent(folder, &[CONFIG, ENV])?;
    let mut questions = Questions::default();
    let mut answers = Answers::new(options.api_url.clone());
    while let Step::Rejected(cause) = ask_platform(&options, &mut questions, &mut answers).await? {
        questions.reject(&cause)?;
    }
    while let Step::Rejected(cause) = ask_model(&options, &mut questions, &mut answers).await? {
        questions.reject(&cause)?;
    }
    loop {
        questions.begin();
        answers.name = questions.ask("--name", options.name.clone(), "The agent's name", None)?;
        match answers.load() {
            Ok(_) => break,
            Err(cause) => questions.reject(&cause.to_string())?,
        }
    }
    while let Step::Rejected(cause) = ask_documents(&options, &mut questions, &mut answers)? {
        questions.reject(&cause)?;
    }
    while let Step::Rejected(cause) = ask_moderation(&options, &mut questions, &mut answers)? {
        questions.reject(&cause)?;
    }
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

/// How one step of the questions ended.
enum Step {
    Accepted,
    /// With what is wrong, in words for the person who answered.
    Rejected(String),
}

/// Asks for the platform and the bot's token, and tries them.
async fn ask_platform(
    options: &Options,
    questions: &mut Questions,
    answers: &mut Answers,
) -> Result<Step, Failure> {
    questions.begin();
    let given = options.platform.map(|it| answers::table(it).to_owned());
    let Ok(service) = Service::from_str(
        &questions.ask("--platform", given, "Platform, telegram or discord", None)?,
        true,
    ) else {
        return Ok(Step::Rejected("answer telegram or discord".into()));
    };
    answers.service = service;
    let question = match service {
        Service::Telegram => "The bot's token, from @BotFather's /newbot",
        Service::Discord => {
            "The bot's token, from the Bot page at https://discord.com/developers/applications"
        }
    };
    let given = options.token.clone().or_else(|| questions.variable(&answers.token_variable()));
    answers.token = questions.ask_secret("--token", given, question, None)?;
    let config = match answers.load() {
        Ok(config) => config,
        Err(cause) => return Ok(Step::Rejected(cause.to_string())),
    };
    let platforms = match crate::platform::configured(&config) {
        Ok(platforms) => platforms,
        Err(cause) => return Ok(Step::Rejected(cause.0)),
    };
    for platform in platforms.iter().filter(|_| !options.offline) {
        let findings = doctor::examine(&config, platform.as_ref()).await;
        // A switch that is off can be flipped later. A token that does not work cannot.
        if let Some(token) = findings.first().filter(|it| it.health == Health::Failed) {
            return Ok(Step::Rejected(config.masker.mask(&token.detail).into_owned()));
        }
        findings.iter().for_each(show);
    }
    Ok(Step::Accepted)
}

/// Asks for the model and its key, and tries them.
async fn ask_model(
    options: &Options,
    questions: &mut Questions,
    answers: &mut Answers,
) -> Result<Step, Failure> {
    questions.begin();
    answers.model_url = questions.ask(
        "--model-url",
        options.model_url.clone(),
        "The model server's address",
        Some(USUAL_MODEL_URL),
    )?;
    answers.model = questions.ask("--model", options.model.clone(), "The model's name", None)?;
    let given = options.model_key.clone().or_else(|| questions.variable(answers::MODEL_KEY));
    let given = given.or_else(|| options.model_url.as_ref().map(|_| String::new()));
    answers.model_key =
        questions.ask_secret("--model-key", given, "Its key, if it needs one", Some(""))?;
    let config = match answers.load() {
        Ok(config) => config,
        Err(cause) => return Ok(Step::Rejected(cause.to_string())),
    };
    let models = match Models::new(&config) {
        Ok(models) => models,
        Err(cause) => return Ok(Step::Rejected(cause.to_string())),
    };
    if options.offline {
        return Ok(Step::Accepted);
    }
    let finding = doctor::try_model(models.get(None)).await;
    if finding.health == Health::Failed {
        return Ok(Step::Rejected(config.masker.mask(&finding.detail).into_owned()));
    }
    show(&finding);
    Ok(Step::Accepted)
}

/// Asks for the folder of documents, which may be left for later.
fn ask_documents(
    options: &Options,
    questions: &mut Questions,
    answers: &mut Answers,
) -> Result<Step, Failure> {
    questions.begin();
    let given = options.docs.clone().or_else(|| options.name.as_ref().map(|_| String::new()));
    let question = "A folder of documents that every member may read, if you have one";
    let Some(typed) = questions.ask_optional(given, question)? else { return Ok(Step::Accepted) };
    // A terminal puts quotes round a folder that is dragged into it, and no shell expands the tilde.
    let typed = Path::new(typed.trim_matches(['"', '\'']));
    let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = at_home.map_or_else(|| typed.to_owned(), |(rest, home)| home.join(rest));
    let Some(folder) = path.canonicalize().ok().filter(|it| it.is_dir()) else {
        return Ok(Step::Rejected(format!(
            "{} is not a folder; name one, or none",
            typed.display()
        )));
    };
    answers.documents = Some(folder);
    Ok(Step::Accepted)
}

/// Asks whether to write the rules for moderation.
fn ask_moderation(
    options: &Options,
    questions: &mut Questions,
    answers: &mut Answers,
) -> Result<Step, Failure> {
    questions.begin();
    let given = options
        .moderation
        .then(|| "yes".to_owned())
        .or(options.name.as_ref().map(|_| String::new()));
    let question = "May moderators have the bot time out, ban, delete and pin? yes or no [no]";
    answers.moderates =
        match questions.ask_optional(given, question)?.map(|it| it.to_lowercase()).as_deref() {
            Some("y" | "yes") => true,
            Some("n" | "no") | None => false,
            Some(_) => return Ok(Step::Rejected("answer yes or no".into())),
        };
    Ok(Step::Accepted)
}

fn show(finding: &Finding) {
    let mark = if finding.health == Health::Ok { "ok" } else { "to do" };
    print(harmless(&format!("{mark}: {}: {}", finding.subject, finding.detail)));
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
