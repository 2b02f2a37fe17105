//! Whatever a dev server sends, `wu_open` gets exactly one answer, and the person's tab gets no
//! command. The same holds through a peer.
#![no_main]

use serde_json::json;
use wu_mcp_core::Profile;
use wu_mcp_simulation::{ORIGIN, Scene, TOKEN, config};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.contains(TOKEN) {
        return;
    }
    let agent = || config().profile(Profile::Agent);
    for mut scene in [Scene::new(agent()), Scene::as_peer(agent(), agent())] {
        let (server, tab) = (scene.dev_server(ORIGIN), scene.agent_page("tab"));
        scene.agent_page("opened-1-a");
        scene.call(1, "wu_open", json!({}));
        let id = scene.texts(server)[0]["id"].to_string();
        text.lines()
            .for_each(|frame| scene.say(server, frame.replace("\"ID\"", &id)));
        assert!(scene.texts(tab).is_empty());
        scene.wait(70_000);
        scene.call(2, "wu_status", json!({}));
        scene.wait(10_000);
        let ids: Vec<_> = scene
            .lines()
            .iter()
            .map(|line| line["id"].clone())
            .collect();
        assert_eq!(ids, [1, 2]);
    }
});
