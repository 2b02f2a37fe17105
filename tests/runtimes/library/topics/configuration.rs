use std::collections::HashMap;

use super::*;

fn from_vars(variables: &[(&str, &str)]) -> Result<Config, ConfigError> {
    let variables: HashMap<_, _> = variables.iter().copied().collect();
    Config::from_vars(
        |name| variables.get(name).copied(),
        |path| std::fs::read_to_string(path),
    )
}

#[test]
fn the_defaults_are_those_of_the_node_relay() {
    for config in [
        from_vars(&[("WU_MCP_TOKEN", TOKEN)]).unwrap(),
        Config::builder().token(TOKEN).build().unwrap(),
    ] {
        assert_eq!((config.host(), config.port()), ("127.0.0.1", 19100));
        assert_eq!(
            (
                config.timeout().as_millis(),
                config.auth_timeout().as_millis()
            ),
            (30_000, 5000)
        );
        assert_eq!((config.max_payload(), config.origins()), (1_048_576, None));
        assert_eq!(
            (config.profile(), config.log_level()),
            (Profile::Classic, LogLevel::Info)
        );
        assert_eq!(
            (config.reload_grace().as_millis(), config.result_budget()),
            (5000, 40_000)
        );
    }
}

#[test]
fn the_builder_refuses_what_the_variables_refuse() {
    let cases = [
        (Config::builder(), "WU_MCP_TOKEN"),
        (config().token("short"), "WU_MCP_TOKEN"),
        (
            Config::builder().insecure(true).host("0.0.0.0"),
            "WU_MCP_HOST",
        ),
        (config().host("a b"), "WU_MCP_HOST"),
        (config().timeout(Duration::MAX), "WU_MCP_TIMEOUT"),
        (config().auth_timeout(Duration::ZERO), "WU_MCP_AUTH_TIMEOUT"),
        (config().max_payload(usize::MAX), "WU_MCP_MAX_PAYLOAD"),
        (config().origins(["*"]), "WU_MCP_ORIGINS"),
    ];
    for (builder, setting) in cases {
        assert_mentions(&builder.build().unwrap_err().to_string(), &[setting]);
    }
}

#[test]
fn debug_output_holds_no_token() {
    let (server, _page) = linked(config());
    let shown = format!("{:?} {:?} {server:?}", config(), config().build());
    assert!(!shown.contains(TOKEN), "{shown}");
}

#[test]
fn the_pure_checks_need_no_server() {
    assert!(token_matches(TOKEN, TOKEN));
    for wrong in ["", OTHER_TOKEN, &TOKEN[..20], &format!("{TOKEN}\0")] {
        assert!(!token_matches(wrong, TOKEN));
    }

    assert!(
        is_origin_allowed("https://[::1]:3000", None)
            && !is_origin_allowed("https://example.com", None)
    );
    let config = config()
        .origins(["HTTPS://Example.com:443/"])
        .build()
        .unwrap();
    assert!(
        is_origin_allowed("https://example.com", config.origins())
            && !is_origin_allowed(ORIGIN, config.origins())
    );

    assert!(
        ["wu:x", "system:", "app:mounted"]
            .into_iter()
            .all(is_reserved_event)
    );
    assert!(
        !["wu", "apple:x", "my:app:x", ""]
            .into_iter()
            .any(is_reserved_event)
    );
}
