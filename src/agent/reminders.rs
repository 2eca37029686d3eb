//! `reminder_add`, `reminder_list` and `reminder_cancel`. They live here because a reminder's text
//! must pass the reply checks.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::{checked_for_call, cleaned};
use super::reminder_time::{due_time, local_time};
use crate::chat::{Body, SenderKind, Span, Untrusted};
use crate::config::Config;
use crate::context::quoted;
use crate::domain::{Call, Detail, Effect, Effects, Reminder};
use crate::gate::Target;
use crate::i18n::Phrase;
use crate::policy::Voice;
use crate::store::Db;
use crate::tools::{BuiltIn, Output, OutputKind, Tool, ToolContext, ToolError};

const TEXT_CHARS: usize = 1000;

/// The three tools.
pub fn reminder_tools() -> [Arc<dyn Tool>; 3] {
    [ReminderAdd.into_tool(), ReminderList.into_tool(), ReminderCancel.into_tool()]
}

struct ReminderAdd;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewReminder {
    text: String,
    /// A delay such as 2h, a time in this chat's zone such as 2030-01-31T09:00, or an RFC 3339 time
    at: String,
}

impl BuiltIn for ReminderAdd {
    type Arguments = NewReminder;
    const NAME: &str = "reminder_add";
    const EFFECTS: Effects = Effects::of(&[Effect::Speaks]);

    fn description(&self) -> String {
        "Have a text posted once, later, to the requester in this chat. Nothing else happens then."
            .into()
    }

    /// A delay stays a delay, or a replay of the call could never match it.
    fn normalise(&self, new: &mut NewReminder, _: &Config) -> Result<(), ToolError> {
        new.at = new.at.trim().to_owned();
        new.text = cleaned(&new.text);
        if new.text.is_empty() {
            return Err(ToolError::new("check", "the text is empty", "give one"));
        }
        if new.text.chars().count() > TEXT_CHARS {
            let cause = format!("the text is over {TEXT_CHARS} characters");
            return Err(ToolError::new("check", cause, "shorten it"));
        }
        Ok(())
    }

    async fn inspect(
        &self,
        new: NewReminder,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        context.store.rehearse(|db| add(db, context.config, call, &new)).map(|_| Vec::new())
    }

    async fn run(
        &self,
        new: NewReminder,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context.store.try_write(|db| add(db, context.config, call, &new)).map(Output::own)
    }
}

struct ReminderList;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

impl BuiltIn for ReminderList {
    type Arguments = Nothing;
    const NAME: &str = "reminder_list";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "List the requester's reminders in this chat.".into()
    }

    async fn run(
        &self,
        _: Nothing,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let reminders = context
            .store
            .read(|db| db.reminders().of(call.requester.id(), call.place.audience()))?;
        if reminders.is_empty() {
            return Ok(Output::own("The requester has no reminders in this chat."));
        }
        let zone = &context.config.at(call.address()).timezone.0;
        let lines = reminders.iter().map(|(id, it)| {
            format!("Reminder {id}, for {}:\n{}", local_time(it.due, zone), quoted(&it.text))
        });
        let text = lines.collect::<Vec<_>>().join("\n");
        let behind: BTreeSet<_> = reminders.iter().flat_map(|(_, it)| &it.voices).collect();
        let voices = with_known_names(behind, call);
        Ok(Output { voices, kind: OutputKind::ModelsWords, ..Output::own(text) })
    }
}

struct ReminderCancel;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReminderToCancel {
    id: i64,
}

impl BuiltIn for ReminderCancel {
    type Arguments = ReminderToCancel;
    const NAME: &str = "reminder_cancel";
    const EFFECTS: Effects = Effects::of(&[Effect::Speaks]);

    fn description(&self) -> String {
        "Cancel the requester's reminder with this id.".into()
    }

    fn target(&self, arguments: &ReminderToCancel) -> Option<Target> {
        Some(Target::Reminder(arguments.id))
    }

    async fn inspect(
        &self,
        arguments: ReminderToCancel,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        let reminder =
            context.store.rehearse(|db| cancel(db, context.config, call, arguments.id))?;
        Ok(vec![Detail::Reminder(reminder.text)])
    }

    async fn run(
        &self,
        arguments: ReminderToCancel,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        context.store.try_write(|db| cancel(db, context.config, call, arguments.id))?;
        Ok(Output::own(format!("Reminder {} is cancelled.", arguments.id)))
    }
}

/// The gateway itself says what time it has understood, since the model may say another.
fn add(db: &Db<'_>, config: &Config, call: &Call, new: &NewReminder) -> Result<String, ToolError> {
    let settings = config.at(call.address());
    let owner = &call.requester.sender;
    if owner.kind != SenderKind::Person {
        return Err(ToolError::new(
            "check",
            "only a person can be reminded",
            "have them ask under their own name",
        ));
    }
    let zone = &settings.timezone.0;
    let due = due_time(&new.at, zone, Timestamp::now())
        .map_err(|why| ToolError::new("check", why, "give another, or ask when they mean"))?;
    let count = db.reminders().count(owner.id)?;
    if settings.limits.reminders.is_reached_by(count) {
        let cause = "the requester has as many reminders as one person may";
        return Err(ToolError::new("save", cause, "they can cancel one with /reminders"));
    }
    let text = checked_for_call(db, config, call, &new.text)?;
    // A call made with `/run` has no prompt, and so no voice but its requester's.
    let mut voices = Voice::all_nameless(&call.voices);
    voices.insert(Voice::from(&call.requester).nameless());
    let id = db.reminders().add(&Reminder {
        owner: owner.id,
        name: owner.name.clone(),
        place: call.place.clone(),
        transcript: call.transcript,
        voices: voices.into_iter().collect(),
        text: Untrusted::new(text.as_str()),
        due,
    })?;
    let set = settings.language.say(Phrase::ReminderSet { id: &id.to_string() });
    let mut notice = Body::text(set + " ").and(Span::Time(due));
    if let Some(name) = zone.iana_name().filter(|name| *name != "UTC") {
        let there = due.to_zoned_datetime(zone.clone());
        notice.spans.push(Span::Text(format!(" ({} {name})", there.strftime("%Y-%m-%d %H:%M"))));
    }
    db.outbox().post(call.notice(), &notice)?;
    Ok(format!("Reminder {id} is set for {}.", local_time(due, zone)))
}

/// Someone else's reminder gets the same answer as none, so that ids give nothing away.
fn cancel(db: &Db<'_>, config: &Config, call: &Call, id: i64) -> Result<Reminder, ToolError> {
    let reminder =
        db.reminders().own(call.requester.id(), call.place.audience(), id)?.ok_or_else(|| {
            ToolError::new(
                "find",
                "the requester has no such reminder in this chat",
                "check its id with reminder_list",
            )
        })?;
    db.reminders().remove(id)?;
    let notice =
        config.at(call.address()).language.say(Phrase::ReminderCancelled { id: &id.to_string() });
    db.outbox().post(call.notice(), &Body::text(notice))?;
    Ok(reminder)
}

/// `nameless`, with the name of each voice that the call's prompt has already, so that none is there twice.
fn with_known_names(mut nameless: BTreeSet<&Voice>, call: &Call) -> Vec<Voice> {
    let mut voices = call.voices.clone();
    voices.retain(|voice| nameless.remove(&voice.clone().nameless()));
    voices.extend(nameless.into_iter().cloned());
    voices
}
