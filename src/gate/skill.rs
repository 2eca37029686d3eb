//! A rule's `skill`: the model must have read it before it calls the tool.

use std::collections::BTreeSet;

use super::Refusal;
use crate::config::Config;
use crate::domain::{Call, Origin, TranscriptId};
use crate::skills::SKILL_VIEW;
use crate::store::{Db, Result};

/// `transcript` is the caller's own, which for a delegate is not the call's.
pub(super) fn check_call(
    db: &Db<'_>,
    config: &Config,
    call: &Call,
    transcript: TranscriptId,
) -> Result<Option<Refusal>> {
    // With `/run` there is no model to instruct, and a rule for `*` must not bar the loading.
    if call.origin == Origin::Command || call.tool == SKILL_VIEW {
        return Ok(None);
    }
    let rules = config.at(call.address()).rules.matching_anyone(
        &call.requester.roles,
        &call.voices,
        call.judged(),
    );
    let required: BTreeSet<_> = rules.filter_map(|rule| rule.skill.as_deref()).collect();
    let mut unread = Vec::new();
    for name in required {
        if !config.skills.get(name).map_or(Ok(false), |it| db.skills().has_read(transcript, it))? {
            unread.push(format!("the skill \"{name}\""));
        }
    }
    Ok((!unread.is_empty()).then(|| {
        let unread = unread.join(" and ");
        Refusal::SkillUnread(format!(
            "load {unread} with {SKILL_VIEW}, read the result, and then call again."
        ))
    }))
}
