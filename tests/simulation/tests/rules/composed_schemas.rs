//! Actions whose parameters are not all in their schema's own `properties`.

use serde_json::{Value, json};
use wu_mcp_core::Profile;
use wu_mcp_simulation::{Scene, Wire, config};

const MORE_RULES: &str = " Its parameters have more rules: see wu_list_actions.";

fn offering(parameters: Value) -> (Scene, Wire) {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    let page = scene.agent_page("a");
    let action = json!({"name": "act", "description": "Acts.", "parameters": parameters});
    scene.say(page, json!({"type": "actions", "actions": [action]}));
    (scene, page)
}

/// The listed schema, and what was added to the description.
fn listed(parameters: Value) -> (Value, String) {
    let (mut scene, _) = offering(parameters);
    scene.write(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    let mut tools = scene.lines()[0]["result"]["tools"].take();
    let mut tool = tools.as_array_mut().unwrap().pop().unwrap();
    let remark = tool["description"].as_str().unwrap()["Acts.".len()..].into();
    (tool["inputSchema"].take(), remark)
}

fn object(properties: Value, required: &[&str]) -> Value {
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

fn number() -> Value {
    json!({"type": "number"})
}

fn shapes() -> Value {
    json!([
        object(
            json!({"kind": {"const": "circle"}, "size": number()}),
            &["kind", "size"]
        ),
        object(
            json!({"kind": {"const": "box"}, "size": number(), "tall": number()}),
            &["kind"]
        ),
    ])
}

#[test]
fn alternatives_are_listed_together_and_the_description_tells_them_apart() {
    for (keyword, count) in [("oneOf", "one"), ("anyOf", "at least one")] {
        let (schema, remark) = listed(json!({"type": "object", keyword: shapes()}));
        let kind = json!({"anyOf": [{"const": "circle"}, {"const": "box"}]});
        let properties = json!({"kind": kind, "size": number(), "tall": number()});
        assert_eq!(schema, object(properties, &["kind"]));
        let forms = r#"(kind="circle", size), (kind="box", size?, tall?)"#;
        assert_eq!(
            remark,
            format!(
                " Give {count} of these sets of parameters, where ? marks an optional one: {forms}."
            )
        );
    }
}

#[test]
fn the_parts_of_an_all_of_are_listed_as_one_schema() {
    let (schema, remark) = listed(json!({
        "type": "object",
        "properties": {"a": number()},
        "allOf": [
            {"$ref": "#/$defs/base"},
            {"allOf": [{"properties": {"a": {"type": "integer"}}, "required": ["a"]}]},
        ],
        "$defs": {"base": {"properties": {"b": number()}, "required": ["b"], "additionalProperties": false}},
    }));
    let a = json!({"allOf": [number(), {"type": "integer"}]});
    assert_eq!(schema, object(json!({"a": a, "b": number()}), &["b", "a"]));
    assert_eq!(remark, "");
}

#[test]
fn what_one_alternative_says_of_a_common_parameter_does_not_bind_the_others() {
    let common = json!({"id": number(), "name": {"type": "string"}});
    let by_id = json!({"properties": {"id": {"const": 1}}, "required": ["id"]});
    let (schema, remark) =
        listed(json!({"properties": common, "oneOf": [by_id, {"required": ["name"]}]}));
    assert_eq!(schema, object(common, &[]));
    assert!(remark.ends_with(": (id=1), (name)."), "{remark}");
}

#[test]
fn an_alternative_that_is_no_object_does_not_count() {
    let real = object(json!({"a": number()}), &["a"]);
    assert_eq!(
        listed(json!({"anyOf": [real, {"type": "null"}]})),
        (real, String::new())
    );
}

#[test]
fn a_parameter_with_one_possible_value_is_shown_with_it() {
    let with = |values| json!({"properties": {"a": {"enum": values}}});
    let (_, remark) = listed(json!({"oneOf": [with(json!([1])), with(json!([2, 3])), {}]}));
    assert!(remark.ends_with(": (a?=1), (a?), ()."), "{remark}");
    assert_eq!(listed(json!({"oneOf": [{}, {}]})).1, "");
}

#[test]
fn references_at_the_top_are_followed_to_their_end_and_hide_nothing_beside_them() {
    let (schema, remark) = listed(json!({
        "$ref": "#/$defs/first",
        "properties": {"a": number()},
        "$defs": {"first": {"$ref": "#/$defs/last"}, "last": {"properties": {"b": number()}, "additionalProperties": false}},
    }));
    assert_eq!(schema["properties"], json!({"a": number(), "b": number()}));
    assert_eq!(
        (&schema["additionalProperties"], &*remark),
        (&json!(false), "")
    );
}

#[test]
fn rules_that_cannot_be_listed_are_never_dropped_in_silence() {
    let with_a = json!({"properties": {"a": number()}});
    for rules in [
        json!({"if": with_a, "then": with_a}),
        json!({"patternProperties": {"^x": number()}}),
        json!({"dependentSchemas": {"a": with_a}}),
        json!({"$ref": "https://example.com/schema"}),
        json!({"allOf": [{"$ref": "#"}]}),
        json!({"oneOf": [{"anyOf": shapes()}, with_a]}),
        (0..20).fold(with_a.clone(), |inner, _| json!({"allOf": [inner]})),
    ] {
        let (_, remark) = listed(rules.clone());
        assert!(remark.ends_with(MORE_RULES), "{rules}: {remark}");
    }
}

#[test]
fn a_name_that_providers_refuse_moves_to_the_description_from_any_part() {
    let part = object(json!({"año": number()}), &["año"]);
    let (schema, remark) = listed(json!({"allOf": [part]}));
    assert_eq!(schema, object(json!({}), &[]));
    assert_eq!(
        remark,
        r#" It also requires the parameter "año": {"type":"number"}."#
    );
}

#[test]
fn a_number_sent_as_a_string_is_read_for_an_alternatives_parameter_too() {
    let (mut scene, page) = offering(json!({"oneOf": shapes()}));
    scene.call(1, "app_act", json!({"kind": "box", "tall": "2"}));
    assert_eq!(
        scene.texts(page)[0]["params"]["params"],
        json!({"kind": "box", "tall": 2})
    );
}

#[test]
fn parts_that_multiply_themselves_take_bounded_work() {
    let level =
        |n: usize| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{}", n + 1)}); 30]});
    let definitions: Value = (0..8).map(|n| (n.to_string(), level(n))).collect();
    let (_, remark) = listed(json!({"$ref": "#/$defs/0", "$defs": definitions}));
    assert!(remark.contains("too many to list"), "{remark}");
}
