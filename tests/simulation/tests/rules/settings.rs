//! The variables, and what follows from them.

use std::time::Duration;

use wu_mcp_core::{Config, ConfigError, LogLevel, Profile};
use wu_mcp_simulation::{Scene, TOKEN, config};

/// The token is set unless `variables` say otherwise. A token's file holds its own name.
fn read(variables: &[(&str, &str)]) -> Result<Config, ConfigError> {
    let all = || variables.iter().chain(&[("WU_MCP_TOKEN", TOKEN)]);
    let lookup = |name: &str| all().find(|(key, _)| *key == name).map(|(_, value)| *value);
    Config::from_vars(lookup, |path| match path {
        "gone" => Err("no such file"),
        _ => Ok(format!("\u{feff} {path}\r\n")),
    })
}

#[test]
fn each_variable_is_read_as_people_type_it() {
    let config = read(&[
        ("WU_MCP_TOKEN", " "),
        ("WU_MCP_TOKEN_FILE", "sixteen-bytes-ok"),
        ("WU_MCP_HOST", " LocalHost "),
        ("WU_MCP_PORT", "65535"),
        (
            "WU_MCP_ORIGINS",
            "HTTPS://A.example:443/, http://[::1]:80,tauri://b:1,",
        ),
        ("WU_MCP_ALLOW_HOSTS", "Shop.localhost, https://b.test:8/"),
        ("WU_MCP_TIMEOUT", "50"),
        ("WU_MCP_AUTH_TIMEOUT", "60000"),
        ("WU_MCP_RELOAD_GRACE", "0"),
        ("WU_MCP_MAX_PAYLOAD", "16777216"),
        ("WU_MCP_RESULT_BUDGET", "100"),
        ("WU_MCP_PROFILE", "Agent"),
        ("WU_MCP_LOG", "DEBUG"),
    ])
    .unwrap();
    assert!(config.requires_token());
    assert_eq!(
        (config.host(), config.listen_address()),
        ("LocalHost", ("127.0.0.1", 65535))
    );
    assert_eq!(
        config.origins().unwrap(),
        ["https://a.example", "http://[::1]", "tauri://b:1"]
    );
    assert_eq!(config.allowed_hosts(), ["shop.localhost", "b.test"]);
    let times = [
        config.timeout(),
        config.auth_timeout(),
        config.reload_grace(),
    ];
    assert_eq!(times, [50, 60_000, 0].map(Duration::from_millis));
    assert_eq!(
        (config.max_payload(), config.result_budget()),
        (16 << 20, 100)
    );
    assert_eq!(
        (config.profile(), config.log_level()),
        (Profile::Agent, LogLevel::Debug)
    );
    assert!(format!("{config:?}").contains("<hidden>"));
}

#[test]
fn a_bad_value_names_its_variable_and_what_is_valid() {
    for (name, value, words) in [
        ("WU_MCP_PORT", "0", "from 1 to 65535"),
        ("WU_MCP_TIMEOUT", "soon", "from 50 to 300000 (ms)"),
        ("WU_MCP_MAX_PAYLOAD", "16777217", "to 16777216 (bytes)"),
        ("WU_MCP_PROFILE", "expert", "one of: classic, agent"),
        ("WU_MCP_HOST", "a b", "no white space"),
        ("WU_MCP_HOST", "a/b", "no white space"),
        ("WU_MCP_HOST", "a\u{1}b", "no white space"),
        (
            "WU_MCP_ORIGINS",
            "http://a,http://*.b",
            "entry 2 is not one",
        ),
        ("WU_MCP_ORIGINS", "http://[zz]", "entry 1 is not one"),
        ("WU_MCP_ORIGINS", "ws://a", "entry 1 is not one"),
        ("WU_MCP_ORIGINS", ",", "it lists none"),
        ("WU_MCP_ALLOW_HOSTS", "*.test", "no wildcard"),
        ("WU_MCP_TOKEN", "fifteen-bytes-x", "16 to 4096 bytes"),
        ("WU_MCP_TOKEN", "", "is required: set it"),
    ] {
        let error = read(&[(name, value)]).unwrap_err();
        assert_eq!(error.setting(), name);
        assert!(error.to_string().contains(words), "{error}");
    }
    for (token, file, words) in [
        (TOKEN, "a", "both set"),
        ("", "gone", "no such file"),
        ("", "fifteen-bytes-x", "16 to 4096"),
    ] {
        let error = read(&[("WU_MCP_TOKEN", token), ("WU_MCP_TOKEN_FILE", file)]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    let too_small = config().max_line_bytes(255).build().unwrap_err();
    assert_eq!(too_small.to_string(), "max_line_bytes must be at least 256");
    assert!(
        ConfigError::cannot_listen("no")
            .to_string()
            .ends_with("listen on: no")
    );
}

#[test]
fn the_token_may_be_left_out_only_on_loopback() {
    let insecure = |host| {
        read(&[
            ("WU_MCP_TOKEN", ""),
            ("WU_MCP_INSECURE", "1"),
            ("WU_MCP_HOST", host),
        ])
    };
    assert!(!insecure("[::1]").unwrap().requires_token());
    assert!(
        insecure("0.0.0.0")
            .unwrap_err()
            .to_string()
            .contains("not loopback")
    );
}

#[test]
fn an_error_gives_the_url_that_a_page_can_dial() {
    for (host, url) in [
        ("0.0.0.0", "ws://127.0.0.1:19100."),
        ("::", "ws://[::1]:19100."),
        ("192.0.2.1", "ws://192.0.2.1:19100."),
        ("box.test", "ws://box.test:19100."),
    ] {
        let mut scene = Scene::new(config().host(host));
        scene.call(1, "wu_status", serde_json::json!({}));
        assert!(scene.answer().unwrap_err().contains(url), "{host}");
    }
    let twin = |address: &str| {
        config()
            .build()
            .unwrap()
            .twin_address(address.parse().unwrap())
    };
    assert_eq!(
        [twin("127.0.0.1:7"), twin("0.0.0.0:7")],
        ["[::1]:7".parse().ok(), None]
    );
}
