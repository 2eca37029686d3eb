//! Acts on a server's members and a channel's messages.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};

use super::bot::Discord;
use super::codes::UNKNOWN_MESSAGE;
use super::rest::{Failure, Route, percent_encoded};
use super::wire::{Id, Message};
use super::{inbound, permissions, places, survey};
use crate::chat::{
    Deed, LookupFailed, MessageId, Moderation, Place, Quote, Right, SendError, Survey, UserId,
};
use crate::platform::retry::{once, repeat};
use crate::time::{ago, from_now};

/// One message that is two weeks old fails a whole bulk deletion.
const BULK_AGE: Duration = Duration::from_hours(14 * 24 - 1);
const BULK_SIZE: usize = 100;
/// Discord refuses an end more than 28 days ahead by its own clock, which ours may be ahead of.
const LONGEST_TIME_OUT: Duration = Duration::from_mins(28 * 24 * 60 - 1);
const POLL_HOURS: u32 = 24;

#[async_trait]
impl Moderation for Discord {
    async fn survey(&self, place: &Place, people: &[UserId]) -> Result<Survey, LookupFailed> {
        survey::survey(self, place, people).await.map_err(|it| LookupFailed(it.to_string()))
    }

    async fn message(
        &self,
        place: &Place,
        MessageId(id): MessageId,
    ) -> Result<Option<Quote>, LookupFailed> {
        let route = in_channel(place, "message", Method::GET, format!("/messages/{id}"));
        let found = repeat(2, || async {
            match self.rest.fetch::<Message>(&route, None).await {
                Err(Failure { code: UNKNOWN_MESSAGE, .. }) => Ok(None),
                answer => Ok(Some(answer?)),
            }
        });
        let found = found.await.map_err(|it| LookupFailed(it.to_string()))?;
        Ok(found.map(|it| {
            inbound::quote(&it, place.server.map(|id| Id(id.number())), &self.directory.lock())
        }))
    }

    async fn act(&self, place: &Place, deed: &Deed, note: &str) -> Result<(), SendError> {
        if let Deed::Delete(messages) = deed {
            return self.delete_all(place, messages, note).await;
        }
        let guild = match place.server {
            Some(guild) => guild.number(),
            // A job knows only its channel.
            None => places::fetch_channel(&self.rest, Id(place.address.channel().number()))
                .await?
                .guild_id
                .map_or(0, |it| it.0),
        };
        once(|| async {
            let Some((route, body)) = request(place, guild, deed) else { return Ok(()) };
            Ok(self.rest.request(&route.with_reason(note), body.as_ref()).await.map(drop)?)
        })
        .await
    }

    fn name_of(&self, right: Right) -> &'static str {
        permissions::behind(right).1
    }
}

impl Discord {
    async fn delete_all(
        &self,
        place: &Place,
        messages: &[MessageId],
        note: &str,
    ) -> Result<(), SendError> {
        let (young, old): (Vec<_>, Vec<_>) = messages
            .iter()
            .map(|it| Id(it.0.number()))
            .partition(|id| *id >= Id::at(ago(BULK_AGE)));
        for batch in young.chunks(BULK_SIZE).chain(old.chunks(1)) {
            let (route, body) = match batch {
                [Id(id)] => {
                    (in_channel(place, "delete", Method::DELETE, format!("/messages/{id}")), None)
                }
                ids => (
                    in_channel(place, "bulk delete", Method::POST, "/messages/bulk-delete".into()),
                    Some(
                        json!({ "messages": Value::from_iter(ids.iter().map(|it| it.0.to_string())) }),
                    ),
                ),
            };
            let route = route.with_reason(note);
            repeat(3, || async {
                match self.rest.request(&route, body.as_ref()).await {
                    Ok(_) | Err(Failure { code: UNKNOWN_MESSAGE, .. }) => Ok(()),
                    Err(failure) => Err(failure.error),
                }
            })
            .await?;
        }
        Ok(())
    }
}

/// The request that does `deed` now. `None` for a deletion, which may take several.
fn request(place: &Place, guild: i64, deed: &Deed) -> Option<(Route, Option<Value>)> {
    let in_guild = |name, method, rest: String| {
        Route::new(name, method, guild, format!("guilds/{guild}/{rest}"))
    };
    let time_out = |user: &UserId, until: Value| {
        (
            in_guild("time out", Method::PATCH, format!("members/{}", user.id)),
            Some(json!({ "communication_disabled_until": until })),
        )
    };
    let takes_back =
        matches!(deed, Deed::Unban(_) | Deed::Unpin(_) | Deed::Unreact(..) | Deed::RemoveRole(..));
    let method = if takes_back { Method::DELETE } else { Method::PUT };
    Some(match deed {
        Deed::TimeOut(user, length) => {
            time_out(user, format!("{:.0}", from_now(LONGEST_TIME_OUT.min(*length))).into())
        }
        Deed::LiftTimeOut(user) => time_out(user, Value::Null),
        Deed::Kick(user) => {
            (in_guild("kick", Method::DELETE, format!("members/{}", user.id)), None)
        }
        Deed::Ban(user) | Deed::Unban(user) => (
            in_guild("ban", method, format!("bans/{}", user.id)),
            (!takes_back).then(|| json!({ "delete_message_seconds": 0 })),
        ),
        Deed::AddRole(user, role) | Deed::RemoveRole(user, role) => {
            (in_guild("role", method, format!("members/{}/roles/{role}", user.id)), None)
        }
        Deed::Pin(message) | Deed::Unpin(message) => {
            (in_channel(place, "pin", method, format!("/messages/pins/{}", message.0)), None)
        }
        Deed::React(message, emoji) | Deed::Unreact(message, emoji) => (
            in_channel(
                place,
                "react",
                method,
                format!("/messages/{}/reactions/{}/@me", message.0, percent_encoded(emoji)),
            ),
            None,
        ),
        Deed::Poll { question, options } => {
            let answers = Value::from_iter(
                options.iter().map(|text| json!({ "poll_media": { "text": text } })),
            );
            let poll = json!({ "question": { "text": question }, "answers": answers, "duration": POLL_HOURS });
            (
                in_channel(place, "send", Method::POST, "/messages".into()),
                Some(json!({ "poll": poll, "allowed_mentions": { "parse": [] } })),
            )
        }
        Deed::Delete(_) => return None,
    })
}

fn in_channel(place: &Place, name: &'static str, method: Method, rest: String) -> Route {
    Route::channel(name, method, place.address.channel().number(), &rest)
}
