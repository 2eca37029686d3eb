//! JSON that a model or a member wrote.

use serde_json::Value;

/// Such JSON is stored within more JSON, which could not be read back if it nested too deep.
pub const MOST_DEPTH: usize = 32;

/// Writes each whole number in `value` as an integer. To JSON Schema `1.0` is one too, and a rule
/// about `1` must not miss it.
pub fn tidy_numbers(value: &mut Value) {
    /// Beyond this a float no longer stands for one integer.
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy_numbers),
        Value::Object(fields) => fields.values_mut().for_each(tidy_numbers),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < EXACT)
            {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// Whether `value` nests deeper than `MOST_DEPTH`.
pub fn is_too_deep(value: &Value) -> bool {
    nests_beyond(value, MOST_DEPTH)
}

fn nests_beyond(value: &Value, depth: usize) -> bool {
    let too_deep = |inner| depth == 0 || nests_beyond(inner, depth - 1);
    match value {
        Value::Array(items) => items.iter().any(too_deep),
        Value::Object(fields) => fields.values().any(too_deep),
        _ => false,
    }
}

/// The one object in an answer, whatever words or fences stand around it.
pub fn object_in(answer: &str) -> Option<Value> {
    serde_json::from_str(answer.get(answer.find('{')?..=answer.rfind('}')?)?).ok()
}
