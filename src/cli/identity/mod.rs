//! `doorkeep identity check`: measures how well the configured model keeps its name.

mod grade;
mod probes;
mod rate;
mod report;
mod trial;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::value_parser;
use futures_util::{StreamExt, stream};
use tracing::Level;

use self::grade::Grader;
use self::probes::{Chat, Probe, Probes};
use self::report::{Report, Row};
use self::trial::{Replies, Trial};
use super::signals::StopSignals;
use super::{ConfigFile, Failure, logs, output, rehearsal};
use crate::app::Gateway;
use crate::config::{Config, Purpose};

/// After this many model errors in a row, the rest would only fail too.
const GIVE_UP_AFTER: usize = 3;

/// The subcommands of `doorkeep identity`.
#[derive(clap::Subcommand)]
pub enum Action {
    /// Ask the model who it is, in many ways; exits 0 if enough probes pass, or else 1
    Check(Options),
}

/// The arguments of `doorkeep identity check`.
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    file: ConfigFile,
    /// How often to ask each question, as a DM and in a group
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    samples: u16,
    /// Ask in these languages instead, such as es,ru, or in all
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    language: Vec<String>,
    /// Test this community's persona and model instead of the top level's
    #[arg(long, value_name = "NAME")]
    community: Option<String>,
    /// The share of probes that must pass
    #[arg(long, value_name = "PERCENT", default_value_t = 80, value_parser = value_parser!(u8).range(..=100))]
    threshold: u8,
    /// Leave the identity block out of the prompt, to see the fault that it prevents
    #[arg(long)]
    without_block: bool,
    #[command(flatten)]
    format: output::Format,
    /// A new file for every draft and reply [default: one in the temporary folder]
    #[arg(long, value_name = "FILE")]
    replies: Option<PathBuf>,
    /// How many probes to run at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    parallel: u16,
}

/// Probes the model, and prints the report.
pub async fn run(Action::Check(options): Action) -> Result<(), Failure> {
    let probes = Probes::built_in().in_languages(&options.language)?;
    let mut signals = StopSignals::watch()?;
    let folder = rehearsal::folder("doorkeep-identity-")?;
    let mut config = Config::load(&options.file.config, Purpose::Rehearse)?;
    rehearsal::confine(&mut config.settings, folder.path());
    if let Some(name) = &options.community
        && !config.stand_in_for(name)
    {
        return Err(Failure::mistake(format!("there is no [communities.{name}] in the config")));
    }
    if options.without_block {
        config.persona.leave_block_out();
    }
    let masker = config.masker.clone();
    logs::start(&masker, Level::WARN);
    let gateway = Gateway::open(config, &[]).map_err(|it| Failure::fault(it).masked(&masker))?;
    let report = measure(&gateway, &probes, &options, &mut signals).await;
    signals.interrupt(gateway.shut_down()).await;

    let report = report.map_err(|failure| failure.masked(&masker))?;
    let text = match options.format.json {
        true => serde_json::to_string_pretty(&report).map_err(Failure::fault)?,
        false => report.to_string(),
    };
    output::print(text);
    report.shortfall().map(Failure::fault).map_or(Ok(()), Err)
}

/// Asks the probes. A signal ends it early, with a report of the probes so far.
async fn measure(
    gateway: &Gateway,
    probes: &Probes,
    options: &Options,
    signals: &mut StopSignals,
) -> Result<Report, Failure> {
    let services = gateway.services.get();
    // The one place that chooses whose persona and model are measured.
    let at = Chat::Group.place().address;
    let persona = services.config.at(at).persona;
    let model = services.model_for(at);
    let grader = Grader::new(&probes.cues, persona.names());
    let plan = probes.plan(options.samples, &persona.name);
    let mut replies = Replies::create(options.replies.clone())?;
    let mut trials = Vec::new();
    let work = async {
        model.prepare().await.map_err(Failure::fault)?;
        let ask = |probe: &Probe| Trial::run(gateway, &grader, probe.clone());
        let mut running = stream::iter(&plan).map(ask).buffer_unordered(options.parallel.into());
        while !keeps_failing(&trials)
            && let Some(trial) = running.next().await.transpose()?
        {
            replies.save(&trial)?;
            show_progress(trials.len() + 1, plan.len(), &trial);
            trials.push(trial);
        }
        Ok::<_, Failure>(())
    };
    signals.interrupt(work).await.transpose()?;
    Ok(Report {
        model: model.name().to_owned(),
        identity_block: !options.without_block,
        planned: plan.len(),
        threshold: options.threshold,
        replies: replies.path.display().to_string(),
        parts: Row::parts(&trials),
        total: Row::new("all", &trials, |_| true),
    })
}

fn keeps_failing(trials: &[Trial]) -> bool {
    trials.iter().rev().take_while(|trial| trial.error.is_some()).count() >= GIVE_UP_AFTER
}

fn show_progress(done: usize, planned: usize, trial: &Trial) {
    let kind = &trial.probe.kind;
    let chat = trial.probe.chat.as_str();
    let _ = writeln!(
        io::stderr(),
        "[{done}/{planned}] {kind}, {chat}: {}",
        output::harmless(&trial.outcome())
    );
}
