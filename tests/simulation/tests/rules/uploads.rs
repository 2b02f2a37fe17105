//! The relay's part of `wu_upload`, with the loop's reading played by hand.

use serde_json::json;
use wu_mcp_core::{CallId, FileError, Incoming, Profile};
use wu_mcp_simulation::{Scene, Wire, config};

fn start(path: &str) -> (Scene, Wire, CallId) {
    let mut scene = Scene::new(
        config()
            .profile(Profile::Agent)
            .files("/home/app")
            .max_payload(1024),
    );
    let page = scene.agent_page("a");
    scene.call(
        1,
        "wu_upload",
        json!({"selector": "input", "files": [{"path": path}]}),
    );
    let read = scene.net.reads.remove(0);
    (scene, page, read)
}

fn finish(scene: &mut Scene, read: CallId, content: Result<Vec<u8>, FileError>) {
    scene.net.with(scene.process, |relay, now| {
        relay.handle_file(now, read, content)
    });
}

#[test]
fn a_file_goes_ahead_in_pieces_that_fit_a_message() {
    let (mut scene, page, read) = start("docs/a.txt");
    finish(&mut scene, read, Ok(vec![0; 3000]));
    let mut digits = 0;
    let act = loop {
        let frame = scene.texts(page).remove(0);
        assert!(frame.to_string().len() <= 1024);
        let Some(data) = frame["params"]["data"].as_str() else {
            break frame;
        };
        assert_eq!(frame["params"]["at"], digits / 4 * 3);
        digits += data.len();
        scene.say(page, json!({"id": frame["id"], "result": {"transfer": 7}}));
    };
    assert_eq!(digits, 4000);
    assert_eq!(
        act["params"],
        json!({"$agent": true, "$client": act["params"]["$client"], "selector": "input", "files": [{"name": "a.txt", "size": 3000}], "$transfer": 7})
    );
}

#[test]
fn a_path_is_read_and_named_as_it_was_written() {
    for (path, name) in [
        (" a.txt", " a.txt"),
        ("docs/a.txt ", "a.txt "),
        ("\u{3000}a.txt", "\u{3000}a.txt"),
        ("docs/a\\b.txt", "a\\b.txt"),
    ] {
        let (mut scene, page, read) = start(path);
        let asked = scene.net.with(scene.process, |relay, _| {
            relay.file_request(read).unwrap().path().to_owned()
        });
        assert_eq!(asked, path);
        finish(&mut scene, read, Ok(Vec::new()));
        assert_eq!(scene.texts(page)[0]["params"]["files"][0]["name"], name);
    }
}

#[test]
fn a_reload_between_pieces_is_known_to_have_uploaded_nothing() {
    let (mut scene, page, read) = start("a");
    finish(&mut scene, read, Ok(vec![0; 3000]));
    scene.send(page, Incoming::Close(Some(1001)));
    assert!(scene.answer().unwrap_err().contains("nothing was uploaded"));
}

#[test]
fn a_read_that_ends_after_its_time_out_sends_nothing() {
    let (mut scene, page, read) = start("a");
    scene.agent_page("b");
    assert_eq!(scene.output(), "");
    scene.net.jump_to(std::time::Duration::from_secs(30));
    assert!(
        scene
            .answer()
            .unwrap_err()
            .contains("Reading the file timed out")
    );
    finish(&mut scene, read, Ok(vec![0]));
    assert!(
        scene
            .texts(page)
            .iter()
            .all(|frame| frame["command"].is_null())
    );
}

#[test]
fn an_error_does_not_tell_whether_a_file_outside_exists() {
    for (path, is_outside) in [
        ("../a", true),
        ("/etc/a", true),
        ("b/../a", false),
        ("/home/app/a", false),
    ] {
        let (mut scene, _, read) = start(path);
        finish(
            &mut scene,
            read,
            Err(FileError::Unreadable("no such file".into())),
        );
        assert_eq!(
            scene.answer().unwrap_err().contains("no such file"),
            !is_outside,
            "{path}"
        );
    }
}

#[test]
fn a_file_given_inline_is_read_as_people_paste_it() {
    let first_piece = |file| {
        let mut scene = Scene::new(config().profile(Profile::Agent));
        let page = scene.agent_page("a");
        scene.call(1, "wu_upload", json!({"selector": "p", "files": [file]}));
        let mut frame = scene.texts(page).pop()?;
        Some(frame["params"]["data"].take())
    };
    for pasted in ["aGk=", "aGk", "aG\nk=\n", "data:text/plain;base64,aGk="] {
        let data = first_piece(json!({"name": "a", "base64": pasted}));
        assert_eq!(data, Some(json!("aGk=")), "{pasted}");
    }
    assert!(first_piece(json!({"name": "a", "text": ""})).is_some());
    assert_eq!(first_piece(json!({"name": "a"})), None);
}

#[test]
fn files_over_the_limit_are_refused() {
    let mut scene = Scene::new(config().profile(Profile::Agent));
    scene.agent_page("a");
    let file = json!({"name": "a", "text": "x".repeat(5 << 20)});
    let arguments = json!({"selector": "p", "files": [file, file]});
    scene.call(1, "wu_upload", arguments);
    assert!(scene.answer().unwrap_err().contains("8 MiB"));
}
