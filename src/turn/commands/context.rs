//! `/context`: the sizes of what the model is sent here, and none of its text.

use super::Order;
use crate::chat::{Answer, Body, Phrase};
use crate::store::Result;

pub(super) async fn outline(order: &Order<'_>) -> Result<Answer> {
    let (setup, store) = (order.setup, &order.gateway.store);
    let Some(transcript) = store.read(|db| db.current_transcript(order.session()))? else {
        return Ok(Answer::Private(order.text(Phrase::NoContext)));
    };
    let model = setup.model_for(order.session());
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
    let outline = order.config.language.fill(Phrase::ContextOutline, &values.map(String::as_str));
    Ok(Answer::Private(Body::text(outline)))
}
