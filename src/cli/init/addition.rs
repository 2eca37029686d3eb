//! Adds a platform to a folder that has a config. Lines are only appended, so all else stays.

use std::path::Path;

use super::answers::{self, Answers, Service};
use super::interview::{Interview, Question};
use super::options::Options;
use crate::cli::Failure;
use crate::cli::files::{self, CONFIG, ENV, env_line};
use crate::cli::output::print;
use crate::config::{Config, Purpose, parse_env};
use crate::text_file;

/// Asks for the platform and its token, and writes them.
pub async fn add_platform(options: &Options) -> Result<(), Failure> {
    let file = options.dir.join(CONFIG);
    let config = Config::load(&file, Purpose::Inspect).map_err(|report| {
        let file = file.display();
        Failure::fault(format!(
            "{file} exists already, and nothing was written; name another folder, or correct this \
             to add a platform:\n{report}"
        ))
    })?;
    let telegram = config.telegram.as_ref().map(|_| Service::Telegram);
    let discord = config.discord.as_ref().map(|_| Service::Discord);
    let present: Vec<_> = telegram.into_iter().chain(discord).collect();
    if present.len() == 2 {
        return Err(Failure::fault(format!(
            "{} exists already and has both platforms, so nothing was written; name another folder",
            file.display()
        )));
    }
    eprintln!(
        "{} exists already, so only a platform is added. The model, the name and the rules stay \
         as they are.",
        file.display()
    );
    let answers = Interview::new(options, &present).hold(Question::Token).await?;
    write(&options.dir, &answers)?;
    next_steps(&file, answers.service, &config);
    Ok(())
}

/// The token is written first. A crash then leaves a config that still runs, and a variable that a
/// second try takes up.
fn write(folder: &Path, answers: &Answers) -> Result<(), Failure> {
    let file = folder.join(CONFIG);
    let env_file = folder.join(ENV);
    let has_env = env_file.exists();
    let env = if has_env { read(&env_file)? } else { String::new() };
    let secrets = parse_env(env.trim_start_matches('\u{FEFF}')).map_err(Failure::mistake)?;

    // Another secret under the usual name is the operator's, and is left alone.
    let usual = answers.token_variable();
    let mut variable = usual.clone();
    let mut number = 1;
    while secrets.get(&variable).is_some_and(|it| !it.is_empty() && *it != answers.token) {
        number += 1;
        variable = format!("{usual}_{number}");
    }
    let table = answers.platform_table((variable != usual).then_some(&*variable));
    let source = appended(read(&file)?, &format!("\n{table}"));
    let decoded = text_file::decode(source.as_bytes()).map_err(Failure::mistake)?;
    Config::parse(&file, &decoded, Purpose::Inspect)?;

    let line = env_line(&variable, &answers.token);
    if !has_env {
        files::create(folder, ENV, &line)?;
    } else if secrets.get(&variable) != Some(&answers.token) {
        replace(&env_file, &appended(env, &line))?;
    }
    replace(&file, &source)
}

/// The text of `file`, byte for byte if it is UTF-8.
fn read(file: &Path) -> Result<String, Failure> {
    std::fs::read_to_string(file).or_else(|_| text_file::read(file)).map_err(Failure::fault)
}

/// `text` with `lines` after it, which take its line ends.
fn appended(text: String, lines: &str) -> String {
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { end };
    text + gap + &lines.replace('\n', end)
}

fn replace(file: &Path, text: &str) -> Result<(), Failure> {
    files::replace(file, text).map_err(|error| {
        Failure::fault(format!(
            "cannot write {}: {error}; it is as it was. Check its folder's permissions and the \
             room on its disk, and run this again",
            file.display()
        ))
    })
}

fn next_steps(file: &Path, service: Service, config: &Config) {
    let file = file.display();
    let table = answers::table(service);
    let list = answers::list(service);
    print(format_args!(
        "\nAdded [{table}] to {file}. Next:\n\n\
         1. Add the bot to your group or server; `doorkeep doctor` shows the link too.\n\
         2. Restart doorkeep: doorkeep run --config {file}\n\
         3. Mention the bot there. The log gives the id to put in `{list}` under [{table}]. Restart again.\n\
         4. To be an admin there too, send /whoami, add your id, such as \"{table}:1001\", to `admin` under [roles], and restart."
    ));
    if let Some(variable) = &config.access.claim_env {
        print(format_args!(
            "\nIf nobody has used the code in {variable} yet, sending it there does steps 3 and 4. \
             If it has been used, do not change it: that would take the role from the first admin."
        ));
    }
}
