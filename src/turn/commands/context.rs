//! `/context`: the sizes of what the model is sent here, and none of its text.

use super::Invocation;
use crate::chat::{Answer, Body, Phrase};
use crate::store::Result;

pub(super) async fn outline(invocation: &Invocation<'_>) -> Result<Answer> {
    let (setup, store) = (invocation.setup, &invocation.gateway.store);
    let Some(transcript) = store.read(|db| db.current_transcript(invocation.session()))? else {
        return Ok(Answer::Private(invocation.text(Phrase::NoContext)));
    };
    let model = setup.model_for(invocation.session());
    let layers = setup.layers(store, transcript).await?;
    let [tools, system, session, messages] = layers.sizes().map(|tokens| tokens.to_string());
    let values = [
        &layers.tools.len().to_string(),
        &tools,
        &system,
        &session,
        &layers.transcript.len().to_string(),
        &messages,
        &model.context_tokens().to_string(),
        &layers.prefix_hash(),
    ];
    let outline =
        invocation.config.language.fill(Phrase::ContextOutline, &values.map(String::as_str));
    Ok(Answer::Private(Body::text(outline)))
}
