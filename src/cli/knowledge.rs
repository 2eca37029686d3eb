//! `doorkeep knowledge`.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::Subcommand;
use parking_lot::Mutex;

use super::arguments::{ConfigFile, Listing};
use super::failure::Failure;
use super::output::{Format, harmless, print};
use crate::chat::clock;
use crate::chat::text::shorten;
use crate::config::{Config, Purpose};
use crate::knowledge::{self, SourceReport};
use crate::store::{Store, StoreError, Terms};

const SHOWN_CHARS: usize = 100;
const PROGRESS_EVERY: Duration = Duration::from_secs(2);

/// The subcommands of `doorkeep knowledge`.
#[derive(Subcommand)]
pub enum Action {
    /// Read what has changed in the folders; exits 1 if a file cannot be read
    Index(ConfigFile),
    /// Search every source, best passage first
    Search {
        /// A question, or a few words
        #[arg(required = true)]
        query: Vec<String>,
        /// The most passages to show
        #[arg(long, default_value = "10")]
        limit: NonZeroU16,
        #[command(flatten)]
        file: ConfigFile,
        #[command(flatten)]
        format: Format,
    },
    /// List the questions that no source answered
    Gaps(Listing),
}

/// Does what the subcommand asks for.
pub async fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::Index(file) => index(&with_sources(&file)?).await,
        Action::Search { query, limit, file, format } => {
            search(&with_sources(&file)?, &query.join(" "), limit.get().into(), format).await
        }
        Action::Gaps(listing) => gaps(&listing),
    }
}

fn with_sources(file: &ConfigFile) -> Result<Config, Failure> {
    let config = Config::load(&file.config, Purpose::Inspect)?;
    if config.knowledge.is_empty() {
        return Err(Failure::mistake(
            "the config has no knowledge source; add a table such as [knowledge.docs] with path = \"../docs\"",
        ));
    }
    config.require_knowledge_folders()?;
    Ok(config)
}

/// Standard error, so that it stays out of what scripts read.
fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// Says how far long work has come, every few seconds.
struct Progress(Mutex<Instant>);

impl Progress {
    fn start() -> Self {
        Self(Mutex::new(Instant::now()))
    }

    fn show(&self, what: &str, done: usize, all: usize) {
        let mut last = self.0.lock();
        if last.elapsed() >= PROGRESS_EVERY {
            *last = Instant::now();
            remark(&format!("{what}: {done} of {all}"));
        }
    }
}

async fn index_words(config: &Config, retry: bool) -> Result<Vec<SourceReport>, Failure> {
    let progress = Progress::start();
    let show = |name: &str, done, all| progress.show(&format!("reading {name}"), done, all);
    knowledge::index_sources(config, retry, &show).await.map_err(Failure::fault)
}

async fn index(config: &Config) -> Result<(), Failure> {
    let reports = index_words(config, true).await?;
    for SourceReport { name, documents, read, removed, passed_over, problems } in &reports {
        problems.iter().for_each(|problem| remark(problem));
        print(format_args!(
            "{name}: documents {documents}, new or changed {read}, removed {removed}, unreadable {}, \
             links and other kinds of file {passed_over}",
            problems.len()
        ));
    }
    let progress = Progress::start();
    let embedding = knowledge::embed_passages(config, |done, all| {
        progress.show("embedding passages", done, all);
        ControlFlow::Continue(())
    });
    embedding.await.map_err(|error| {
        Failure::fault(format!("{error}. Until then, passages are found by their words"))
            .masked(&config.masker)
    })?;
    if reports.iter().any(|report| !report.problems.is_empty()) {
        return Err(Failure::fault("some files cannot be read; the others are indexed"));
    }
    Ok(())
}

async fn search(
    config: &Config,
    question: &str,
    most: usize,
    format: Format,
) -> Result<(), Failure> {
    let terms = Terms::of(question)
        .ok_or_else(|| Failure::mistake("the query has only punctuation; give a word"))?;
    if !knowledge::is_indexed(config).await.map_err(Failure::fault)? {
        index_words(config, false).await?;
    }
    let sources = config.knowledge.iter().collect();
    let mut findings =
        knowledge::search(config, sources, question, &terms, most).await.map_err(Failure::fault)?;
    if let Some(error) = findings.fallback {
        remark(&format!("warning: this search goes by words alone, since {error}"));
    }
    for hit in &mut findings.hits {
        hit.text = config.masker.mask(&hit.text).into_owned();
    }
    format.list(&findings.hits, ["SOURCE", "PATH", "HEADING", "TEXT"], |hit| {
        [&hit.source, &hit.path, &hit.heading, &hit.text]
            .map(|it| shorten(it, SHOWN_CHARS).into_owned())
    });
    Ok(())
}

fn gaps(listing: &Listing) -> Result<(), Failure> {
    let config = Config::load(&listing.file.config, Purpose::Inspect)?;
    let gaps = match Store::open_shared(&config.data_dir) {
        Err(StoreError::Missing(_)) => Vec::new(),
        opened => opened?.read(|db| db.gaps().all())?,
    };
    listing.format.list(&gaps, ["LAST ASKED", "PEOPLE", "CHAT", "QUESTION"], |gap| {
        [clock(gap.at), gap.people.to_string(), gap.chat.to_string(), gap.question.raw().to_owned()]
    });
    Ok(())
}
