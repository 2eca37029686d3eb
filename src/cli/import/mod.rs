//! `doorkeep import hermes`: a Hermes Agent home folder in, a doorkeep folder out.

mod home;
mod jobs;
mod model;
mod plan;
mod platforms;
mod tools;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;

use self::home::Home;
use self::plan::Plan;
use super::Failure;
use super::files::{self, CONFIG, DEFAULT_PERSONA, ENV, PERSONA};
use super::output::{harmless, print};
use crate::config::{Config, Purpose, SkillText, text_file};
use crate::context::estimate_tokens;
use crate::store::Store;

const SKILLS: &str = "skills";
const DATA: &str = "config/data";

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

pub fn run(Action::Hermes { home, out, name }: Action) -> Result<(), Failure> {
    let home = Home::read(&home).map_err(Failure::mistake)?;
    files::require_absent(&out, &[CONFIG, ENV, PERSONA, SKILLS, DATA])?;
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
    let (mut plan, persona) = (Plan::default(), home.text("SOUL.md").map_err(Failure::mistake)?);
    let memories = memories(&home).map_err(Failure::mistake)?;
    let persona =
        persona.filter(|it| !it.trim().is_empty()).unwrap_or_else(|| DEFAULT_PERSONA.into());
    let name = name.or_else(|| name_in(&persona)).unwrap_or_else(|| "Hermes".into());
    plan.set(&["persona"], json!({"name": name, "file": "../persona/SOUL.md"}));
    model::carry(&home, &mut plan, estimate_tokens(&persona));
    platforms::carry(&home, &mut plan);
    tools::carry(&home, &mut plan);
    let skills = skills(&home, &mut plan);
    jobs::carry(&home, &skills, &mut plan).map_err(Failure::mistake)?;
    home.note_the_rest(&mut plan);

    files::create(&out, PERSONA, &persona)?;
    files::create(&out, ENV, &plan.env())?;
    files::create(&out, CONFIG, &plan.config().map_err(Failure::fault)?)?;
    for (name, folder) in &skills {
        let passed_over =
            files::copy_tree(folder, &out.join(SKILLS).join(name)).map_err(Failure::fault)?;
        passed_over.iter().for_each(|path| plan.leave(format!("{}: it is a link", path.display())));
    }
    Store::beside_or_new(&out.join(DATA))?
        .write(|db| memories.iter().try_for_each(|it| db.add_unassigned_memory(it).map(drop)))?;
    report(&out, &name, &plan, (skills.len(), memories.len()));
    Config::load(&out.join(CONFIG), Purpose::Serve).map(drop).map_err(Failure::from)
}

/// From an opening such as "You are Juniper, ...".
fn name_in(persona: &str) -> Option<String> {
    let rest = ["You are ", "Your name is ", "你是", "你叫"]
        .iter()
        .find_map(|it| Some(persona.split_once(it)?.1))?;
    let rest = rest.trim_start_matches('*');
    let clause = rest.split(|c: char| !c.is_alphanumeric() && c != ' ').next()?;
    let is_name = |word: &&str| {
        word.starts_with(char::is_uppercase) || (!word.is_ascii() && word.chars().count() <= 4)
    };
    let name = clause.split(' ').take_while(is_name).take(3).collect::<Vec<_>>().join(" ");
    (!name.is_empty() && name.len() <= 64).then_some(name)
}

fn memories(home: &Home) -> Result<Vec<String>, String> {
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

/// The name and folder of each skill that can be loaded.
fn skills(home: &Home, plan: &mut Plan) -> Vec<(String, PathBuf)> {
    let (mut found, mut left) = (Vec::<(String, PathBuf)>::new(), vec![home.folder.join(SKILLS)]);
    while let Some(folder) = left.pop() {
        let file = folder.join("SKILL.md");
        if !file.exists() {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            for entry in entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.')) {
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => left.push(entry.path()),
                    Ok(kind) if kind.is_symlink() => {
                        plan.leave(format!("{}: it is a link", entry.path().display()))
                    }
                    _ => {}
                }
            }
            continue;
        }
        match text_file::read(&file).and_then(|text| SkillText::parse(&text)) {
            Ok(skill) if found.iter().all(|(name, _)| *name != skill.name) => {
                found.push((skill.name, folder))
            }
            Ok(skill) => {
                plan.leave(format!("{}: another skill is named {}", file.display(), skill.name))
            }
            Err(cause) => plan.leave(format!("{}: {cause}", file.display())),
        }
    }
    found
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
}
