//! Our entry in each client's file, and files as people save them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{BINARY, User, files_in, read, read_json, write};

const JSON_CLIENTS: [(&str, &str, &str); 3] = [
    ("claude", ".mcp.json", "mcpServers"),
    ("cursor", ".cursor/mcp.json", "mcpServers"),
    ("vscode", ".mcp.json", "mcpServers"),
];
const CODEX_FILE: &str = ".codex/config.toml";

fn expected_entry(user: &User, app: &Path) -> Value {
    json!({
        "type": "stdio",
        "command": dunce::canonicalize(BINARY).unwrap(),
        "args": [],
        "env": {
            "WU_MCP_FILES": app,
            "WU_MCP_PORT": user.port(app).to_string(),
            "WU_MCP_OMIT": "wu_list_apps,wu_mount_app,wu_unmount_app,wu_navigate,wu_emit_event,wu_list_events",
            "WU_MCP_PROFILE": "agent",
            "WU_MCP_TOKEN_FILE": user.stored(app).join("token"),
        },
    })
}

/// For an entry that was there before, or a project that uses WU.
fn entry_with_all_tools(user: &User, app: &Path) -> Value {
    let mut entry = expected_entry(user, app);
    entry["env"].as_object_mut().unwrap().remove("WU_MCP_OMIT");
    entry
}

fn assert_codex_entry(app: &Path, expected: &Value) {
    let document: toml_edit::DocumentMut = read(&app.join(CODEX_FILE)).parse().unwrap();
    let entry = &document["mcp_servers"]["wu"];
    assert_eq!(entry["command"].as_str(), expected["command"].as_str());
    for (name, value) in expected["env"].as_object().unwrap() {
        assert_eq!(entry["env"][name].as_str(), value.as_str());
    }
}

/// Runs `init` on a file, checks that it only added text and is then content, and gives the text.
fn added_to(user: &User, app: &Path, client: &str, file: &str, before: &str) -> String {
    write(&app.join(file), before);
    user.init(app, &["--client", client]);
    let after = read(&app.join(file));
    let mut rest = after.chars();
    let mut content = before.chars().filter(|c| !c.is_whitespace());
    assert!(content.all(|kept| rest.any(|c| c == kept)), "{after}");
    assert_eq!(
        after.starts_with('\u{feff}'),
        before.starts_with('\u{feff}')
    );
    let crlf = usize::from(before.contains("\r\n")) * after.matches('\n').count();
    assert_eq!(after.matches("\r\n").count(), crlf, "{after:?}");
    assert!(
        user.init(app, &["--client", client])
            .contains("(unchanged)")
    );
    after
}

#[test]
fn each_client_gets_its_own_format() {
    let user = User::new();
    let app = user.app("app");
    for (client, file, key) in JSON_CLIENTS {
        user.init(&app, &["--client", client]);
        let expected = json!({ key: { "wu": expected_entry(&user, &app) } });
        assert_eq!(read_json(&app.join(file)), expected);
    }
    let printed = user.init(&app, &["--client", "Codex"]);
    assert_codex_entry(&app, &expected_entry(&user, &app));
    assert!(printed.contains("approval_mode") && !read(&app.join(CODEX_FILE)).contains("approv"));
    assert!(!app.join(".vscode").exists());

    user.init(&app, &["--client", "gemini", "--client", "opencode"]);
    let Value::Object(usual) = expected_entry(&user, &app) else {
        unreachable!()
    };
    let gemini = json!({ "command": usual["command"], "args": [], "env": usual["env"] });
    let opencode =
        json!({ "type": "local", "command": [usual["command"]], "environment": usual["env"] });
    assert_eq!(
        read_json(&app.join(".gemini/settings.json")),
        json!({ "mcpServers": { "wu": gemini } })
    );
    assert_eq!(
        read_json(&app.join("opencode.json")),
        json!({ "mcp": { "wu": opencode } })
    );
}

#[test]
fn an_entry_in_the_older_file_of_vs_code_is_kept_up_and_none_is_added_there() {
    let user = User::new();
    let app = user.app("app");
    let older = app.join(".vscode/mcp.json");
    write(
        &older,
        r#"{"servers":{"wu":{"command":"/gone/wu-mcp-server"}}}"#,
    );
    user.init(&app, &[]);
    assert_eq!(
        read_json(&older)["servers"]["wu"],
        entry_with_all_tools(&user, &app)
    );
    assert!(!app.join(".mcp.json").exists());

    write(&older, "{}");
    user.init(&app, &[]);
    assert!(read(&older) == "{}" && app.join(".mcp.json").exists());
}

#[test]
fn a_shared_entry_holds_nothing_of_this_machine_and_stays_shared() {
    let user = User::new();
    let app = user.app("app");
    write(&app.join("opencode.jsonc"), "// ours\n{}");
    let clients = ["claude", "cursor", "codex", "gemini", "opencode"].map(|c| ["--client", c]);
    user.init(&app, clients.as_flattened());
    user.init(&app, &["--shared"]);
    let files = files_in(&app);
    assert_eq!(files.len(), 6);
    for (text, _) in files.values().filter(|(text, _)| text != "{}") {
        assert!(text.contains("\"wu-mcp-server\""), "{text}");
        let own = [user.home.to_str().unwrap(), "TOKEN", "PORT", BINARY];
        assert!(!own.iter().any(|word| text.contains(word)), "{text}");
    }
    assert_eq!(user.init(&app, &[]).matches("(unchanged)").count(), 5);
    assert_eq!(files_in(&app), files);
}

#[test]
fn a_project_that_uses_wu_keeps_its_tools_and_so_does_a_user_who_took_them_back() {
    let user = User::new();
    let [uses_wu, plain] = ["wu", "plain"].map(|name| user.app(name));
    write(&uses_wu.join("package.json"), r#"{"workspaces":["shell"]}"#);
    let manifest = r#"{"dependencies":{"wu-framework":"1"}}"#;
    write(&uses_wu.join("shell/package.json"), manifest);
    user.init(&uses_wu, &[]);
    let config = |app| json!({ "mcpServers": { "wu": entry_with_all_tools(&user, app) } });
    assert_eq!(read_json(&uses_wu.join(".mcp.json")), config(&uses_wu));

    user.init(&plain, &[]);
    write(&plain.join(".mcp.json"), config(&plain).to_string());
    assert!(user.init(&plain, &[]).contains("(unchanged)"));
}

#[test]
fn a_folder_for_uploads_that_the_user_chose_is_kept() {
    let user = User::new();
    let app = user.app("app");
    user.init(&app, &[]);
    let mut config = read_json(&app.join(".mcp.json"));
    config["mcpServers"]["wu"]["env"]["WU_MCP_FILES"] = json!(app.join("fixtures"));
    write(&app.join(".mcp.json"), config.to_string());
    assert!(user.init(&app, &[]).contains("(unchanged)"));
}

#[test]
fn a_path_that_a_client_would_expand_is_refused() {
    let user = User::new();
    for (folder, client) in [
        ("${a}", "claude"),
        ("$a", "gemini"),
        ("{env:a}", "opencode"),
    ] {
        let app = user.app(folder);
        assert!(
            user.refused(&app, &["--client", client])
                .contains("as a variable")
        );
        user.init(&app, &["--client", client, "--shared"]);
    }
}

#[test]
fn json_as_people_save_it_is_kept() {
    let user = User::new();
    let app = user.app("app");
    let commented = "// ours\n{\n\t\"inputs\": [1.50,], /* ñ */\n\t\"mcpServers\": {\n\
                     \t\t\"db\": { \"url\": \"http://localhost/a//b\" }, // last\n\t},\n}\n";
    for before in [
        "",
        " \n\n",
        "\u{feff}",
        "// nothing yet",
        "{}",
        "{ // empty\n}",
        "{\"mcpServers\":{\"db\":{\"command\":\"db\"} // no comma\n}}",
        "{\"mcpServers\": {\"old\": {}}, \"mcpServers\": {}}",
        commented,
        &format!("\u{feff}{}", commented.replace('\n', "\r\n")),
    ] {
        let after = added_to(&user, &app, "cursor", ".cursor/mcp.json", before);
        let text = after.trim_start_matches('\u{feff}');
        let config: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap();
        assert_eq!(config["mcpServers"]["wu"], expected_entry(&user, &app));
    }
}

#[test]
fn a_comment_that_claude_code_would_reject_is_kept_and_pointed_out() {
    let user = User::new();
    let app = user.app("app");
    let warning_for = |text| {
        added_to(&user, &app, "claude", ".mcp.json", text);
        String::from_utf8(user.command(&app, &[]).output().unwrap().stderr).unwrap()
    };
    assert!(warning_for("\n// ours\n{}").contains("Remove the one on line 2"));
    assert_eq!(warning_for("\u{feff}{}"), "");
}

#[test]
fn toml_as_people_save_it_is_kept() {
    let user = User::new();
    let app = user.app("app");
    let commented =
        "# ours\nmodel = 'x' # fast\n\n[mcp_servers.db]\nargs = [\n  'a',\n]\n\n[tui]\n";
    for before in [
        "",
        "\u{feff}",
        "#:schema config.json",
        "model = 'x'",
        "mcp_servers = { db = { command = 'db' } }\n",
        "mcp_servers.db.command = 'db'\nmodel = 'x'\n",
        "[mcp_servers]\ndb = { command = 'db' }\n",
        commented,
        &format!("\u{feff}{}", commented.replace('\n', "\r\n")),
    ] {
        let after = added_to(&user, &app, "codex", CODEX_FILE, before);
        assert_eq!(after.starts_with('#'), before.starts_with('#'));
        assert_codex_entry(&app, &expected_entry(&user, &app));
    }
}

#[test]
fn a_file_that_cannot_be_used_is_left_alone_and_nothing_else_is_written() {
    let cases: [(&str, &[u8], &str); 8] = [
        ("claude", b"{\n\"mcpServers\": {", "line 2"),
        ("claude", b"{\"a\": 1 \"b\": 2}", "line 1"),
        ("claude", b"[]", "JSON object"),
        ("claude", b"{\"mcpServers\": []}", "\"mcpServers\" is not"),
        ("claude", b"\xff\xfe{\0}\0", "UTF-8"),
        ("claude", br#"{"mcpServers":{"wu":{"url":"x"}}}"#, "another"),
        ("codex", b"a = 1\nkey = 'secret", "line 2"),
        ("codex", b"[[mcp_servers]]", "\"mcp_servers\" is not"),
    ];
    for (client, content, cause) in cases {
        let user = User::new();
        let app = user.app("app");
        let name = if client == "codex" {
            CODEX_FILE
        } else {
            ".mcp.json"
        };
        write(&app.join(name), content);
        let message = user.refused(&app, &["--client", "cursor", "--client", client]);
        assert!(
            message.contains(cause) && !message.contains("secret"),
            "{message}"
        );
        assert_eq!(fs::read(app.join(name)).unwrap(), content);
        assert!(!app.join(".cursor").exists() && !user.stored(&app).exists());
    }
}

#[test]
fn a_teammate_gets_their_own_paths_and_keeps_the_teams_settings() {
    let (first, second) = (User::new(), User::new());
    let (theirs, ours) = (first.app("app"), second.app("app"));
    first.init(&theirs, &["--client", "cursor", "--client", "codex"]);
    let mut config = read_json(&theirs.join(".cursor/mcp.json"));
    config["mcpServers"]["wu"]["env"]["WU_MCP_TIMEOUT"] = json!("90000");
    write(&ours.join(".cursor/mcp.json"), config.to_string());
    let codex = read(&theirs.join(CODEX_FILE)) + "WU_MCP_TIMEOUT = '90000' # slow tests\n";
    write(&ours.join(CODEX_FILE), codex);
    write(&ours.join(".mcp.json"), "{}");

    second.init(&ours, &[]);
    let mut expected = expected_entry(&second, &ours);
    expected["env"]["WU_MCP_TIMEOUT"] = json!("90000");
    let config = read_json(&ours.join(".cursor/mcp.json"));
    assert_eq!(config, json!({ "mcpServers": { "wu": expected } }));
    assert_codex_entry(&ours, &expected_entry(&second, &ours));
    assert!(read(&ours.join(CODEX_FILE)).ends_with("'90000' # slow tests\n"));
    assert_eq!(read(&ours.join(".mcp.json")), "{}");
}

#[test]
fn an_entry_of_the_node_relay_loses_its_token() {
    let user = User::new();
    let app = user.app("app");
    let env = json!({ "WU_MCP_TOKEN": "the-old-token-0123456789" });
    let old = json!({ "command": "node", "args": ["server.js"], "env": env });
    let config = json!({ "mcpServers": { "wu": old } });
    write(&app.join(".mcp.json"), config.to_string());
    let codex = "[mcp_servers.wu]\ncommand = 'node'\nargs = ['server.js']\n\
                 env = { WU_MCP_TOKEN = 'the-old-token-0123456789' }\n";
    write(&app.join(CODEX_FILE), codex);

    assert!(user.init(&app, &[]).contains("WU_MCP_TOKEN is removed"));
    let config = read_json(&app.join(".mcp.json"));
    assert_eq!(
        config["mcpServers"]["wu"],
        entry_with_all_tools(&user, &app)
    );
    assert_codex_entry(&app, &entry_with_all_tools(&user, &app));
    let codex = read(&app.join(CODEX_FILE));
    assert!(!codex.contains("old-token") && !codex.contains("server.js"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_as_they_are() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let user = User::new();
    let app = user.app("app");
    let (target, link) = (app.join(".cursor/mcp.json"), app.join(".mcp.json"));
    symlink(&target, &link).unwrap();
    assert!(user.refused(&app, &["--client", "claude"]).contains("link"));

    write(&target, "{}");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(user.refused(&app, &[]).contains("read-only"));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    user.init(&app, &[]);
    assert!(link.is_symlink());
    assert_eq!(link.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let config = read_json(&target);
    assert_eq!(config["mcpServers"]["wu"], expected_entry(&user, &app));
}
