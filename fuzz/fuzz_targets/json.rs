//! The core's scanner accepts exactly what serde_json's grammar does, and its escaper loses nothing.
#![no_main]

use std::time::Duration;

use serde_json::Value;
use wu_mcp_core::{ErrorKind, Relay, ToolResult};
use wu_mcp_fuzz::{is_json, trim};
use wu_mcp_simulation::config;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut relay = Relay::new(config().build().unwrap(), [0; 32]);
    // A long text takes the vector instructions. The padding moves it across their blocks.
    let padding = "x".repeat(256 + text.len() * 7 % 64);
    let long = format!(r#"{{"a":["{padding}",{text}]}}"#);
    for params in [text, &format!(r#"{{"a":[{text}]}}"#), &long] {
        let error = relay.call(Duration::ZERO, "status", params).unwrap_err();
        let is_object = is_json(params) && trim(params).starts_with('{');
        assert_eq!(error.kind() != ErrorKind::InvalidParams, is_object);

        let mut result = ToolResult::new("status", &Err(error));
        result.text = params.into();
        let written: Value = serde_json::from_str(&result.to_json()).unwrap();
        assert_eq!(written["content"][0]["text"], params);
    }
});
