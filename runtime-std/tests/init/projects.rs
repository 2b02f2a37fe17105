//! What is stored, and which folder counts as the project.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use crate::{User, files_in, read_json, write};

#[test]
fn the_stored_format_is_as_documented() {
    let user = User::new();
    let app = user.app("tienda ñ \u{1f6d2}");
    let printed = user.init(&app, &[]);

    let stored = user.stored(&app);
    let (port, token) = (user.port(&app), user.token(&app));
    let names: Vec<_> = files_in(&stored).into_keys().collect();
    assert_eq!(names, [stored.join("project.json"), stored.join("token")]);
    assert_eq!(read_json(&names[0]), json!({ "path": app, "port": port }));
    assert!((20000..24000).contains(&port));
    assert!(token.len() == 64 && token.bytes().all(|digit| digit.is_ascii_hexdigit()));

    assert!(printed.contains("wu-mcp-server script") && !printed.contains(&token));
    let in_project = files_in(&app);
    assert!(in_project.values().all(|(text, _)| !text.contains(&token)));
}

#[test]
fn a_record_written_by_hand_or_by_a_later_release_is_kept() {
    let user = User::new();
    let app = user.app("app");
    let stored = user.stored(&app);
    let record = json!({ "path": app, "port": 4321, "later": true });
    write(
        &stored.join("project.json"),
        format!("\u{feff}{record}\r\n"),
    );
    write(&stored.join("token"), "a-token-of-my-own-choice\r\n");
    user.init(&app, &[]);

    let config = read_json(&app.join(".mcp.json"));
    assert_eq!(config["mcpServers"]["wu"]["env"]["WU_MCP_PORT"], "4321");
    assert_eq!(user.token(&app), "a-token-of-my-own-choice");
    assert!(crate::read(&stored.join("project.json")).contains("later"));
}

#[test]
fn a_second_run_changes_nothing() {
    let user = User::new();
    let app = user.app("app");
    for client in ["claude", "cursor", "vscode", "codex", "gemini", "opencode"] {
        user.init(&app, &["--client", client]);
    }
    let everything = || (files_in(&app), files_in(&user.stored(&app)));
    let before = everything();
    // The port is in use whenever the editor is open.
    let _relay = TcpListener::bind(("127.0.0.1", user.port(&app)));
    assert_eq!(user.init(&app, &[]).matches("(unchanged)").count(), 5);
    assert_eq!(everything(), before);
}

#[test]
fn a_port_is_passed_over_when_a_stopped_project_has_it_or_a_program_uses_it() {
    let user = User::new();
    let app = user.app("app");
    let afresh = || {
        let _ = fs::remove_dir_all(user.stored(&app));
        user.init(&app, &[]);
        user.port(&app)
    };
    let first = afresh();
    let other = user.app("other");
    let record = json!({ "path": other, "port": first }).to_string();
    write(&user.stored(&other).join("project.json"), record);
    let second = afresh();
    assert_ne!(second, first);

    let _program = TcpListener::bind(("127.0.0.1", second));
    assert!(![first, second].contains(&afresh()));
}

#[test]
fn runs_at_the_same_instant_share_no_port_and_no_token() {
    let user = User::new();
    let apps = ["a", "b", "c", "d"].map(|name| user.app(name));
    let runs: Vec<_> = (apps.iter().chain(&apps))
        .map(|app| user.command(app, &[]).stdout(Stdio::null()).spawn())
        .collect();
    for run in runs {
        assert!(run.unwrap().wait().unwrap().success());
    }
    assert_eq!(
        BTreeSet::from_iter(apps.iter().map(|a| user.port(a))).len(),
        4
    );
    assert_eq!(
        BTreeSet::from_iter(apps.iter().map(|a| user.token(a))).len(),
        4
    );
    for app in &apps {
        assert!(user.init(app, &[]).contains("(unchanged)"));
    }
}

#[test]
fn a_lost_token_is_made_again_on_the_same_port() {
    let user = User::new();
    let app = user.app("app");
    user.init(&app, &[]);
    let (port, token) = (user.port(&app), user.token(&app));
    fs::remove_file(user.stored(&app).join("token")).unwrap();
    user.init(&app, &[]);
    assert_eq!(user.port(&app), port);
    assert_ne!(user.token(&app), token);
}

#[test]
fn a_token_that_no_relay_would_take_is_replaced() {
    let user = User::new();
    let app = user.app("app");
    for token in [b"short\n".to_vec(), vec![b'a'; 4097], vec![0xff; 32]] {
        write(&user.stored(&app).join("token"), token);
        assert!(
            user.init(&app, &[])
                .contains("new, since the old one is not")
        );
        assert_eq!(user.token(&app).len(), 64);
    }
}

#[test]
fn a_damaged_record_stops_only_its_own_project() {
    let user = User::new();
    let app = user.app("app");
    write(&user.stored(&app).join("project.json"), "{\"port\":");
    assert!(user.refused(&app, &[]).contains("project.json is not JSON"));
    user.init(&user.app("other"), &[]);
}

#[test]
fn a_subfolder_means_the_project_above_it_unless_it_is_one_itself() {
    let user = User::new();
    let app = user.app("app");
    write(&app.join("src/parts/button.js"), "");
    user.init(&app.join("src/parts"), &[]);
    assert!(app.join(".mcp.json").exists());
    assert_eq!(files_in(&app.join("src")).len(), 1);

    let example = user.app("app").join("example");
    write(&example.join("package.json"), "{}");
    assert!(user.init(&example, &[]).contains("was part of the project"));
    assert_ne!(user.port(&example), user.port(&app));
    assert!(!user.init(&example, &[]).contains("was part of"));
}

#[test]
fn the_home_folder_is_never_a_project() {
    let user = User::new();
    write(&user.home.join(".cursor/mcp.json"), "{}");
    assert!(user.refused(&user.home, &[]).contains("home folder"));

    let site = user.home.join("site");
    write(&site.join("index.html"), "");
    user.init(&site, &["--client", "cursor"]);
    assert!(site.join(".cursor/mcp.json").exists());
    assert_eq!(crate::read(&user.home.join(".cursor/mcp.json")), "{}");
}

#[cfg(unix)]
#[test]
fn a_link_to_the_project_is_the_same_project() {
    let user = User::new();
    let app = user.app("app");
    user.init(&app, &[]);
    let link = user.home.join("link");
    std::os::unix::fs::symlink(&app, &link).unwrap();
    assert!(user.init(&link, &[]).contains("(unchanged)"));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_token() {
    use std::os::unix::fs::PermissionsExt;
    let user = User::new();
    let app = user.app("app");
    user.init(&app, &[]);
    let file = user.stored(&app).join("token");
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&file), 0o600);
    assert_eq!(mode(&user.home.join(".wu-mcp")), 0o700);

    let token = user.token(&app);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    user.init(&app, &[]);
    assert_eq!((mode(&file), user.token(&app)), (0o600, token));
}
