//! The fields beside an answer that its server wants back, put together from their pieces.

use serde_json::{Map, Value};

use crate::backend::http::{Failure, ResponseLimits};

/// OpenRouter's list of blocks. Any other field is a text, or one value.
pub const DETAILS: &str = "reasoning_details";

/// Adds one streamed `piece` of `field` to what is `kept`.
pub fn keep(
    kept: &mut Map<String, Value>,
    limits: &mut ResponseLimits,
    field: &str,
    piece: Value,
) -> Result<(), Failure> {
    match (kept.entry(field).or_insert(Value::Null), piece) {
        (Value::String(text), Value::String(more)) => limits.append(text, &more),
        (slot, Value::Array(pieces)) if field == DETAILS => {
            let mut blocks = slot.as_array_mut().map(std::mem::take).unwrap_or_default();
            pieces.into_iter().try_for_each(|piece| add_detail(&mut blocks, limits, piece))?;
            *slot = blocks.into();
            Ok(())
        }
        (slot, value) => limits.admit(&value).map(|()| *slot = value),
    }
}

/// A signature covers a whole block, and `index` is often 0 throughout. So a block ends with its
/// signature, or where the type changes.
fn add_detail(
    blocks: &mut Vec<Value>,
    limits: &mut ResponseLimits,
    piece: Value,
) -> Result<(), Failure> {
    let grows = match piece["type"].as_str() {
        Some("reasoning.text") => Some("text"),
        Some("reasoning.summary") => Some("summary"),
        _ => None,
    };
    let open = blocks.last_mut().and_then(Value::as_object_mut).filter(|last| {
        let signature = last.get("signature").and_then(Value::as_str);
        signature.is_none_or(str::is_empty)
            && ["type", "index"].iter().all(|&key| last.get(key) == piece.get(key))
    });
    let (Some(grows), Some(block), Some(fields)) = (grows, open, piece.as_object()) else {
        return limits.admit(&piece).map(|()| blocks.push(piece));
    };
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        match (block.get_mut(key), value) {
            (Some(Value::String(text)), Value::String(more)) if key == grows => {
                limits.append(text, more)?;
            }
            (Some(same), _) if same == value => {}
            _ => {
                limits.admit(&piece)?;
                block.insert(key.clone(), value.clone());
            }
        }
    }
    Ok(())
}
