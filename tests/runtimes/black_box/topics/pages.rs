use super::app_tools::{action, announce, app_tools};
use super::*;

fn agent(launch: Launch) -> Launch {
    launch.agent().env("WU_MCP_RELOAD_GRACE", "60000")
}

/// Waits until `count` pages are listed with their titles.
#[track_caller]
fn listed(relay: &mut Relay, count: usize) -> Vec<Value> {
    let mut pages = Vec::new();
    eventually("the pages are listed", || {
        pages = relay.call("wu_pages", "{}").json()["pages"]
            .as_array()
            .unwrap()
            .clone();
        pages.len() == count
            && pages.iter().all(|page| {
                page["title"]
                    .as_str()
                    .is_some_and(|title| !title.is_empty())
            })
    });
    pages
}

#[track_caller]
fn select(relay: &mut Relay, page: &Page) {
    let pages = relay.call("wu_pages", json!({"select": page.id})).json();
    for entry in pages["pages"].as_array().unwrap() {
        assert_eq!(entry["selected"], entry["id"] == page.id);
    }
}

fn open_another(relay: &mut Relay, id: &str) -> Page {
    let page = Page::open(relay.port.number(), id);
    listed(relay, 2);
    page
}

#[test]
fn with_several_pages_and_no_choice_a_call_fails_and_lists_them() {
    directly_and_through_a_peer(agent, |relay, first| {
        let second = open_another(relay, "second");
        let entry = |id| json!({"id": id, "url": format!("{ORIGIN}/{id}"), "title": format!("Tab {id}"), "selected": false});
        assert_eq!(listed(relay, 2), [entry("tab"), entry("second")]);
        relay
            .call("wu_status", "{}")
            .assert_error(&["wu_pages", "tab", "second"]);
        for page in [&second, &first] {
            select(relay, page);
            relay.assert_reaches(page);
        }
        second.assert_quiet();
    });
}

#[test]
fn a_client_keeps_the_page_that_it_first_used() {
    directly_and_through_a_peer(agent, |relay, first| {
        relay.assert_reaches(&first);
        let _second = open_another(relay, "second");
        relay.assert_reaches(&first);
        assert_eq!(listed(relay, 2)[0]["selected"], true);
    });
}

#[test]
fn an_unknown_page_id_is_an_error_that_changes_nothing() {
    let (mut relay, page) = linked_v2(agent(launch()));
    let _second = open_another(&mut relay, "second");
    select(&mut relay, &page);
    relay
        .call("wu_pages", json!({"select": "nowhere"}))
        .assert_error(&["nowhere"]);
    relay.assert_reaches(&page);
}

#[test]
fn two_clients_drive_two_tabs_without_crossing_across_a_reload_and_a_takeover() {
    let (mut holder, left) = linked_v2(agent(launch()));
    let port = holder.port.clone();
    let mut peer = join(&holder, agent(launch()));
    let right = open_another(&mut peer, "right");
    select(&mut holder, &left);
    select(&mut peer, &right);

    right.close(Some(1001));
    listed(&mut peer, 1);
    let waiting = peer.begin("wu_status", "{}");
    peer.assert_quiet();
    holder.assert_reaches(&left);
    let right = Page::open(port.number(), "right");
    right.reply(&right.command(), 1);
    assert_eq!(peer.answer(waiting).json(), 1);

    holder.kill();
    peer.await_no_page();
    let waiting = peer.begin("wu_status", "{}");
    peer.await_takeover();
    let left = Page::open(port.number(), "tab");
    let right = Page::open(port.number(), "right");
    right.reply(&right.command(), 2);
    assert_eq!(peer.answer(waiting).json(), 2);
    left.assert_quiet();
}

#[test]
fn a_client_whose_page_has_gone_is_not_moved_to_a_page_that_it_did_not_choose() {
    directly_and_through_a_peer(agent, |relay, chosen| {
        let other = open_another(relay, "other");
        select(relay, &chosen);
        chosen.close(Some(1000));
        listed(relay, 1);
        relay
            .call("wu_click", json!({"text": "Pay"}))
            .assert_error(&["wu_pages", "other"]);
        select(relay, &other);
        relay.assert_reaches(&other);
    });
}

#[test]
fn a_reply_counts_only_from_the_page_that_got_the_command() {
    let (mut relay, page) = linked_v2(agent(launch()));
    let (id, command) = relay.begin_at(&page, "wu_status", "{}");
    let other = open_another(&mut relay, "other");
    other.reply(&command, json!("forged"));
    other.close(Some(1000));
    listed(&mut relay, 1);
    page.reply(&command, json!("real"));
    assert_eq!(relay.answer(id).json(), "real");
}

#[test]
fn a_duplicated_tab_gets_an_id_of_its_own_and_displaces_nobody() {
    let (mut relay, original) = linked_v2(agent(launch()));
    relay.assert_reaches(&original);
    let duplicate = open_another(&mut relay, &original.id);
    assert_ne!(duplicate.id, original.id);
    relay.assert_reaches(&original);
    select(&mut relay, &duplicate);
    relay.assert_reaches(&duplicate);
}

#[test]
fn a_page_id_that_is_not_valid_is_never_used() {
    let relay = agent(launch()).start();
    for id in ["", "with space", "a\"b", &"i".repeat(65)] {
        let socket = Socket::open(relay.port.number());
        socket.prove(TOKEN, id, &[]);
        match socket.text_or_close() {
            Ok(result) => assert_ne!(
                serde_json::from_str::<Value>(&result).unwrap()["pageId"],
                id
            ),
            Err(code) => assert_eq!(code, 4400),
        }
    }
}

#[test]
fn eight_pages_fit_and_the_ninth_is_closed_with_4409() {
    let mut relay = agent(launch()).start();
    let port = relay.port.number();
    let pages: Vec<_> = (0..8)
        .map(|index| Page::open(port, &format!("p{index}")))
        .collect();
    let ninth = Socket::open(port);
    ninth.prove(TOKEN, "p8", &[]);
    assert_eq!(ninth.close_code(), 4409);
    pages[0].close(Some(1001));
    let _next = Page::open(port, "p8");
    listed(&mut relay, 8);
}

#[test]
fn a_pages_url_and_title_follow_it_and_stay_text() {
    directly_and_through_a_peer(agent, |relay, page| {
        page.send(
            r#"{"type":"page","url":"http://localhost:5173/cart","title":"\"Cart\"\n😀 \ud83d"}"#,
        );
        eventually("the URL changes", || {
            listed(relay, 1)[0]["url"] == "http://localhost:5173/cart"
        });
        assert_mentions(
            listed(relay, 1)[0]["title"].as_str().unwrap(),
            &["\"Cart\"", "😀"],
        );
    });
}

#[test]
fn the_tools_are_those_of_the_chosen_page() {
    directly_and_through_a_peer(agent, |relay, first| {
        select(relay, &first);
        announce(relay, &first, json!([action("one")]));
        let second = open_another(relay, "second");
        second.announce(json!([action("two")]));
        second.assert_quiet();
        assert_eq!(names(&app_tools(relay)), ["app_one"]);

        select(relay, &second);
        relay.notification("tools/list_changed");
        eventually("the list changes", || {
            names(&app_tools(relay)) == ["app_two"]
        });
        assert_eq!(
            relay.begin_at(&second, "app_two", "{}").1.params["action"],
            "two"
        );
    });
}

#[test]
fn stock_pages_of_two_apps_do_not_swap_clients_by_returning_in_another_order() {
    let mut relay = agent(launch()).start();
    let port = relay.port.number();
    let open = |origin| Page::stock_on(Socket::open_from(port, origin).unwrap(), TOKEN);
    let (shop_origin, admin_origin) = ("http://localhost:3000", "http://localhost:4000");
    let shop = open(shop_origin);
    relay.assert_reaches(&shop);
    let admin = open(admin_origin);
    shop.close(Some(1001));
    admin.close(Some(1001));
    relay.await_no_page();

    relay.begin("wu_click", json!({"text": "Delete"}));
    relay.assert_quiet();
    let admin = open(admin_origin);
    admin.assert_quiet();
    assert_eq!(open(shop_origin).command().name, "click");
}
