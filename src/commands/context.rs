//! `/context`: the sizes of what the model is sent here, and none of its text.

use super::Invocation;
use crate::chat::{Answer, Body};
use crate::domain::Capacity;
use crate::i18n::Phrase;
use crate::store::Result;

/// Shows the size of each layer of this session's prompt.
pub(super) async fn outline(invocation: &Invocation<'_>) -> Result<Answer> {
    let services = invocation.services;
    let store = &invocation.commands.store;
    let Some(transcript) = store.read(|db| db.transcripts().current(invocation.session()))? else {
        return Ok(Answer::Private(invocation.text(Phrase::NoContext)));
    };
    let model = services.model_for(invocation.session());
    let layers = invocation.commands.prompts.layers(services, transcript, &Capacity::Chat).await?;
    let [tools, system, session, transcript] = layers.sizes().map(|tokens| tokens.to_string());
    let outline = invocation.settings.language.say(Phrase::ContextOutline {
        tool_count: &layers.tools.len().to_string(),
        tools: &tools,
        system: &system,
        session: &session,
        message_count: &layers.transcript.len().to_string(),
        transcript: &transcript,
        window: &model.context_tokens().to_string(),
        hash: &layers.prefix_hash(),
    });
    Ok(Answer::Private(Body::text(outline)))
}
