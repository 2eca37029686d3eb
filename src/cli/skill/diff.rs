//! `doorkeep skill diff`.

use std::collections::BTreeSet;

use similar::TextDiff;

use super::{Failure, SkillFolder};
use crate::chat::clock;
use crate::chat::text::spell_out;
use crate::cli::output::print;
use crate::policy::Voice;
use crate::store::SkillDraft;

impl SkillFolder {
    /// Prints what each waiting draft with the id or name `wanted` would change.
    pub(super) fn show_drafts(&self, wanted: &str) -> Result<(), Failure> {
        let mut drafts = self.read(|db| db.skill_drafts().waiting())?;
        drafts.retain(|it| it.id == wanted || it.name == wanted);
        if drafts.is_empty() {
            return Err(Failure::fault(format!(
                "no waiting draft has the id or name {wanted}; see `doorkeep skill list`"
            )));
        }
        drafts.iter().for_each(|draft| self.show_draft(draft));
        Ok(())
    }

    /// Prints the diff for version `number` of the skill `name`.
    pub(super) fn show_version(&self, name: &str, number: i64) -> Result<(), Failure> {
        show_change(&self.text_of(name)?, &self.version(name, number)?.text);
        Ok(())
    }

    fn show_draft(&self, draft: &SkillDraft) {
        let SkillDraft { id, name, chat, .. } = draft;
        print(format_args!("Draft {id} of {name}, from {chat} at {}", clock(draft.at)));
        print(format_args!("Author: {}", caption(&draft.author)));
        let others = draft.voices.iter().filter(|voice| voice.id() != draft.author.id());
        let others = Vec::from_iter(others.map(caption).collect::<BTreeSet<_>>());
        if !others.is_empty() {
            print(format_args!("Other voices: {}", others.join(", ")));
        }
        if self.is_stale(draft) {
            print("The skill has changed since, so this draft cannot be accepted.");
        }
        show_change(self.config.skills.get(name).map_or("", |it| &it.text), &draft.text);
    }
}

/// How `voice` is named to the operator.
pub(super) fn caption(voice: &Voice) -> String {
    match &voice.speaker {
        Some((id, name)) => format!("\"{}\" ({id})", name.as_str()),
        None => "outside text".to_owned(),
    }
}

/// Prints a diff. Each text is spelled out first, so that only a plain line break can begin a line.
pub(super) fn show_change(old: &str, new: &str) {
    let [old, new] = [old, new].map(|text| -> String {
        text.split_terminator('\n').map(|line| spell_out(line) + "\n").collect()
    });
    print(TextDiff::from_lines(old.as_str(), new.as_str()).unified_diff());
}
