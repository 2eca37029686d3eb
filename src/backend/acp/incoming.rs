//! The ACP messages that an agent sends. A `Value` here is sent back, compared or shown as it came.

// The crate agent-client-protocol-schema is not used: it turns on serde_json's `preserve_order`,
// which would change the digests that we store.

use serde::Deserialize;
use serde_json::Value;

use super::payload::{Payload, object, objects, string};

/// The result of `initialize`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialized {
    pub protocol_version: Value,
    #[serde(deserialize_with = "objects")]
    pub auth_methods: Vec<AuthMethod>,
}

/// One way in which an agent can be signed in.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AuthMethod {
    #[serde(deserialize_with = "string")]
    pub id: Option<String>,
    #[serde(deserialize_with = "string")]
    pub name: Option<String>,
    #[serde(deserialize_with = "string")]
    pub description: Option<String>,
}

/// The result of `session/new`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SessionCreated {
    pub session_id: Value,
}

/// The result of `session/prompt`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TurnEnded {
    #[serde(deserialize_with = "string")]
    pub stop_reason: StopReason,
}

/// Why an agent ended its turn. An unknown reason counts as a normal end.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    #[default]
    EndTurn,
    MaxTokens,
    MaxTurnRequests,
    Cancelled,
    Refusal,
}

/// The `error` of a response.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ResponseError {
    pub code: Value,
    #[serde(deserialize_with = "string")]
    pub message: Option<String>,
}

/// The parameters of `$/cancel_request`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CancelRequest {
    pub request_id: Value,
}

/// The parameters of `session/update`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SessionNotification {
    update: Payload,
}

impl SessionNotification {
    /// The update, read as the kind that it names.
    pub fn update(&self) -> SessionUpdate {
        match self.update.read::<UpdateTag>().session_update {
            UpdateKind::AgentMessageChunk => SessionUpdate::Message(self.update.read()),
            UpdateKind::ToolCall | UpdateKind::ToolCallUpdate => {
                SessionUpdate::Call(self.update.read())
            }
            UpdateKind::Other => SessionUpdate::Other,
        }
    }
}

/// What an agent reports during a turn.
pub enum SessionUpdate {
    Message(MessageChunk),
    Call(Box<CallUpdate>),
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UpdateTag {
    #[serde(deserialize_with = "string")]
    session_update: UpdateKind,
}

/// The kinds of update that we tell apart.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum UpdateKind {
    AgentMessageChunk,
    ToolCall,
    ToolCallUpdate,
    #[default]
    Other,
}

/// A piece of the agent's answer.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MessageChunk {
    #[serde(deserialize_with = "object")]
    pub content: ChunkContent,
    #[serde(deserialize_with = "string")]
    pub message_id: Option<String>,
}

/// What a piece of an answer holds. Only text is read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChunkContent {
    #[serde(deserialize_with = "string")]
    pub text: Option<String>,
}

/// A `tool_call`, a `tool_call_update`, or the `toolCall` of a request for permission.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CallUpdate {
    #[serde(deserialize_with = "string")]
    pub session_update: UpdateKind,
    pub tool_call_id: Value,
    #[serde(deserialize_with = "string")]
    pub status: CallStatus,
    pub kind: Value,
    pub raw_input: Value,
    pub title: Value,
    pub content: Value,
    pub locations: Value,
}

/// How far a call has come.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum CallStatus {
    Completed,
    Failed,
    #[default]
    Unfinished,
}

/// The parameters of `session/request_permission`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PermissionRequest {
    #[serde(deserialize_with = "object")]
    pub tool_call: CallUpdate,
    #[serde(deserialize_with = "objects")]
    pub options: Vec<PermissionOption>,
}

/// One answer that a request for permission offers.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PermissionOption {
    pub option_id: Value,
    #[serde(deserialize_with = "string")]
    pub kind: OptionKind,
}

/// What an option would do. A lasting one is never picked, and counts as `Other`.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum OptionKind {
    AllowOnce,
    RejectOnce,
    #[default]
    Other,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_value_costs_only_its_own_field() {
        let json = r#"{"new": 1, "toolCall": {"status": 7, "title": "Run"}, "options": [
            ["a", "allow_once"], {"kind": {"allow_once": null}}, {"kind": "allow_always"},
            {"optionId": 4, "kind": "allow_once"}]}"#;
        let request: PermissionRequest = serde_json::from_str::<Payload>(json).unwrap().read();
        assert_eq!(request.tool_call.title, "Run");
        let allowing = request.options.iter().filter(|it| it.kind == OptionKind::AllowOnce);
        assert_eq!(Vec::from_iter(allowing.map(|it| it.option_id.as_i64())), [Some(4)]);
    }
}
