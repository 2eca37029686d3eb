//! The command line, one subcommand a file.

mod arguments;
mod audit;
mod backup;
#[cfg(unix)]
mod bridge;
mod check;
mod context;
mod dead_keys;
mod doctor;
mod failure;
mod files;
mod identity;
mod import;
mod init;
mod job;
mod knowledge;
mod logs;
mod mcp;
mod mcp_login;
mod memory;
mod output;
mod policy;
mod providers;
mod rehearsal;
mod run;
mod runtime;
mod search;
mod sessions;
mod signals;
mod skill;
mod try_room;
mod usage;
mod why;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::arguments::{ConfigFile, Listing};
use self::failure::Failure;
use self::runtime::block_on;
use crate::documents::pdf;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Ask a few questions, and write a config that runs, or add a platform to one
    Init(init::Options),
    /// Serve Discord and Telegram until SIGINT or SIGTERM
    Run(ConfigFile),
    /// Validate the config and run its policy tests, offline; exits 0 if it is sound, or else 2
    Check(ConfigFile),
    /// Talk to the agent in a room in this terminal, with no account or config
    Try(try_room::Options),
    /// Try the tokens, rights, models, MCP servers, sandbox and database; exits 1 if any fails
    Doctor(Listing),
    /// Carry over the set-up of another gateway
    #[command(subcommand)]
    Import(import::Action),
    /// Copy the data, also while the gateway runs
    Backup(backup::Options),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Add up tokens and cost by person, chat, model or community
    Usage(usage::Options),
    /// Say what became of recent messages, and why one got no answer
    Why(why::Options),
    /// List the sessions
    Sessions(Listing),
    /// Search what was said
    Search(search::Options),
    /// List, roll back and assign the agent's notes
    #[command(subcommand)]
    Memory(memory::Action),
    /// Index and search the documents, and list what they do not answer
    #[command(subcommand)]
    Knowledge(knowledge::Action),
    /// See what the model is sent
    #[command(subcommand)]
    Context(context::Action),
    /// Log in to MCP servers, and review tools that have changed
    #[command(subcommand)]
    Mcp(mcp::Action),
    /// Review drafts of skills, and keep the skills in order
    #[command(subcommand)]
    Skill(skill::Action),
    /// Inspect, try and promote scheduled jobs
    #[command(subcommand)]
    Job(job::Action),
    /// Measure how well the model keeps its name
    #[command(subcommand)]
    Identity(identity::Action),
    /// See what the rules permit
    #[command(subcommand)]
    Policy(policy::Action),
    /// Read and check the log of the gate's decisions
    #[command(subcommand)]
    Audit(audit::Action),
    #[command(hide = true, name = pdf::SUBCOMMAND)]
    ReadPdf,
    #[cfg(unix)]
    #[command(hide = true)]
    Bridge { socket: PathBuf },
}

/// Does what the process's arguments ask for.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().action {
        Action::Run(file) => block_on(run::run(&file.config)),
        Action::Check(file) => block_on(check::check(&file.config)),
        Action::Policy(action) => block_on(policy::run(action)),
        Action::Audit(action) => audit::run(action),
        Action::Usage(options) => usage::run(&options),
        Action::Why(options) => why::run(options),
        Action::Sessions(options) => sessions::list(&options),
        Action::Context(action) => block_on(context::run(action)),
        Action::Search(options) => search::run(&options),
        Action::Memory(action) => memory::run(action),
        Action::Knowledge(action) => block_on(knowledge::run(action)),
        Action::ReadPdf => return pdf::serve(),
        Action::Mcp(action) => block_on(mcp::run(action)),
        Action::Skill(action) => skill::run(action),
        Action::Identity(action) => block_on(identity::run(action)),
        Action::Job(action) => job::run(action),
        #[cfg(unix)]
        Action::Bridge { socket } => bridge::run(&socket),
        Action::Init(options) => block_on(init::run(options)),
        Action::Doctor(options) => block_on(doctor::run(options)),
        Action::Import(action) => import::run(action),
        Action::Backup(options) => backup::run(&options),
        Action::Completions { shell } => {
            print_completions(shell);
            Ok(())
        }
        Action::Try(options) => block_on(try_room::run(options)),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) {
    // Written to memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "doorkeep", &mut script);
    output::print(String::from_utf8_lossy(&script));
}
