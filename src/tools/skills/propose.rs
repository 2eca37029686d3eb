//! `skill_propose`: a draft, which no prompt sees until the operator accepts it.

use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::json;

use crate::config::{Config, Skill, SkillText};
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::json::Fields;
use crate::policy::Voice;
use crate::store::{Db, SkillDraft, Store, StoreError};
use crate::token;
use crate::tools::{Output, Tool, ToolError};

const BODY_CHARS: usize = 32_000;
const WAITING_FOR_EACH: usize = 5;
const WAITING_IN_ALL: usize = 50;
const ID_LENGTH: usize = 8;

pub(super) struct Propose {
    spec: Arc<ToolSpec>,
    config: Arc<Config>,
    store: Arc<Store>,
}

impl Propose {
    pub fn new(config: Arc<Config>, store: Arc<Store>) -> Self {
        let spec = ToolSpec {
            name: "skill_propose".into(),
            description: "Draft a new skill, or a change to one, for the operator to review. \
                          Every chat can read an accepted skill, so leave out anything private."
                .into(),
            schema: json!({
                "type": "object",
                "properties": {
                    "name": {"type": "string", "description": "Such as weekly-digest"},
                    "description": {"type": "string", "description": "What it does and when to use it. A change may leave it out"},
                    "body": {"type": "string", "minLength": 1, "maxLength": BODY_CHARS, "description": "The whole instructions in Markdown, without front matter"},
                },
                "required": ["name", "body"],
                "additionalProperties": false,
            }),
        };
        Self { spec: Arc::new(spec), config, store }
    }

    /// The name, the whole new `SKILL.md`, and the skill that it would replace.
    fn compose(
        &self,
        arguments: &Arguments,
    ) -> Result<(String, String, Option<&Skill>), ToolError> {
        let unfit = |cause: &str| ToolError::new("check", cause, "mend the draft");
        let name = arguments.text("name").unwrap_or_default();
        let base = self.config.skills.get(name);
        if base.is_none() && self.config.skills.get_archived(name).is_some() {
            return Err(unfit("the operator has archived the skill of that name"));
        }
        let description = arguments.text("description").or(base.map(|it| &*it.description));
        let skill = SkillText {
            name: name.into(),
            description: description.unwrap_or_default().into(),
            body: arguments.text("body").unwrap_or_default().into(),
        };
        let text =
            skill.compose(base.map(|it| &*it.text)).map_err(|cause| unfit(&cause.to_string()))?;
        Ok((skill.name, text, base))
    }
}

#[async_trait]
impl Tool for Propose {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    /// So that no card is spent on a draft that cannot be stored.
    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        self.compose(arguments).map(drop)
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let call = permit.call();
        let (name, text, base) = self.compose(&call.arguments)?;
        let draft = SkillDraft {
            id: token::random(ID_LENGTH),
            name,
            text,
            base: base.map(Skill::digest),
            author: Voice::from(&call.requester),
            voices: call.voices.clone(),
            chat: call.place.address,
            at: Timestamp::now(),
        };
        let id = self.store.write(|db| file(db, &draft))?.ok_or_else(|| {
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
    let waiting = db.skill_drafts()?;
    let mine: Vec<_> = waiting.iter().filter(|it| it.author.id() == draft.author.id()).collect();
    if let Some(twin) = mine.iter().find(|it| (&it.text, &it.base) == (&draft.text, &draft.base)) {
        return Ok(Some(twin.id.clone()));
    }
    if mine.len() >= WAITING_FOR_EACH || waiting.len() >= WAITING_IN_ALL {
        return Ok(None);
    }
    db.add_skill_draft(draft).map(|()| Some(draft.id.clone()))
}
