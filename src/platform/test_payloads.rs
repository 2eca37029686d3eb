//! Damaged copies of a well-formed payload, for the parsers' property tests.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Settings with which a property test tries the same cases on every run.
pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 512, rng_seed, failure_persistence: None, ..Default::default() }
}

/// `whole` with up to three of its values, at any depth, replaced by awkward ones.
pub fn damaged(whole: Value) -> impl Strategy<Value = Value> {
    let mut paths = Vec::new();
    collect_paths(&whole, "", &mut paths);
    let damage = (any::<Index>(), junk(), number(), text());
    prop::collection::vec(damage, 0..4).prop_map(move |damage| {
        let mut whole = whole.clone();
        for (index, junk, number, text) in damage {
            let Some(value) = whole.pointer_mut(index.get::<String>(&paths)) else { continue };
            // A value of the right type gets past serde, and so to the code behind it.
            *value = match (junk, &*value) {
                (Some(junk), _) => junk,
                (None, Value::Number(_)) => number.into(),
                (None, Value::String(id)) if id.parse::<i64>().is_ok() => number.to_string().into(),
                (None, Value::String(_)) => text.into(),
                (None, _) => Value::Null,
            };
        }
        whole
    })
}

fn junk() -> impl Strategy<Value = Option<Value>> {
    let values =
        vec![json!(null), json!(true), json!(1e300), json!(u64::MAX), json!([]), json!({})];
    prop::option::weighted(0.2, select(values))
}

fn number() -> impl Strategy<Value = i64> {
    prop_oneof![-2..20i64, select(vec![i64::MIN, i64::MAX]), any::<i64>()]
}

fn text() -> impl Strategy<Value = String> {
    let marks = vec!["<@", "<@1>", "&7", ">", "@our_bot", "/new", "/", "😀", "北", " ", "\n", "\0"];
    prop::collection::vec(select(marks), 0..8).prop_map(|pieces| pieces.concat())
}

fn collect_paths(value: &Value, path: &str, paths: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(n, it)| (n.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        let path = format!("{path}/{key}");
        collect_paths(child, &path, paths);
        paths.push(path);
    }
}
