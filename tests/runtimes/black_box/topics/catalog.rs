use super::*;

/// Each tool with its arguments. A star marks those that are required.
const CLASSIC: [(&str, &[&str]); 18] = [
    ("wu_click", &["selector", "text"]),
    ("wu_conexion", &[]),
    ("wu_console", &["level", "limit"]),
    ("wu_emit_event", &["data", "event*"]),
    ("wu_execute_action", &["action*", "params"]),
    ("wu_get_state", &["path"]),
    ("wu_list_actions", &[]),
    ("wu_list_apps", &[]),
    ("wu_list_events", &["limit"]),
    ("wu_mount_app", &["appName*", "container"]),
    ("wu_navigate", &["route*"]),
    ("wu_network", &["limit", "method", "status"]),
    ("wu_screenshot", &["quality", "selector"]),
    ("wu_set_state", &["path*", "value*"]),
    ("wu_snapshot", &["appName"]),
    ("wu_status", &[]),
    ("wu_type", &["clear", "selector*", "submit", "text*"]),
    ("wu_unmount_app", &["appName*"]),
];

/// Those that the agent profile adds, or gives more arguments, besides the arguments of every act and `page`.
const AGENT: &[(&str, &[&str])] = &[
    (
        "wu_click",
        &[
            "button",
            "count",
            "hold",
            "modifiers",
            "selector",
            "text",
            "x",
            "y",
        ],
    ),
    (
        "wu_drag",
        &["dx", "dy", "modifiers", "selector*", "to", "x", "y"],
    ),
    (
        "wu_open",
        &[
            "url",
            "width",
            "height",
            "device",
            "colorScheme",
            "reducedMotion",
            "login",
            "visible",
            "close",
        ],
    ),
    ("wu_console", &["level", "limit", "source"]),
    ("wu_history", &["format", "limit"]),
    ("wu_run", &["profile", "steps*"]),
    (
        "wu_mock",
        &[
            "url",
            "method",
            "operation",
            "status",
            "body",
            "headers",
            "delay",
            "fail",
            "times",
            "clear",
        ],
    ),
    ("wu_storage", &["area", "clear", "set"]),
    ("wu_check", &["only", "selector"]),
    ("wu_evaluate", &["script*", "selector"]),
    ("wu_inspect", &["selector", "styles"]),
    ("wu_network", &["id", "limit", "method", "status", "url"]),
    ("wu_fill", &["fields*", "submit"]),
    ("wu_goto", &["history", "url"]),
    ("wu_hover", &["selector*", "x", "y"]),
    ("wu_scroll", &["selector", "x", "y"]),
    ("wu_upload", &["files*", "selector*"]),
    ("wu_more", &["cursor*"]),
    ("wu_pages", &["select"]),
    ("wu_press_key", &["key*", "selector"]),
    ("wu_select_option", &["selector*", "values*"]),
    ("wu_snapshot", &["appName", "interactive", "selector"]),
    (
        "wu_wait_for",
        &[
            "edit", "equals", "gone", "path", "selector", "text", "timeout",
        ],
    ),
];

const ACTS: &[&str] = &[
    "wu_drag",
    "wu_fill",
    "wu_goto",
    "wu_scroll",
    "wu_upload",
    "wu_click",
    "wu_hover",
    "wu_press_key",
    "wu_select_option",
    "wu_type",
];
const THE_RELAYS_OWN: &[&str] = &["wu_conexion", "wu_more", "wu_pages"];

/// The tools of the agent profile, with their own arguments.
pub(super) fn agent_tools() -> std::collections::BTreeMap<&'static str, &'static [&'static str]> {
    CLASSIC.iter().chain(AGENT).copied().collect()
}

fn tool<'a>(tools: &'a [Value], name: &str) -> &'a Value {
    tools
        .iter()
        .find(|tool| tool["name"] == name)
        .unwrap_or_else(|| panic!("{name} is not listed"))
}

fn arguments(tool: &Value) -> Vec<String> {
    let schema = &tool["inputSchema"];
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.contains(&json!(name)))
    };
    let names = schema["properties"].as_object().unwrap().keys();
    let mut names: Vec<_> = names
        .map(|name| format!("{name}{}", if is_required(name) { "*" } else { "" }))
        .collect();
    names.sort();
    names
}

/// The rules that hosts hold a tool to, on pain of hiding all the others.
#[track_caller]
pub fn assert_hosts_accept(tool: &Value) {
    let name = tool["name"].as_str().unwrap();
    assert!((1..=40).contains(&name.len()), "{name}");
    assert!(
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)),
        "{name}"
    );
    assert!(
        tool["description"].is_string() && tool["annotations"].is_object(),
        "{tool}"
    );
    for (hint, value) in tool["annotations"].as_object().unwrap() {
        assert!(
            if hint == "title" {
                value.is_string()
            } else {
                value.is_boolean()
            },
            "{tool}"
        );
    }
    let schema = &tool["inputSchema"];
    assert!(
        schema["type"] == "object" && schema["properties"].is_object(),
        "{tool}"
    );
    for keyword in ["$schema", "anyOf", "oneOf", "allOf"] {
        assert!(schema.get(keyword).is_none(), "{tool}");
    }
    assert!(
        schema.get("required").is_none_or(|names| names
            .as_array()
            .is_some_and(|names| names.iter().all(Value::is_string))),
        "{tool}"
    );
    assert!(
        schema["properties"]
            .as_object()
            .unwrap()
            .values()
            .all(Value::is_object),
        "{tool}"
    );
    assert_subschemas(schema, name);
}

#[track_caller]
fn assert_subschemas(schema: &Value, tool: &str) {
    assert!(schema.get("$ref").is_none(), "{tool} has a $ref");
    assert!(
        schema["type"] != "array" || schema.get("items").is_some(),
        "{tool} has an array without items"
    );
    let properties = schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|properties| properties.values());
    for inner in properties
        .chain(schema["anyOf"].as_array().into_iter().flatten())
        .chain(schema.get("items"))
    {
        assert_subschemas(inner, tool);
    }
}

#[test]
fn classic_lists_exactly_the_18_tools_whatever_the_page_offers() {
    let (mut relay, page) = linked_v2(launch());
    page.announce(
        json!([{"name": "sum", "description": "Adds", "parameters": {"type": "object"}}]),
    );
    relay.assert_in_step(&page);
    let tools = relay.tools();
    assert_eq!(tools.len(), 18);
    for (name, expected) in CLASSIC {
        assert_eq!(arguments(tool(&tools, name)), expected, "{name}");
    }
    for name in ["app_sum", "wu_pages", "wu_more", "wu_wait_for", "wu_hover"] {
        assert_eq!(
            relay.request("tools/call", json!({"name": name}))["error"]["code"],
            -32602
        );
    }
}

#[test]
fn the_agent_profile_adds_its_tools_and_instructions() {
    let mut relay = launch().agent().spawn();
    let discovered = relay.request("server/discover", stateless(json!({})))["result"].take();
    for result in [discovered, relay.initialize("2025-11-25")] {
        assert_eq!(result["capabilities"]["tools"]["listChanged"], true);
        assert_mentions(
            result["instructions"].as_str().unwrap(),
            &["wu_snapshot", "app_"],
        );
    }
    let tools = relay.tools();
    assert_eq!(tools.len(), agent_tools().len());
    for (name, own) in agent_tools() {
        let mut expected = own.to_vec();
        if ACTS.contains(&name) {
            expected.extend(["settle", "dialog", "promptText"]);
        }
        if !THE_RELAYS_OWN.contains(&name) && name != "wu_open" {
            expected.push("page");
        }
        expected.sort_unstable();
        assert_eq!(arguments(tool(&tools, name)), expected, "{name}");
    }
}

#[test]
fn the_agent_profile_is_short_and_says_its_loop_first() {
    let mut relay = launch().agent().spawn();
    let instructions = relay.initialize("2025-11-25")["instructions"].take();
    assert_mentions(
        &instructions.as_str().unwrap()[..250],
        &["wu_snapshot", "wu_click", "`changes`"],
    );
    let size = json!({"tools": relay.tools()}).to_string().len();
    // The list that `init` gives is shorter, and has a test of its own.
    assert!(size < 22_500, "{size}");
}

#[test]
fn every_tool_is_described_in_a_form_that_hosts_accept() {
    for tool in [launch(), launch().agent()]
        .into_iter()
        .flat_map(|launch| launch.start().tools())
    {
        assert_hosts_accept(&tool);
        assert!(
            tool["title"].is_string() && tool["description"].as_str().unwrap().len() > 20,
            "{tool}"
        );
        for (name, property) in tool["inputSchema"]["properties"].as_object().unwrap() {
            assert!(
                property["description"].is_string(),
                "{} {name}",
                tool["name"]
            );
            // With neither, a host turns every value into a string.
            assert!(
                property.get("type").is_some() || property.get("anyOf").is_some(),
                "{} {name}",
                tool["name"]
            );
        }
    }
}

#[test]
fn only_tools_that_change_nothing_are_marked_read_only() {
    let tools = launch().start().tools();
    let readers = [
        "conexion",
        "console",
        "get_state",
        "list_actions",
        "list_apps",
        "list_events",
        "network",
        "screenshot",
        "snapshot",
        "status",
    ];
    for (name, _) in CLASSIC {
        assert_eq!(
            tool(&tools, name)["annotations"]["readOnlyHint"] == true,
            readers.contains(&&name[3..]),
            "{name}"
        );
    }
}
