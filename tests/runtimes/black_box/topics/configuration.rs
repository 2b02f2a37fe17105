use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use super::*;

#[track_caller]
fn assert_refused(launch: Launch, words: &[&str]) {
    let output = launch.output();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{words:?}: {message}");
    assert_eq!(message.lines().count(), 1, "{message}");
    assert_mentions(&message, words);
    assert!(
        !message.contains(TOKEN) && !message.contains("hunter2"),
        "{message}"
    );
    assert!(output.stdout.is_empty());
}

#[test]
fn an_invalid_value_ends_start_up_with_one_line_that_says_what_is_valid() {
    let long_token = "hunter2-".repeat(512) + "x";
    let cases: &[(&str, &[&str], &str)] = &[
        ("WU_MCP_TOKEN", &["", "hunter2-hunter2", &long_token], "16"),
        (
            "WU_MCP_HOST",
            &["local host", "localhost/path", "http://localhost", "a\nb"],
            "/",
        ),
        (
            "WU_MCP_PORT",
            &["0", "65536", "-1", "http", "80.5", "1 2", "1\n2", TOKEN],
            "65535",
        ),
        (
            "WU_MCP_TIMEOUT",
            &["49", "300001", "30s", "99999999999999999999999"],
            "300000",
        ),
        ("WU_MCP_AUTH_TIMEOUT", &["49", "60001"], "60000"),
        (
            "WU_MCP_MAX_PAYLOAD",
            &["1023", "16777217", "1MB"],
            "16777216",
        ),
        ("WU_MCP_RELOAD_GRACE", &["-1", "soon"], "0"),
        ("WU_MCP_RESULT_BUDGET", &["-1", "lots"], "characters"),
        ("WU_MCP_PROFILE", &["expert"], "classic"),
        ("WU_MCP_LOG", &["loud"], "debug"),
        (
            "WU_MCP_ORIGINS",
            &[
                "*",
                "https://*.example.com",
                "https://example.com/app",
                "example.com",
                "null",
                "wu-mcp://peer",
                "https://example.com:99999",
                "https://example.com?x",
                "http://localhost,*",
            ],
            "http",
        ),
    ];
    for (name, values, valid) in cases {
        for value in *values {
            eprintln!("{name}={value:.40}");
            assert_refused(launch().env(name, value), &[name, valid]);
        }
    }
}

#[test]
fn a_value_that_is_not_utf8_is_refused_and_not_taken_for_unset() {
    for name in ["WU_MCP_TOKEN", "WU_MCP_ORIGINS", "WU_MCP_TIMEOUT"] {
        assert_refused(
            launch()
                .env("WU_MCP_INSECURE", "1")
                .env(name, OsStr::from_bytes(b"hunter2-hunter2-\xff")),
            &[name],
        );
    }
}

#[test]
fn the_ends_of_each_range_are_valid() {
    let long_token = "t".repeat(4096);
    let cases = [
        ("WU_MCP_TOKEN", ["sixteen-bytes-xx", &long_token]),
        ("WU_MCP_TIMEOUT", ["50", "300000"]),
        ("WU_MCP_AUTH_TIMEOUT", ["50", "60000"]),
        ("WU_MCP_MAX_PAYLOAD", ["1024", "16777216"]),
    ];
    for (name, values) in cases {
        for value in values {
            assert!(
                launch().env(name, value).output().status.success(),
                "{name}={value:.40}"
            );
        }
    }
}

#[test]
fn a_token_is_measured_in_bytes() {
    let four_characters = "🔑🔑🔑🔑";
    let mut relay = launch().env("WU_MCP_TOKEN", four_characters).start();
    let page = Page::stock_on(Socket::open(relay.port.number()), four_characters);
    relay.assert_reaches(&page);
    assert_refused(
        launch().env("WU_MCP_TOKEN", "🔑".repeat(1025)),
        &["WU_MCP_TOKEN"],
    );
}

#[test]
fn the_longest_token_logs_in_even_where_json_escapes_all_of_it() {
    let token = "\"\\".repeat(2048);
    let mut relay = launch().env("WU_MCP_TOKEN", &token).start();
    let page = Page::stock_on(Socket::open(relay.port.number()), &token);
    relay.assert_reaches(&page);
}

#[test]
fn only_insecure_1_on_loopback_lets_the_token_be_left_out() {
    assert_refused(launch().unset("WU_MCP_TOKEN"), &["WU_MCP_TOKEN"]);
    for value in ["0", "true", "yes"] {
        assert_refused(
            launch().without_token().env("WU_MCP_INSECURE", value),
            &["WU_MCP_INSECURE"],
        );
    }
    assert_refused(
        launch().without_token().env("WU_MCP_HOST", "0.0.0.0"),
        &["WU_MCP_HOST", "loopback"],
    );
}

#[test]
fn values_work_as_people_type_them() {
    let port = Port::free();
    let mut launch = launch()
        .port(&port)
        .env("WU_MCP_PORT", format!(" {} ", port.number()));
    for name in [
        "HOST",
        "TIMEOUT",
        "MAX_PAYLOAD",
        "INSECURE",
        "TOKEN_FILE",
        "PROFILE",
        "LOG",
        "RELOAD_GRACE",
    ] {
        launch = launch.env(&format!("WU_MCP_{name}"), "");
    }
    let mut relay = launch
        .env(
            "WU_MCP_ORIGINS",
            " HTTPS://App.example.com:443/ , http://other.test:80,http://third.test:8080/,",
        )
        .start();
    for origin in [
        "https://app.example.com",
        "http://other.test",
        "http://third.test:8080",
    ] {
        assert!(Socket::open_from(port.number(), origin).is_ok(), "{origin}");
    }
    assert_eq!(relay.tools().len(), 18);
    assert_eq!(relay.call("wu_conexion", "{}").json()["host"], "127.0.0.1");
}

#[test]
fn a_token_file_works_as_editors_save_it() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("the token");
    for (before, after) in [
        ("", ""),
        ("", "\n"),
        ("  ", "\r\n\r\n"),
        ("\u{feff}", "\r\n"),
    ] {
        fs::write(&file, format!("{before}{TOKEN}{after}")).unwrap();
        let (mut relay, page) = linked(
            launch()
                .unset("WU_MCP_TOKEN")
                .env("WU_MCP_TOKEN_FILE", &file),
        );
        relay.assert_reaches(&page);
    }
}

#[test]
fn a_token_file_that_cannot_be_used_is_named() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("token");
    let from_file = || launch().without_token().env("WU_MCP_TOKEN_FILE", &file);
    assert_refused(from_file(), &["WU_MCP_TOKEN_FILE"]);
    for content in [
        &b""[..],
        b"hunter2\n",
        b"\xff\xfeh\0u\0n\0t\0e\0r\0h\0u\0n\0t\0",
    ] {
        fs::write(&file, content).unwrap();
        assert_refused(from_file(), &["WU_MCP_TOKEN_FILE"]);
    }
    fs::write(&file, TOKEN).unwrap();
    assert_refused(
        launch().env("WU_MCP_TOKEN_FILE", &file),
        &["WU_MCP_TOKEN_FILE", "both"],
    );
    // The token itself, put in the wrong variable, must not be echoed as a path.
    assert_refused(
        from_file().env("WU_MCP_TOKEN_FILE", TOKEN),
        &["WU_MCP_TOKEN_FILE"],
    );
}

#[test]
fn help_lists_the_variables_and_needs_no_token() {
    let print = |flag| {
        let output = launch().unset("WU_MCP_TOKEN").args(&[flag]).output();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    let help = print("--help");
    for name in [
        "TOKEN",
        "HOST",
        "PORT",
        "TIMEOUT",
        "AUTH_TIMEOUT",
        "MAX_PAYLOAD",
        "ORIGINS",
        "INSECURE",
        "TOKEN_FILE",
        "PROFILE",
        "LOG",
        "RELOAD_GRACE",
        "RESULT_BUDGET",
    ] {
        assert_mentions(&help, &[&format!("WU_MCP_{name}")]);
    }
    assert_mentions(&print("--version"), &[env!("CARGO_PKG_VERSION")]);
    assert_eq!(
        launch().args(&["--no-such-flag"]).output().status.code(),
        Some(2)
    );
}

#[test]
fn the_log_level_decides_what_reaches_stderr() {
    let log_at = |level| {
        let (mut relay, page) = linked(launch().env("WU_MCP_LOG", level));
        relay.assert_reaches(&page);
        relay.end_input();
        relay.exit_status();
        (relay.finish_log(), relay.port.number())
    };
    assert_eq!(log_at("off").0, "");
    assert_eq!(log_at("error").0, "");
    let (log, port) = log_at("");
    assert_mentions(&log, &[&port.to_string(), ORIGIN]);
}

#[test]
fn a_full_stderr_pipe_does_not_stop_the_relay() {
    let (mut relay, page) = linked(launch());
    relay.stop_reading_log();
    // Each refusal is logged, and together they are more than a pipe holds.
    for attempt in 0..1200 {
        let origin = format!("https://{attempt}.{}.example.com", "a".repeat(50));
        assert_eq!(
            Socket::open_from(relay.port.number(), &origin).err(),
            Some(403)
        );
    }
    relay.assert_in_step(&page);
    relay.end_input();
    assert!(relay.exit_status().success());
}

#[test]
fn relays_that_name_the_loopback_host_differently_still_meet() {
    let (holder, page) = linked(launch().env("WU_MCP_HOST", "localhost"));
    for host in ["127.0.0.1", "LOCALHOST"] {
        join(&holder, launch().env("WU_MCP_HOST", host)).assert_reaches(&page);
    }
}
