use serde_json::{Map, Value, json};

use super::*;

fn with(property: Value) -> Value {
    json!({"type": "object", "properties": {"a": property}})
}

#[track_caller]
fn check_meaning(property: Value, fits: Value, does_not: Value) {
    let validator = validator(&with(property)).unwrap();
    assert!(validator.is_valid(&fits));
    assert!(!validator.is_valid(&does_not));
}

#[test]
fn older_dialects_keep_their_meaning() {
    let a = |value: Value| json!({"a": value});
    check_meaning(json!({"minimum": 0, "exclusiveMinimum": true}), a(json!(1)), a(json!(0)));
    check_meaning(json!({"maximum": 5, "exclusiveMaximum": false}), a(json!(5)), a(json!(6)));
    check_meaning(json!({"type": "string", "required": true}), a(json!("x")), json!({}));
    check_meaning(json!({"type": "string", "nullable": true}), a(json!(null)), a(json!(1)));
    check_meaning(json!({"type": "int", "description": null}), a(json!(1)), a(json!("x")));
    let pair = json!({"items": [{"type": "string"}], "additionalItems": false});
    check_meaning(pair, a(json!(["x"])), a(json!(["x", "y"])));
    check_meaning(json!({"dependencies": {"b": ["c"]}}), a(json!({})), a(json!({"b": 1})));
}

#[test]
fn any_draft_may_be_declared() {
    for draft in
        ["http://json-schema.org/draft-04/schema#", "https://json-schema.org/draft/2020-12/schema"]
    {
        assert!(validator(&json!({"$schema": draft, "type": "object"})).is_ok(), "{draft}");
    }
}

#[test]
fn an_argument_may_be_named_like_a_keyword() {
    let properties = json!({"id": {"type": "string"}, "required": {"type": "boolean"}, "type": {"default": {"id": 1}}});
    let schema = json!({"type": "object", "properties": properties});
    assert_eq!(portable(&schema).unwrap(), schema);
}

#[test]
fn references_are_written_out_until_they_repeat() {
    let node = json!({"type": "object", "properties": {"next": {"$ref": "#/$defs/A%20node"}, "tags": {"type": "array"}, "any": true}});
    let mut schema = with(json!({"$ref": "#/$defs/A%20node", "description": "d"}));
    schema["$defs"] = json!({"A node": node});
    let properties = json!({"next": {}, "tags": {"type": "array", "items": {}}, "any": {}});
    let expected = with(json!({"type": "object", "description": "d", "properties": properties}));
    assert_eq!(portable(&schema).unwrap(), expected);
}

#[test]
fn references_that_multiply_stay_small() {
    let level = |n: u32| {
        let next = json!({"$ref": format!("#/$defs/{}", n + 1)});
        (n.to_string(), json!({"properties": {"a": next, "b": next}}))
    };
    let mut levels: Map<_, _> = (0..40).map(level).collect();
    levels.insert("40".into(), json!({}));
    let schema = json!({"$ref": "#/$defs/0", "$defs": levels});
    assert!(portable(&schema).unwrap().to_string().len() < 20_000);
}

#[test]
fn alternatives_at_the_top_leave_their_arguments() {
    let kind =
        |name: &str| json!({"properties": {"kind": {"const": name}, name: {}}, "required": [name]});
    let schema = json!({"oneOf": [kind("id"), kind("title")], "allOf": [{"required": ["kind"]}]});
    let properties =
        json!({"kind": {"anyOf": [{"const": "id"}, {"const": "title"}]}, "id": {}, "title": {}});
    let expected = json!({"type": "object", "properties": properties, "required": ["kind"]});
    assert_eq!(portable(&schema).unwrap(), expected);
}

#[test]
fn a_schema_that_cannot_check_anything_is_unusable() {
    assert!(portable(&with(json!({"type": "colour"}))).is_err());
    assert!(portable(&with(json!({"$ref": "#/nowhere"}))).is_err());
}

#[track_caller]
fn check_coerced(property: Value, written: Value, expected: Value) {
    let mut arguments = Map::from_iter([("a".to_owned(), written)]);
    coerce(&with(property), &mut arguments);
    assert_eq!(arguments["a"], expected);
}

#[test]
fn a_string_is_converted_only_where_no_string_fits() {
    let integer = json!({"type": "integer"});
    check_coerced(integer.clone(), json!("12"), json!(12));
    check_coerced(json!({"type": "boolean"}), json!("true"), json!(true));
    check_coerced(json!({"enum": [1, 2]}), json!("2"), json!(2));
    check_coerced(json!({"anyOf": [integer, {"type": "null"}]}), json!("7"), json!(7));
    check_coerced(json!({"type": "array", "items": integer}), json!("[\"1\", 2]"), json!([1, 2]));
    check_coerced(with(json!({"type": "number"})), json!({"a": "1.5"}), json!({"a": 1.5}));
    for (property, written) in [
        (json!({"type": ["integer", "string"]}), "12"),
        (json!({}), "12"),
        (integer.clone(), "1.5"),
        (integer, "twelve"),
        (json!({"type": "number"}), "123456789012345678901234567890"),
    ] {
        check_coerced(property, json!(written), json!(written));
    }
}
