//! A request of the agent's that the gate must decide.

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::incoming::{OptionKind, PermissionOption};
use super::mcp_messages::ToolResult;
use super::outgoing::{ContentBlock, PermissionOutcome, PermissionResult};
use super::rpc::Link;
use crate::context::ToolCall;

const STOPPED: &str = "[BLOCKED] The turn was stopped.";

/// An open request, as a tool call.
pub struct Question {
    pub call: ToolCall,
    /// Cancelled when the agent no longer waits for the answer.
    pub given_up: CancellationToken,
    reply: Reply,
}

impl Question {
    /// The question whether `tool` may run with `arguments`.
    pub fn new(tool: String, arguments: &Value, reply: Reply) -> Box<Self> {
        let id = crate::token::random(9);
        let call = ToolCall { id, name: tool, arguments: arguments.to_string() };
        Box::new(Self { call, given_up: CancellationToken::new(), reply })
    }

    /// Tells the agent what became of the call.
    pub fn answer(self, text: &str, failed: bool) {
        self.reply.send(text, failed);
    }
}

/// The response that a request is owed. Dropping it unsent says that the turn was cancelled.
pub struct Reply {
    link: Link,
    /// The request's, until it is answered.
    id: Option<Value>,
    kind: ReplyKind,
}

/// What a request asks for.
pub enum ReplyKind {
    /// One of these options.
    Permission(Vec<PermissionOption>),
    /// The result of one of our tools.
    ToolResult,
}

impl Reply {
    /// The reply to the request `id`, which came over `link`.
    pub fn new(link: Link, id: Value, kind: ReplyKind) -> Self {
        Self { link, id: Some(id), kind }
    }

    /// Sends the response. Permission is only ever given once, or refused.
    pub fn send(mut self, text: &str, failed: bool) {
        self.respond(
            text,
            failed,
            if failed {
                &[OptionKind::RejectOnce]
            } else {
                &[OptionKind::AllowOnce, OptionKind::RejectOnce]
            },
        );
    }

    /// Picks the first of `kinds` that is on offer.
    fn respond(&mut self, text: &str, failed: bool, kinds: &[OptionKind]) {
        let Some(id) = self.id.take() else { return };
        match &self.kind {
            ReplyKind::ToolResult => {
                let content = [ContentBlock::Text { text }];
                self.link.respond(&id, &ToolResult { content, is_error: failed });
            }
            ReplyKind::Permission(options) => {
                let of_kind = |kind: &OptionKind| options.iter().find(|it| it.kind == *kind);
                let outcome = match kinds.iter().find_map(of_kind) {
                    Some(option) => PermissionOutcome::Selected { option_id: &option.option_id },
                    None => PermissionOutcome::Cancelled,
                };
                self.link.respond(&id, &PermissionResult { outcome });
            }
        }
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.respond(STOPPED, true, &[]);
    }
}
