//! Carries over `cron/jobs.json`.

use serde_json::{Value, json};

use super::home::{Home, HomeError, scalar};
use super::plan::Plan;
use super::skills::Found;
use super::tools::plain_name;
use crate::chat::Address;
use crate::config::{Schedule, ScheduleError, Zone};

/// Why a job is not imported.
#[derive(Debug, thiserror::Error)]
enum Skipped {
    #[error("it is turned off")]
    TurnedOff,
    #[error("only a job that repeats can be carried")]
    RunsOnce,
    #[error(transparent)]
    Schedule(#[from] ScheduleError),
    #[error("it posts in no Telegram or Discord chat that was carried")]
    NoChat,
    #[error("it has no prompt")]
    NoPrompt,
}

/// Adds Hermes's jobs to `plan`, and notes each that is left out.
pub fn carry(home: &Home, skills: &[Found], plan: &mut Plan) -> Result<(), HomeError> {
    let Some(text) = home.text("cron/jobs.json")? else { return Ok(()) };
    let file: Value = serde_json::from_str(&text).map_err(HomeError::JobsNotJson)?;
    let local = jiff::tz::TimeZone::system().iana_name().map(str::to_owned);
    let mut zone = scalar(home.at(&["timezone"])).or(local);
    if let Some(unknown) = zone.take_if(|it| Zone::try_from(it.clone()).is_err()) {
        plan.leave(format!(
            "jobs: the time zone {unknown} is not known here, so they run by UTC; install tzdata, and set `timezone`"
        ));
    }
    let mut names = Vec::new();
    for (number, job) in
        (1..).zip(file["jobs"].as_array().or(file.as_array()).into_iter().flatten())
    {
        let mut name =
            plain_name(&scalar(&job["name"]).or(scalar(&job["id"])).unwrap_or_default(), 32)
                .to_lowercase();
        if names.contains(&name) {
            name = format!("{name}-{number}");
        }
        match table(home, skills, plan, &name, job) {
            Ok(mut table) => {
                table["timezone"] = zone.as_deref().unwrap_or("UTC").into();
                plan.push(&["jobs"], table);
            }
            Err(cause) => plan.leave(format!("job {name}: {cause}")),
        }
        names.push(name);
    }
    Ok(())
}

fn table(
    home: &Home,
    skills: &[Found],
    plan: &mut Plan,
    name: &str,
    job: &Value,
) -> Result<Value, Skipped> {
    if job["enabled"] == false {
        return Err(Skipped::TurnedOff);
    }
    let when = &job["schedule"];
    let schedule = match when["kind"].as_str() {
        Some("cron") => scalar(&when["expr"]).unwrap_or_default(),
        Some("interval") => format!("every {}m", when["minutes"]),
        _ => return Err(Skipped::RunsOnce),
    };
    Schedule::try_from(schedule.clone())?;
    let chat = chat(home, job).filter(|it| plan.has(it.chat.network.as_str()));
    let mut table =
        json!({"name": name, "schedule": schedule, "chat": chat.ok_or(Skipped::NoChat)?});
    if let Some(prompt) = scalar(&job["prompt"]) {
        table["prompt"] = prompt.into();
    }
    for skill in job["skills"].as_array().into_iter().flatten().filter_map(scalar) {
        match table["skill"].is_null() && skills.iter().any(|it| it.is_on && it.name == skill) {
            true => table["skill"] = skill.into(),
            false => plan.leave(format!(
                "job {name}: the skill {skill}; a job has one, of those that were carried and are on"
            )),
        }
    }
    if !job["script"].is_null() {
        plan.leave(format!("job {name}: its script"));
    }
    if table["prompt"].is_null() && table["skill"].is_null() {
        Err(Skipped::NoPrompt)
    } else {
        Ok(table)
    }
}

/// The chat in which `job` posts. `deliver` is `origin`, a platform for its home channel, or
/// `platform:chat[:thread]`.
fn chat(home: &Home, job: &Value) -> Option<Address> {
    let deliver = scalar(&job["deliver"]).unwrap_or_else(|| "origin".into()).to_lowercase();
    let mut parts: Vec<_> = match deliver.as_str() {
        "origin" => ["platform", "chat_id", "thread_id"]
            .iter()
            .map_while(|key| scalar(&job["origin"][key]))
            .collect(),
        target => target.split(':').map(str::to_owned).collect(),
    };
    if let [platform] = parts.as_slice() {
        parts.push(home.setting(platform, "home_channel").pop()?);
    }
    match parts.as_slice() {
        [platform, chat, thread] if thread != chat => {
            format!("{platform}:{chat}/{thread}").parse().ok()
        }
        [platform, chat, ..] => format!("{platform}:{chat}").parse().ok(),
        _ => None,
    }
}
