use super::*;

pub fn bare_hello() -> Value {
    json!({"type": "auth_hello", "version": 2, "pageId": "tab", "features": ALL_FEATURES})
}

#[test]
fn a_page_that_says_nothing_is_admitted_at_the_upgrade() {
    let mut relay = launch()
        .without_token()
        .env("WU_MCP_AUTH_TIMEOUT", "1500")
        .start();
    let page = Page::unannounced(Socket::open(relay.port.number()));
    relay.await_page();
    assert_eq!(
        relay.call("wu_conexion", "{}").json()["requiere_token"],
        false
    );
    // A later socket is cut for not finishing its upgrade, so the page's time to log in is over too.
    http(relay.port.number(), "GET /");
    relay.assert_in_step(&page);
}

#[test]
fn a_v1_login_is_answered_with_success() {
    let (mut relay, page) = linked(launch().without_token());
    relay.assert_in_step(&page);
}

#[test]
fn our_page_gets_no_proof_and_keeps_its_features() {
    let mut relay = launch().without_token().start();
    let page = Page::unannounced(Socket::open(relay.port.number()));
    page.send(bare_hello());
    let result = page.assert_admitted();
    assert!(result.get("proof").is_none());
    assert_eq!(result["pageId"], "tab");
    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    relay.cancel(id);
    page.assert_cancelled(&command);
}

#[test]
fn a_v2_login_says_so_where_only_the_page_has_a_token() {
    let mut relay = launch().without_token().start();
    let socket = Socket::open(relay.port.number());
    socket.send(json!({"type": "auth_hello", "version": 2, "nonce": NONCE}));
    assert_mentions(&socket.assert_refused(), &["token", "relay has no"]);
    relay.await_no_page();
}

#[test]
fn a_token_that_is_set_is_demanded_even_with_insecure() {
    let mut relay = launch().env("WU_MCP_INSECURE", "1").start();
    let socket = Socket::open(relay.port.number());
    assert!(!relay.is_connected());
    socket.send(bare_hello());
    assert_mentions(&socket.assert_refused(), &["token"]);
    assert_eq!(
        relay.call("wu_conexion", "{}").json()["requiere_token"],
        true
    );
}

#[test]
fn origins_are_still_checked_and_a_second_page_displaces_nobody() {
    let (mut relay, page) = linked(launch().without_token());
    assert_eq!(
        Socket::open_from(relay.port.number(), "https://example.com").err(),
        Some(403)
    );
    assert_eq!(Socket::open(relay.port.number()).close_code(), 4409);
    relay.assert_in_step(&page);
}
