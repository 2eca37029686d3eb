//! The mistakes in how rules and jobs use skills.

use super::Settings;
use super::mistake::{Mistake, suggest};
use crate::policy::{Action, Rule};
use crate::skills::{Broken, SKILL_VIEW, Skill, Skills};

/// The mistakes in the use of `skills`. A broken skill is a mistake only if a rule or a job cannot
/// do without it.
pub(super) fn mistakes(skills: &Skills, settings: &Settings) -> Vec<Mistake> {
    let rules = settings.rules.rules();
    let remedy = "mend it; docs/skills.md has the format";
    let faults =
        skills.faults().iter().chain(needed_but_broken(skills, settings).map(|it| &it.cause));
    let faults = faults.map(|fault| Mistake::at(&["skills_dir"], fault, remedy));
    let of_rules = rules.iter().enumerate().filter_map(|(index, rule)| {
        let (cause, remedy) = unmeetable(skills, rule, rules)?;
        Some(Mistake::at(&["rules", &index.to_string(), "skill"], cause, remedy))
    });
    faults.chain(of_rules).collect()
}

/// The broken skills that a rule or a job needs. A broken skill's name may be unknown, so if none
/// has the name that is missing, any may be it.
fn needed_but_broken<'a>(
    skills: &'a Skills,
    settings: &'a Settings,
) -> impl Iterator<Item = &'a Broken> {
    let of_rules = settings.rules.rules().iter().map(|rule| &rule.skill);
    let needed = of_rules.chain(settings.jobs.iter().map(|job| &job.skill)).flatten();
    let missing: Vec<_> = needed.filter(|name| skills.get(name).is_none()).collect();
    let is_unexplained = |name: &&String| skills.broken.iter().all(|it| it.name != **name);
    let may_be_any = missing.iter().any(is_unexplained);
    skills.broken.iter().filter(move |it| may_be_any || missing.contains(&&it.name))
}

/// What to do about the skill `name`, which a rule or a job needs and which is not loaded.
pub(super) fn missing_skill_remedy(skills: &Skills, name: &str) -> String {
    if skills.get_archived(name).is_some() {
        return format!("run `doorkeep skill restore {name}`");
    }
    let add =
        format!("write the skill in {}", skills.folder.join(name).join(Skill::FILE).display());
    match skills.iter().next() {
        Some(_) => format!("{add}, or {}", suggest(name, skills.iter().map(|it| it.name.as_str()))),
        None => format!("{add}, or set `skills_dir` to the folder that holds it"),
    }
}

/// Why `rule` asks for a skill in vain, and the remedy.
fn unmeetable(skills: &Skills, rule: &Rule, rules: &[Rule]) -> Option<(String, String)> {
    let name = rule.skill.as_deref()?;
    let permits_viewing = |it: &Rule| it.action != Action::Deny && it.names_tool(SKILL_VIEW);
    if rule.action == Action::Deny {
        Some((
            "`skill` means nothing in a rule that denies".into(),
            "remove the `skill` key from this rule".into(),
        ))
    } else if skills.get(name).is_none() && skills.get_archived(name).is_some() {
        let remedy = format!("run `doorkeep skill restore {name}`, or remove the key");
        Some((format!("the skill `{name}` is archived"), remedy))
    } else if skills.get(name).is_none() {
        let cause = format!("there is no skill `{name}` in {}", skills.folder.display());
        Some((cause, missing_skill_remedy(skills, name)))
    } else if !rules.iter().any(permits_viewing) {
        let remedy = format!("add a rule with tools = [\"{SKILL_VIEW}\"], action = \"allow\"");
        Some((format!("no rule lets the model load the skill `{name}`"), remedy))
    } else {
        None
    }
}
