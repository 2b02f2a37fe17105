use std::net::Ipv4Addr;
use std::time::Duration;

use serde_json::json;
use wu_mcp_core::{Config, Login, LoginError, LoginStep, PEER_ORIGIN, Relay, Upgrade};
use wu_mcp_simulation::{Scene, TOKEN, config};

fn after_challenge() -> (Login, String) {
    let mut login = Login::new("example-token-0123456789", [0x11; 32]);
    let challenge = json!({"type": "auth_challenge", "nonce": "22".repeat(32)});
    let Ok(LoginStep::Send(proof)) = login.handle_text(&challenge.to_string()) else {
        panic!()
    };
    (login, proof)
}

fn welcome(proof: &str) -> String {
    json!({"type": "auth_result", "success": true, "proof": proof, "maxPayload": 2048}).to_string()
}

const PAGE_PROOF: &str = "cb827d83fbe2a173720f8bd3149dec6275428611ee0da1119198ce23e1c0c159";
const RELAY_PROOF: &str = "80921d02aca9269cda5ff0f4ffc3073b9746a8eaa9016d762f0abc790c3a0d3c";

#[test]
fn the_dialing_half_follows_the_vectors() {
    let (mut login, proof) = after_challenge();
    assert!(proof.contains(PAGE_PROOF));
    assert!(matches!(
        login.handle_text(&welcome(RELAY_PROOF)),
        Ok(LoginStep::Done {
            max_payload: 2048,
            ..
        })
    ));
}

#[test]
fn the_dialing_half_takes_no_other_proof_and_no_second_try() {
    for proof in [PAGE_PROOF, "", &RELAY_PROOF[1..]] {
        let (mut login, _) = after_challenge();
        assert_eq!(
            login.handle_text(&welcome(proof)),
            Err(LoginError::Impostor)
        );
        assert!(login.handle_text(&welcome(RELAY_PROOF)).is_err());
    }
    let skipped_challenge = Login::new(TOKEN, [1; 32]).handle_text(&welcome(RELAY_PROOF));
    assert_eq!(skipped_challenge, Err(LoginError::Impostor));
}

#[test]
fn the_time_to_log_in_counts_from_the_accept() {
    let mut scene = Scene::new(config());
    let wire = scene.net.accept().unwrap();
    scene.wait(4999);
    scene.net.upgrade(wire, "http://localhost").unwrap();
    assert_eq!(scene.close_code(wire), None);
    scene.wait(1);
    assert_eq!(scene.close_code(wire), Some(4408));
    scene.wait(500);
    assert!(!scene.net.is_open(wire));
}

#[test]
fn a_socket_that_skipped_the_upgrade_is_refused_even_with_the_token() {
    let mut scene = Scene::new(config());
    let wire = scene.net.accept().unwrap();
    scene.say(wire, json!({"type": "auth", "token": TOKEN}));
    assert_eq!(scene.close_code(wire), Some(4400));
}

#[test]
fn a_peer_must_come_from_loopback() {
    let mut relay = Relay::new(config().host("0.0.0.0").build().unwrap(), [0; 32]);
    let upgrade = Upgrade::from_headers([
        ("upgrade", &b"websocket"[..]),
        ("origin", PEER_ORIGIN.as_bytes()),
    ]);
    let mut status_from = |ip: Ipv4Addr| {
        let socket = relay.handle_accept(Duration::ZERO, ip.into());
        relay
            .handle_upgrade(Duration::ZERO, socket, &upgrade)
            .map_err(|refusal| refusal.status())
    };
    assert_eq!(status_from(Ipv4Addr::new(192, 0, 2, 1)), Err(403));
    assert_eq!(status_from(Ipv4Addr::LOCALHOST), Ok(()));
}

#[test]
fn without_a_token_a_call_waits_for_the_page_to_say_who_it_is() {
    let mut scene = Scene::new(Config::builder().insecure(true));
    let wire = scene.socket();
    scene.call(1, "wu_status", json!({}));
    assert!(scene.texts(wire).is_empty());
    scene.say(
        wire,
        json!({"type": "auth_hello", "version": 2, "pageId": "tab"}),
    );
    let frames = scene.texts(wire);
    assert_eq!(
        (&frames[0]["pageId"], &frames[1]["command"]),
        (&json!("tab"), &json!("status"))
    );
}

#[test]
fn without_a_token_a_silent_page_gets_its_call_after_a_moment() {
    let mut scene = Scene::new(Config::builder().insecure(true));
    let wire = scene.socket();
    scene.call(1, "wu_status", json!({}));
    scene.wait(150);
    assert_eq!(scene.texts(wire)[0]["command"], "status");
}

#[test]
fn an_unknown_login_is_logged_by_its_plain_names_and_never_by_the_token() {
    let mut scene = Scene::new(config());
    let wire = scene.socket();
    scene.say(
        wire,
        format!(r#"{{"type":"auth_v2_client_challenge","{TOKEN}":1,"a\nb":2}}"#),
    );
    let logged = "Unknown login frame: type auth_v2_client_challenge, keys [type, ?, ?]";
    assert!(
        scene
            .net
            .events
            .iter()
            .any(|event| event.to_string() == logged)
    );
}

fn answers_to_hello(scene: &mut Scene, version: u64) -> Vec<serde_json::Value> {
    let wire = scene.socket();
    let hello = json!({"type": "auth_hello", "version": version, "nonce": "11".repeat(32)});
    scene.say(wire, hello);
    scene.texts(wire)
}

#[test]
fn each_challenge_has_a_new_nonce() {
    let mut scene = Scene::new(config());
    let [first, second] = [2, 2].map(|v| answers_to_hello(&mut scene, v)[0]["nonce"].take());
    assert!(first.is_string() && second.is_string());
    assert_ne!(first, second);
}

#[test]
fn a_hello_of_another_version_gets_no_challenge() {
    let answers = answers_to_hello(&mut Scene::new(config()), 3);
    assert!(answers.iter().all(|frame| frame["nonce"].is_null()));
}
