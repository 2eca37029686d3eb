//! What every platform action shares: looking up what it names, the limit on it, and taking it.

use jiff::Timestamp;

use super::arguments;
use crate::chat::{
    Authority, Deed, LookupFailed, MessageId, Moderation, Name, SendError, Survey, UserId,
};
use crate::config::PlaceSettings;
use crate::domain::{Call, Detail};
use crate::i18n::{Phrase, plain_network_cause};
use crate::room::amend;
use crate::store::Db;
use crate::tools::{Output, Retry, ToolContext, ToolError};

/// A purge looks through so many of a channel's newest messages.
const SEARCHED: usize = 1000;

/// An action that is about to be taken.
pub struct Plan {
    pub deed: Deed,
    /// What is done, with ids and no names: a name would bring its owner's voice into the prompt.
    pub summary: String,
    /// The call that reverses it, as `/run` takes it.
    pub undo: Option<String>,
}

/// One call, in the place where it would act.
pub struct Scene<'a> {
    call: &'a Call,
    context: &'a ToolContext<'a>,
    platform: &'a dyn Moderation,
}

impl<'a> Scene<'a> {
    /// Fails if the call could not be carried out there, or its requester has had too many.
    pub fn of(call: &'a Call, context: &'a ToolContext<'a>) -> Result<Self, ToolError> {
        let platform = context.directory.moderation(call.address());
        let is_out_of_place =
            call.place.is_dm() && call.right.is_some_and(|it| it.is_over_people());
        let platform = platform.filter(|_| !is_out_of_place).ok_or_else(|| {
            ToolError::new(
                "check",
                "that cannot be done in this chat",
                "it must be asked for in the group that it is about",
            )
            .phrased(Phrase::ErrorWrongChat)
        })?;
        let scene = Self { call, context, platform };
        context.store.rehearse(|db| scene.check_limit(db))?;
        Ok(scene)
    }

    pub(super) fn settings(&self) -> PlaceSettings<'a> {
        self.context.config.at(self.call.address())
    }

    /// The person on this platform with the id that is `written`.
    pub(super) fn user(&self, written: &str) -> Result<UserId, ToolError> {
        Ok(UserId { network: self.call.address().chat.network, id: arguments::id(written)? })
    }

    pub(super) async fn survey(&self, people: &[UserId]) -> Result<Survey, ToolError> {
        self.platform.survey(&self.call.place, people).await.map_err(unanswered)
    }

    /// How `user` stands here, whether they are a member or not.
    pub(super) async fn person(&self, user: UserId) -> Result<Authority, ToolError> {
        self.survey(&[user]).await?.people.remove(&user).ok_or_else(nobody)
    }

    /// Those of `ids` that are in this chat, each with its author and its words.
    pub(super) async fn messages(&self, ids: &[MessageId]) -> Result<Vec<Detail>, ToolError> {
        let mut found = Vec::new();
        for &id in ids {
            found.extend(
                match self.platform.message(&self.call.place, id).await.map_err(unanswered)? {
                    Some(quote) => Some(Detail::Message {
                        id,
                        author: quote.author.map(|it| (it.id, it.name)),
                        text: quote.text,
                    }),
                    None => self.sighted(id)?,
                },
            );
        }
        let mut unnamed: Vec<_> = found
            .iter_mut()
            .filter_map(|detail| match detail {
                Detail::Message { author: Some((id, name)), .. } if name.as_str().is_empty() => {
                    Some((*id, name))
                }
                _ => None,
            })
            .collect();
        if !unnamed.is_empty() {
            let authors: std::collections::BTreeSet<_> =
                unnamed.iter().map(|(id, _)| *id).collect();
            let survey = self.survey(&Vec::from_iter(authors)).await?;
            for (id, name) in &mut unnamed {
                **name = survey.people.get(id).map(|it| it.name.clone()).unwrap_or_default();
            }
        }
        if found.is_empty() {
            let hint = "ask them to reply to the message in question";
            return Err(ToolError::new("find", "no such message is known in this chat", hint)
                .phrased(Phrase::ErrorNoMessage));
        }
        Ok(found)
    }

    fn sighted(&self, id: MessageId) -> Result<Option<Detail>, ToolError> {
        let at = self.call.address();
        Ok(self.context.store.read(|db| {
            let Some(sighting) = db.sightings().get(at, id)? else { return Ok(None) };
            let text = db.room().words_of(at.chat, id)?.unwrap_or_default();
            Ok(Some(Detail::Message {
                id,
                author: sighting.author.map(|id| (id, Name::default())),
                text,
            }))
        })?)
    }

    /// The newest `most` messages that `author` has sent here since `since`, newest first.
    pub(super) async fn messages_by(
        &self,
        author: UserId,
        since: Timestamp,
        most: u32,
    ) -> Result<Vec<MessageId>, ToolError> {
        let at = self.call.address();
        let Some(history) = self.context.directory.platform(at).and_then(|it| it.history()) else {
            return Ok(self.context.store.read(|db| db.sightings().by(author, at, since, most))?);
        };
        let all =
            history.read(&self.call.place, since, None, SEARCHED).await.map_err(unanswered)?;
        Ok(all
            .iter()
            .rev()
            .filter(|it| it.sender.id == author)
            .map(|it| it.id)
            .take(most as usize)
            .collect())
    }

    /// Takes the action. `reason` goes into the platform's own log, after who asked and who approved.
    pub async fn carry_out(&self, plan: Plan, reason: Option<&str>) -> Result<Output, ToolError> {
        let Self { call, context, platform } = self;
        context.store.try_write(|db| {
            self.check_limit(db)?;
            db.actions().begin(call, &plan.summary, plan.undo.as_deref()).map_err(ToolError::from)
        })?;
        match platform.act(&call.place, &plan.deed, &self.note(reason)).await {
            Ok(()) => {}
            Err(SendError::Unknown(cause)) => {
                return Err(
                    ToolError::new("act", cause, "look at the chat").retry(Retry::OutcomeUnknown)
                );
            }
            Err(error) => {
                context.store.write(|db| db.actions().take_back(call))?;
                let retry = if error.may_pass() { Retry::MayHelp } else { Retry::Useless };
                return Err(ToolError::new(
                    "act",
                    plain_network_cause(&error),
                    "tell them what the platform said",
                )
                .retry(retry));
            }
        }
        // Not every platform tells the bot of a deletion.
        if let Deed::Delete(messages) = &plan.deed {
            let take_out = |db: &Db<'_>| {
                messages.iter().try_for_each(|&id| amend(db, call.address().chat, id, None))
            };
            context.store.write_retrying(take_out).await?;
        }
        let undo = plan.undo.map(|_| format!(" To reverse it: /undo {}", call.id));
        Ok(Output::own(format!("Done: {}.{}", plan.summary, undo.unwrap_or_default())))
    }

    fn check_limit(&self, db: &Db<'_>) -> Result<(), ToolError> {
        if self
            .settings()
            .limits
            .actions_per_hour
            .is_reached_by(db.actions().in_the_last_hour(self.call.requester.id())?)
        {
            let cause = "this requester has reached the limit of actions for an hour";
            return Err(ToolError::new(
                "check",
                cause,
                "they can wait, or the operator can raise limits.actions_per_hour",
            )
            .phrased(Phrase::ErrorActionLimit));
        }
        Ok(())
    }

    fn note(&self, reason: Option<&str>) -> String {
        let approvers =
            self.call.approvers.iter().map(|it| format!(", approved by {}", it.sender.caption()));
        let reason = reason.map(|it| format!(": {it}")).unwrap_or_default();
        format!(
            "For {}{}{reason}",
            self.call.requester.sender.caption(),
            approvers.collect::<String>()
        )
    }
}

pub(super) fn nobody() -> ToolError {
    ToolError::new(
        "find",
        "nobody with that id is known here",
        "ask them to reply to that person's message",
    )
    .phrased(Phrase::ErrorNobody)
}

fn unanswered(error: LookupFailed) -> ToolError {
    ToolError::new("find", plain_network_cause(&error), "try later").retry(Retry::MayHelp)
}
