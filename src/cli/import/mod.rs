//! `doorkeep import hermes`: a Hermes Agent home folder in, a doorkeep folder out.

mod home;
mod jobs;
mod model;
mod name;
mod placeholder;
mod plan;
mod platforms;
mod sensitive;
mod skills;
mod tools;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;

use self::home::Home;
use self::plan::Plan;
use super::Failure;
use super::files::{self, CONFIG, DEFAULT_PERSONA, ENV, PERSONA};
use super::output::{harmless, print};
use crate::config::{Config, Purpose};
use crate::context::estimate_tokens;
use crate::store::Store;
use crate::text_file::ReadError;

const DATA: &str = "config/data";

/// The subcommands of `doorkeep import`.
#[derive(Subcommand)]
pub enum Action {
    /// Carry over a Hermes Agent set-up. The source is only read
    Hermes {
        /// Its home folder, such as ~/.hermes, or one of its profiles
        home: PathBuf,
        /// The folder to write
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The agent's name, if SOUL.md does not begin with it
        #[arg(long)]
        name: Option<String>,
    },
}

/// Writes a doorkeep folder from a Hermes one, and reports what was left behind.
pub fn run(Action::Hermes { home, out, name }: Action) -> Result<(), Failure> {
    let home = Home::read(&home).map_err(Failure::mistake)?;
    files::require_absent(&out, &[CONFIG, ENV, PERSONA, skills::FOLDER, DATA])?;
    let absolute = std::path::absolute(&out).map_err(Failure::fault)?;
    if absolute
        .ancestors()
        .filter_map(|it| it.canonicalize().ok())
        .any(|it| it.starts_with(&home.folder))
    {
        return Err(Failure::mistake(
            "--out lies inside the Hermes folder, which must stay as it is; name another",
        ));
    }
    let mut plan = Plan::default();
    let persona = home.text("SOUL.md").map_err(Failure::mistake)?;
    let memories = memories(&home).map_err(Failure::mistake)?;
    let persona =
        persona.filter(|it| !it.trim().is_empty()).unwrap_or_else(|| DEFAULT_PERSONA.into());
    let name = name.map_or_else(|| name::find(&persona, &mut plan), Ok)?;
    plan.set(&["persona"], json!({"name": name, "file": "../persona/SOUL.md"}));
    model::carry(&home, &mut plan, estimate_tokens(&persona));
    platforms::carry(&home, &mut plan);
    tools::carry(&home, &mut plan);
    let skills = skills::find(&home, &mut plan);
    jobs::carry(&home, &skills, &mut plan).map_err(Failure::mistake)?;
    home.note_the_rest(&mut plan);

    files::create(&out, PERSONA, &persona)?;
    files::create(&out, ENV, &plan.env())?;
    files::create(&out, CONFIG, &plan.config().map_err(Failure::fault)?)?;
    for skill in &skills {
        skill.copy(&out, &mut plan).map_err(Failure::fault)?;
    }
    Store::open_shared_or_new(&out.join(DATA))?
        .write(|db| memories.iter().try_for_each(|it| db.notes().add_unassigned(it).map(drop)))?;
    report(&out, &name, &plan, (skills.len(), memories.len()));
    let purpose = if plan.missing_secrets().is_empty() { Purpose::Serve } else { Purpose::Inspect };
    Config::load(&out.join(CONFIG), purpose).map(drop).map_err(Failure::from)
}

fn memories(home: &Home) -> Result<Vec<String>, ReadError> {
    let mut entries = Vec::new();
    for file in ["memories/MEMORY.md", "memories/USER.md"] {
        let text = home.text(file)?.unwrap_or_default();
        let lines: Vec<_> = text.lines().collect();
        entries.extend(
            lines.split(|line| line.trim() == "§").map(|entry| entry.join("\n").trim().to_owned()),
        );
    }
    entries.retain(|entry| !entry.is_empty());
    Ok(entries)
}

fn report(out: &Path, name: &str, plan: &Plan, (skills, memories): (usize, usize)) {
    print(format_args!(
        "Wrote {}, for an agent named {name}, with {skills} skills.",
        out.join(CONFIG).display()
    ));
    print("Every tool asks an admin, and every job is at L1.");
    if memories > 0 {
        print(format_args!(
            "{memories} memories wait for an audience: see `doorkeep memory list`, then `doorkeep memory assign`."
        ));
    }
    print("\nNot carried over, or to look at:");
    plan.notes().for_each(|note| print(harmless(&format!("- {note}"))));
    let missing = plan.missing_secrets().join(", ");
    if !missing.is_empty() {
        print(format_args!("\nBefore it can run, fill in {}: {missing}", out.join(ENV).display()));
    }
}
