//! Sends, edits and typing, paced for Telegram's limits.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::api::{Api, Failure};
use super::wire::Sent;
use crate::chat::{
    Address, Button, Colour, Envelope, MessageId, NativeId, OutgoingFile, Part, SendError, Style,
    StyleKind,
};
use crate::platform::markup::telegram::{as_caption, without_links, without_mentions};
use crate::platform::pace::{Budget, Holds, Scope, UNPACED_EDITS};

/// Only typing takes this id. Messages to and from General have none.
const GENERAL_TOPIC: i64 = 1;
/// How long a group that refused a private answer gets them in public.
const AFTER_REFUSED_WHISPER: Duration = Duration::from_secs(600);
const MOST_FORUMS: usize = 4096;

/// Writes the bot's messages within Telegram's limits.
pub struct Outbound {
    api: Arc<Api>,
    budgets: Option<Budgets>,
    holds: Holds,
    forums: Mutex<HashSet<i64>>,
}

/// Telegram allows about one message a second in a chat, 20 a minute in a group, and 30 a second.
struct Budgets {
    dm: Budget<i64>,
    group: Budget<i64>,
    all: Budget<()>,
}

impl Outbound {
    /// Writes through `api`. Without `pace`, only the pauses that Telegram asks for are kept.
    pub fn new(api: Arc<Api>, pace: bool) -> Self {
        let budgets = pace.then(|| Budgets {
            dm: Budget::new(60, 3),
            group: Budget::new(17, 3),
            all: Budget::new(27 * 60, 3),
        });
        Self { api, budgets, holds: Holds::default(), forums: Mutex::default() }
    }

    /// Typing shows in a forum's General topic only if it names that topic.
    pub fn note_forum(&self, chat: i64) {
        let mut forums = self.forums.lock();
        if forums.len() >= MOST_FORUMS {
            forums.clear();
        }
        forums.insert(chat);
    }

    /// An edit counts as a message, so this is a little slower than the budgets refill.
    pub fn edit_interval(&self, at: Address) -> Duration {
        match self.budgets {
            None => UNPACED_EDITS,
            Some(_) if at.chat.id.number() < 0 => Duration::from_secs(4),
            Some(_) => Duration::from_millis(1500),
        }
    }

    /// Sends one message, as a document if it has a file.
    pub async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError> {
        let caption = part.file.is_some().then(|| as_caption(part));
        let method = if caption.is_some() { "sendDocument" } else { "sendMessage" };
        let part = caption.as_ref().unwrap_or(part);
        let mut params = content(envelope.to, part);
        if let Some(topic) = envelope.to.thread {
            params["message_thread_id"] = topic.number().into();
        }
        if let Some(MessageId(id)) = envelope.reply_to {
            params["reply_parameters"] =
                json!({ "message_id": id, "allow_sending_without_reply": true });
        }
        if let Some(sent) = self.whisper(method, envelope, &params, part).await? {
            return Ok(sent);
        }
        let sent: Sent = self.write(method, envelope.to, params, part).await?;
        Ok(MessageId(sent.message_id.into()))
    }

    /// Sends a message that only one member of a group sees. `None` if it is for everyone, or
    /// Telegram refuses that, as it does unless the bot is an admin there.
    async fn whisper(
        &self,
        method: &str,
        envelope: &Envelope,
        params: &Value,
        part: &Part,
    ) -> Result<Option<MessageId>, SendError> {
        let chat = envelope.to.chat.id.number();
        let refusal = Scope::Route("whisper", chat);
        let may_work = chat < 0 && self.holds.remaining(&[refusal]).is_none();
        let Some(receiver) = envelope.only_for.filter(|_| may_work) else { return Ok(None) };
        let mut params = params.clone();
        params["ephemeral_message_parameters"] = json!({ "receiver_user_id": receiver.id });
        match self
            .paced::<Sent>(method, envelope.to, &params, part.file.as_ref())
            .await
            .map_err(SendError::from)
        {
            Ok(sent) => Ok(Some(MessageId(sent.message_id.into()))),
            Err(SendError::Rejected(_)) => {
                self.holds.hold(refusal, AFTER_REFUSED_WHISPER);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Replaces what `message` says.
    pub async fn edit(
        &self,
        at: Address,
        message: MessageId,
        part: &Part,
    ) -> Result<(), SendError> {
        let mut params = content(at, part);
        params["message_id"] = message.0.number().into();
        done_if(self.write("editMessageText", at, params, part).await, "message is not modified")
    }

    /// Deletes `message`.
    pub async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError> {
        let params = json!({ "chat_id": at.chat.id, "message_id": message.0 });
        done_if(self.paced("deleteMessage", at, &params, None).await, "message to delete not found")
    }

    /// Shows that the bot is typing, unless Telegram has asked for a pause.
    pub async fn typing(&self, at: Address) {
        let chat = at.chat.id.number();
        let own = Scope::Route("typing", chat);
        if self.holds.remaining(&[own, Scope::Chat(chat)]).is_some() {
            return;
        }
        let mut params = json!({ "chat_id": chat, "action": "typing" });
        let general = self.forums.lock().contains(&chat).then_some(GENERAL_TOPIC);
        if let Some(topic) = at.thread.or(general.map(NativeId::new)) {
            params["message_thread_id"] = topic.number().into();
        }
        let _ = self.heeding::<IgnoredAny>(own, "sendChatAction", &params, None).await;
    }

    /// If Telegram refuses the formatting, tries without links and then with none at all, so that
    /// no link can lose the message.
    async fn write<T: DeserializeOwned>(
        &self,
        method: &str,
        at: Address,
        mut params: Value,
        part: &Part,
    ) -> Result<T, Failure> {
        let file = part.file.as_ref();
        let is_refused = |outcome: &Result<T, Failure>| {
            outcome.as_ref().is_err_and(|failure| failure.says(&["entit", "url", "user"]))
        };
        let outcome = self.paced(method, at, &params, file).await;
        if part.styles.is_empty() || !is_refused(&outcome) {
            return outcome;
        }
        let unlinked = without_links(part);
        if unlinked != *part {
            tracing::warn!(chat = %at, "Telegram refused a link; sending the message without links");
            set_text(&mut params, &unlinked);
            let outcome = self.paced(method, at, &params, file).await;
            if !is_refused(&outcome) {
                return outcome;
            }
        }
        tracing::warn!(chat = %at, "Telegram refused a message's formatting; sending it plain");
        let text = without_mentions(&unlinked.text);
        set_text(&mut params, &Part { text, styles: Vec::new(), ..unlinked });
        self.paced(method, at, &params, file).await
    }

    async fn paced<T: DeserializeOwned>(
        &self,
        method: &str,
        at: Address,
        params: &Value,
        file: Option<&OutgoingFile>,
    ) -> Result<T, Failure> {
        let chat = at.chat.id.number();
        if let Some(Budgets { dm, group, all }) = &self.budgets {
            if chat < 0 { group } else { dm }.take(chat).await;
            all.take(()).await;
        }
        self.holds.wait_out(&[Scope::Chat(chat)]).await.map_err(Failure::Unanswered)?;
        self.heeding(Scope::Chat(chat), method, params, file).await
    }

    async fn heeding<T: DeserializeOwned>(
        &self,
        scope: Scope,
        method: &str,
        params: &Value,
        file: Option<&OutgoingFile>,
    ) -> Result<T, Failure> {
        let outcome = match file {
            Some(file) => self.api.upload(method, params, file).await,
            None => self.api.call(method, params).await,
        };
        if let Err(Failure::Refused { retry_after: Some(wait), .. }) = outcome {
            self.holds.hold(scope, wait);
        }
        outcome
    }
}

/// Telegram refuses to do what is already so.
fn done_if(outcome: Result<IgnoredAny, Failure>, phrase: &str) -> Result<(), SendError> {
    match outcome {
        Err(failure) if !failure.says(&[phrase]) => Err(failure.into()),
        _ => Ok(()),
    }
}

/// Sets the parameters that hold the text and its formatting.
fn set_text(params: &mut Value, part: &Part) {
    let text = if part.file.is_some() { "caption" } else { "text" };
    let entities = if part.file.is_some() { "caption_entities" } else { "entities" };
    params[text] = part.text.as_str().into();
    if !part.styles.is_empty() {
        params[entities] = part.styles.iter().map(entity).collect();
    } else if let Some(params) = params.as_object_mut() {
        params.remove(entities);
    }
}

fn content(at: Address, part: &Part) -> Value {
    let mut params = json!({ "chat_id": at.chat.id });
    set_text(&mut params, part);
    if part.file.is_none() {
        // A preview would fetch a model's URL, and whatever the model put into it.
        params["link_preview_options"] = json!({ "is_disabled": true });
    } else {
        // Or Telegram turns some files into animations and stickers.
        params["disable_content_type_detection"] = true.into();
    }
    if !part.buttons.is_empty() {
        let row = part.buttons.iter().map(button);
        params["reply_markup"] = json!({ "inline_keyboard": [row.collect::<Value>()] });
    }
    params
}

fn button(button: &Button) -> Value {
    let mut key = json!({ "text": button.label, "callback_data": button.data });
    match button.colour {
        Some(Colour::Green) => key["style"] = "success".into(),
        Some(Colour::Red) => key["style"] = "danger".into(),
        None => {}
    }
    key
}

fn entity(style: &Style) -> Value {
    let mut entity = match &style.kind {
        StyleKind::Bold => json!({ "type": "bold" }),
        StyleKind::Italic => json!({ "type": "italic" }),
        StyleKind::Strike => json!({ "type": "strikethrough" }),
        StyleKind::Code => json!({ "type": "code" }),
        StyleKind::Block { language: None } => json!({ "type": "pre" }),
        StyleKind::Block { language } => json!({ "type": "pre", "language": language }),
        StyleKind::Quote => json!({ "type": "blockquote" }),
        StyleKind::Link(url) => json!({ "type": "text_link", "url": url }),
        StyleKind::Time(time) => {
            json!({ "type": "date_time", "unix_time": time.as_second(), "date_time_format": "dt" })
        }
    };
    entity["offset"] = style.offset.into();
    entity["length"] = style.length.into();
    entity
}
