//! Answering a slash command or a button press. Discord waits three seconds for the first word.

use std::sync::Arc;
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::outbound::{self, EPHEMERAL};
use super::rest::{Rest, Route};
use super::wire::{Interaction, InteractionData};
use crate::chat::{Answer, Body, Command, Inbox, Part, Press, Sealed, SendError};
use crate::i18n::{Language, Phrase};
use crate::platform::markup;
use crate::platform::retry::{repeat, until_stored};

const DEFER_AFTER: Duration = Duration::from_secs(2);
const TICK: &str = "✓";

const MESSAGE: u8 = 4;
const DEFERRED_MESSAGE: u8 = 5;
const ACKNOWLEDGED: u8 = 6;

/// What an interaction asks of the core.
pub enum Action {
    Press(Press),
    Command(Command),
}

impl Action {
    /// Offers it to `inbox` until it is taken.
    pub async fn carry_out(self, inbox: &dyn Inbox) -> Outcome {
        match self {
            Self::Press(press) => Outcome::Line(until_stored(|| inbox.press(press.clone())).await),
            Self::Command(command) => {
                Outcome::Answer(until_stored(|| inbox.command(command.clone())).await)
            }
        }
    }
}

/// What an interaction is answered with.
pub enum Outcome {
    Answer(Answer),
    /// For the presser alone. It may be empty.
    Line(String),
}

/// Its clock runs from receipt, however long the queue is. Dropping it reports a failure.
pub struct Responder(oneshot::Sender<Outcome>);

impl Responder {
    /// Starts the task that answers `interaction` in time.
    pub fn start(
        runtime: &Handle,
        rest: &Arc<Rest>,
        interaction: &Interaction,
        language: Language,
    ) -> Self {
        let (sender, outcome) = oneshot::channel();
        let exchange = Exchange {
            rest: Arc::clone(rest),
            id: interaction.id.0,
            application: interaction.application_id.0,
            token: interaction.token.clone(),
            is_press: matches!(interaction.data, InteractionData::Press { .. }),
            language,
        };
        runtime.spawn(async move {
            if let Err(error) = exchange.run(outcome).await {
                tracing::warn!("cannot answer a Discord command or press: {error}");
            }
        });
        Self(sender)
    }

    /// Hands over the answer.
    pub fn finish(self, outcome: Outcome) {
        // Nobody listens if Discord has given up on the interaction.
        let _ = self.0.send(outcome);
    }
}

struct Exchange {
    rest: Arc<Rest>,
    id: i64,
    application: i64,
    token: String,
    is_press: bool,
    language: Language,
}

impl Exchange {
    async fn run(&self, mut pending: oneshot::Receiver<Outcome>) -> Result<(), SendError> {
        let (outcome, deferred) = match tokio::time::timeout(DEFER_AFTER, &mut pending).await {
            Ok(outcome) => (outcome, false),
            Err(_) => {
                self.defer().await?;
                (pending.await, true)
            }
        };
        let (bodies, private) = match outcome {
            Ok(Outcome::Answer(Answer::Private(body))) => (vec![body], true),
            Ok(Outcome::Answer(Answer::Public(body))) => (vec![body], false),
            Ok(Outcome::Answer(Answer::Cards(cards))) => {
                (cards.iter().map(Sealed::body).cloned().collect(), true)
            }
            Ok(Outcome::Answer(Answer::Accepted)) => (Vec::new(), true),
            Ok(Outcome::Line(line)) => (vec![Body::text(line)], true),
            Err(_) => (vec![Body::text(self.language.say(Phrase::InteractionFailed))], true),
        };
        let mut parts =
            bodies.iter().flat_map(markup::discord::render).collect::<Vec<_>>().into_iter();
        let tick = || Part { text: TICK.into(), ..Part::default() };
        match (deferred, self.is_press) {
            (true, true) => {}
            // The placeholder is ephemeral for good, so a public answer follows it.
            (true, false) => {
                let first = private.then(|| parts.next()).flatten().unwrap_or_else(tick);
                let content = outbound::content(&first, false);
                self.webhook(Method::PATCH, "/messages/@original", &content).await?;
            }
            (false, is_press) => match parts.next() {
                Some(first) => self.respond(&first, private).await?,
                None if is_press => self.defer().await?,
                None => self.respond(&tick(), true).await?,
            },
        }
        for part in parts {
            self.webhook(Method::POST, "", &outbound::content(&part, private)).await?;
        }
        Ok(())
    }

    async fn respond(&self, part: &Part, private: bool) -> Result<(), SendError> {
        self.callback(json!({ "type": MESSAGE, "data": outbound::content(part, private) })).await
    }

    async fn defer(&self) -> Result<(), SendError> {
        self.callback(if self.is_press {
            json!({ "type": ACKNOWLEDGED })
        } else {
            json!({ "type": DEFERRED_MESSAGE, "data": { "flags": EPHEMERAL } })
        })
        .await
    }

    async fn callback(&self, body: Value) -> Result<(), SendError> {
        let path = format!("interactions/{}/{}/callback", self.id, self.token);
        self.call(2, Method::POST, path, &body).await
    }

    async fn webhook(&self, method: Method, rest: &str, body: &Value) -> Result<(), SendError> {
        let path = format!("webhooks/{}/{}{rest}", self.application, self.token);
        self.call(4, method, path, body).await
    }

    async fn call(
        &self,
        tries: u32,
        method: Method,
        path: String,
        body: &Value,
    ) -> Result<(), SendError> {
        let route = Route::new("interaction", method, self.id, path);
        repeat(tries, || async { Ok(self.rest.request(&route, Some(body)).await.map(drop)?) }).await
    }
}
