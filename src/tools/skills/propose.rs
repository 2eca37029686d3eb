//! `skill_propose`: a draft, which no prompt sees until the operator accepts it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::domain::{Call, Effect, Effects};
use crate::policy::Voice;
use crate::skills::{Skill, SkillText, Skills};
use crate::store::{Db, SkillDraft, StoreError};
use crate::token;
use crate::tools::{BuiltIn, Output, ToolContext, ToolError};

const BODY_CHARS: usize = 32_000;
const WAITING_FOR_EACH: usize = 5;
const WAITING_IN_ALL: usize = 50;
const ID_LENGTH: usize = 8;

/// The tool `skill_propose`.
pub(super) struct SkillPropose;

/// The arguments of `skill_propose`.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wording {
    /// Such as weekly-digest
    name: String,
    /// What it does and when to use it. A change may leave it out
    description: Option<String>,
    /// The whole instructions in Markdown, without front matter
    #[schemars(length(min = 1, max = BODY_CHARS))]
    body: String,
}

impl Wording {
    /// The whole new `SKILL.md`, and the skill that it would replace.
    fn compose<'a>(&self, skills: &'a Skills) -> Result<(String, Option<&'a Skill>), ToolError> {
        let unfit = |cause: &str| ToolError::new("check", cause, "mend the draft");
        let name = &self.name;
        let base = skills.get(name);
        if base.is_none() && skills.get_archived(name).is_some() {
            return Err(unfit("the operator has archived the skill of that name"));
        }
        let description = self.description.as_deref().or(base.map(|it| &*it.description));
        let skill = SkillText {
            name: name.into(),
            description: description.unwrap_or_default().into(),
            body: self.body.clone(),
        };
        let text =
            skill.compose(base.map(|it| &*it.text)).map_err(|cause| unfit(&cause.to_string()))?;
        Ok((text, base))
    }
}

impl BuiltIn for SkillPropose {
    type Arguments = Wording;
    const NAME: &str = "skill_propose";
    const EFFECTS: Effects = Effects::of(&[Effect::Instructs]);

    fn description(&self) -> String {
        "Draft a new skill, or a change to one, for the operator to review. \
         Every chat can read an accepted skill, so leave out anything private."
            .into()
    }

    /// So that no card is spent on a draft that cannot be stored.
    fn normalise(&self, arguments: &mut Wording, config: &Config) -> Result<(), ToolError> {
        arguments.compose(&config.skills).map(drop)
    }

    async fn run(
        &self,
        arguments: Wording,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let (text, base) = arguments.compose(&context.config.skills)?;
        let draft = SkillDraft {
            id: token::random(ID_LENGTH),
            name: arguments.name,
            text,
            base: base.map(Skill::digest),
            author: Voice::from(&call.requester),
            voices: call.voices.clone(),
            chat: call.place.address,
            at: Timestamp::now(),
        };
        let id = context.store.write(|db| file(db, &draft))?.ok_or_else(|| {
            ToolError::new("store", "too many drafts are waiting", "the operator must review them")
        })?;
        tracing::info!("a skill was drafted; review it with `doorkeep skill diff {id}`");
        Ok(Output::own(format!(
            "Stored as draft {id}. It has no effect until the operator accepts it."
        )))
    }
}

/// Returns the id under which it waits, unless there is no room.
fn file(db: &Db<'_>, draft: &SkillDraft) -> Result<Option<String>, StoreError> {
    let waiting = db.skill_drafts().waiting()?;
    let mine: Vec<_> = waiting.iter().filter(|it| it.author.id() == draft.author.id()).collect();
    if let Some(twin) = mine.iter().find(|it| (&it.text, &it.base) == (&draft.text, &draft.base)) {
        return Ok(Some(twin.id.clone()));
    }
    if mine.len() >= WAITING_FOR_EACH || waiting.len() >= WAITING_IN_ALL {
        return Ok(None);
    }
    db.skill_drafts().add(draft).map(|()| Some(draft.id.clone()))
}
