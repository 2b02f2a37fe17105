//! The settings, on their way in and out.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use wu_mcp_core::{Config, ConfigError};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Given {
    variables: BTreeMap<String, String>,
    /// The text of the file that `WU_MCP_TOKEN_FILE` names, or why it cannot be read.
    token_file: Result<String, String>,
}

pub fn read(given: Given) -> Result<Config, ConfigError> {
    // Node has put U+FFFD in place of bytes that are not UTF-8.
    let bytes_of = |value: &String| match value.contains(char::REPLACEMENT_CHARACTER) {
        true => vec![0xff],
        false => value.clone().into_bytes(),
    };
    Config::from_vars(
        |name| given.variables.get(name).map(bytes_of),
        |_| given.token_file,
    )
}

pub fn describe(config: &Config) -> Value {
    json!({
        "host": config.host(),
        "listenHost": config.listen_address().0,
        "port": config.port(),
        "timeout": config.timeout().as_millis(),
        "authTimeout": config.auth_timeout().as_millis(),
        "maxPayload": config.max_payload(),
        "origins": config.origins(),
    })
}
