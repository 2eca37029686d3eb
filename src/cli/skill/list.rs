//! `doorkeep skill list`.

use std::io::{self, Write};

use jiff::Timestamp;
use serde::Serialize;

use super::diff::caption;
use super::{Failure, SkillFolder};
use crate::chat::clock;
use crate::cli::output::{Format, harmless};
use crate::store::{SkillDraft, SkillRecord};

const UNUSED_DAYS: i64 = 90;

#[derive(Default, Serialize)]
struct Row {
    name: String,
    state: &'static str,
    description: Option<String>,
    /// A draft's id.
    draft: Option<String>,
    uses: i64,
    last_used: Option<Timestamp>,
    versions: i64,
    note: String,
}

impl SkillFolder {
    /// Prints the skills and the drafts that wait.
    pub(super) fn list(&self, format: Format) -> Result<(), Failure> {
        let skills = &self.config.skills;
        let records = self.read(|db| db.skills().all())?;
        let row = |name: &str, state| {
            let (uses, last_used, versions) =
                records.get(name).map_or((0, None, 0), |it| (it.uses, it.last_used, it.versions));
            Row { name: name.to_owned(), state, uses, last_used, versions, ..Row::default() }
        };
        let active = skills.iter().map(|skill| Row {
            description: Some(skill.description.clone()),
            note: self.advice(&skill.name, records.get(&skill.name)),
            ..row(&skill.name, "active")
        });
        let mut rows: Vec<_> = active.collect();
        rows.extend(skills.broken.iter().map(|it| row(&it.name, "broken")));
        rows.extend(skills.archived.iter().map(|it| row(&it.name, "archived")));
        rows.extend(
            self.read(|db| db.skill_drafts().waiting())?.iter().map(|it| self.draft_row(it)),
        );

        let headings = ["SKILL", "STATE", "USES", "LAST USED", "VERSIONS", "NOTE"];
        format.list(&rows, headings, |it| {
            let number = |n: i64| if it.draft.is_some() { String::new() } else { n.to_string() };
            let state = format!("{} {}", it.state, it.draft.as_deref().unwrap_or_default());
            let last_used = it.last_used.map(clock).unwrap_or_default();
            [
                it.name.clone(),
                state,
                number(it.uses),
                last_used,
                number(it.versions),
                it.note.clone(),
            ]
        });
        for fault in skills.losses() {
            // Without standard error, the table alone has to tell.
            let _ = writeln!(io::stderr(), "warning: {}", harmless(&fault));
        }
        Ok(())
    }

    /// What the operator might do with a skill. A skill that is new has had no chance to be used,
    /// so the days count from its coming too.
    fn advice(&self, name: &str, record: Option<&SkillRecord>) -> String {
        let last = record.map(|it| it.since.max(it.last_used.unwrap_or(it.since)));
        match last.map(|last| Timestamp::now().duration_since(last).as_hours() / 24) {
            _ if self.is_required(name) => "a rule or a job requires it".into(),
            Some(days) if days >= UNUSED_DAYS => format!("unused for {days} days; archive it?"),
            _ => String::new(),
        }
    }

    fn draft_row(&self, draft: &SkillDraft) -> Row {
        let kind = if draft.base.is_some() { "a change" } else { "new" };
        let stale = if self.is_stale(draft) { "; out of date" } else { "" };
        Row {
            name: draft.name.clone(),
            state: "draft",
            draft: Some(draft.id.clone()),
            note: format!("{kind}, by {}{stale}", caption(&draft.author)),
            ..Row::default()
        }
    }
}
