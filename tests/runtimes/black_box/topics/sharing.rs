use std::io::Write;
use std::net::TcpListener;
use std::thread;

use rustix::process::Signal;

use super::*;

/// Relays of both binaries in turn, started together on one port.
pub fn crowd(size: usize) -> Vec<Relay> {
    let port = Port::free();
    let launches = [BINARY, BINARY.other()]
        .into_iter()
        .cycle()
        .take(size)
        .map(|binary| {
            Launch::new(&binary.path())
                .port(&port)
                .env("WU_MCP_RELOAD_GRACE", "60000")
        });
    let relays: Vec<_> = launches
        .collect::<Vec<_>>()
        .into_iter()
        .map(Launch::spawn)
        .collect();
    eventually("one holds the port", || port.is_open());
    relays
}

#[test]
fn eight_relays_started_together_reach_one_page_and_equal_ids_never_cross() {
    let mut relays = crowd(8);
    let page = Page::open(relays[0].port.number(), "tab");
    relays.iter_mut().for_each(|relay| relay.await_page());
    for (index, relay) in relays.iter().enumerate() {
        for id in 0..20 {
            let params =
                json!({"name": "wu_get_state", "arguments": {"path": format!("{index}.{id}")}});
            relay.send(
                json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}),
            );
        }
    }
    let commands: Vec<_> = (0..160).map(|_| page.command()).collect();
    relays[3].cancel(0);
    page.assert_cancelled(
        commands
            .iter()
            .find(|command| command.params["path"] == "3.0")
            .unwrap(),
    );
    for command in commands.iter().rev() {
        page.reply(command, &command.params["path"]);
    }
    for (index, relay) in relays.iter_mut().enumerate() {
        for id in usize::from(index == 3)..20 {
            assert_eq!(relay.answer(id).json(), format!("{index}.{id}"));
        }
        relay.assert_in_step(&page);
    }
}

#[test]
fn the_first_call_of_a_new_peer_waits_for_it_to_join() {
    let (holder, page) = linked(launch());
    launch().port(&holder.port).spawn().assert_in_step(&page);
}

#[test]
fn each_process_keeps_its_own_session_and_profile() {
    let (mut holder, page) = linked_v2(launch());
    let mut peer = join(&holder, launch().agent());
    assert_eq!(
        peer.initialize("2025-03-26")["protocolVersion"],
        "2025-03-26"
    );
    assert_eq!(
        peer.relay_result(&page, "[1]").json(),
        json!({"items": [1]})
    );
    assert_eq!(holder.relay_result(&page, "[1]").json(), json!([1]));
    assert_eq!(
        (holder.tools().len(), peer.tools().len()),
        (18, catalog::agent_tools().len())
    );
    assert_eq!(
        peer.call("wu_conexion", "{}").json(),
        holder.call("wu_conexion", "{}").json()
    );
}

#[test]
fn a_peer_keeps_its_own_time_out() {
    let (holder, page) = linked(launch().env("WU_MCP_TIMEOUT", "50"));
    let mut patient = join(&holder, launch());
    let mut hasty = join(&holder, launch().env("WU_MCP_TIMEOUT", "500"));
    let (id, command) = patient.begin_at(&page, "wu_status", "{}");
    hasty
        .call("wu_status", "{}")
        .assert_error(&["may have run"]);
    page.reply(&command, 1);
    assert_eq!(patient.answer(id).json(), 1);
}

#[test]
fn a_large_result_does_not_cut_off_a_peer_with_a_lower_payload_limit() {
    let (holder, page) = linked(launch().large_payloads());
    let mut peer = join(&holder, launch().env("WU_MCP_MAX_PAYLOAD", "1024"));
    let (other, command) = peer.begin_at(&page, "wu_status", "{}");
    let answer = peer.relay_result(&page, string_of(3_000_000));
    assert!(
        answer.text.len() == 3_000_000 || answer.text.contains("WU_MCP_MAX_PAYLOAD"),
        "{answer:?}"
    );
    page.reply(&command, 1);
    assert_eq!(peer.answer(other).json(), 1);
}

#[test]
fn a_peer_reaches_only_pages_that_its_own_origins_allow() {
    let (mut holder, page) = linked_v2(launch().agent());
    page.announce(json!([{"name": "private", "description": "", "parameters": {}}]));
    holder.notification("tools/list_changed");
    let mut peer = launch()
        .agent()
        .port(&holder.port)
        .env("WU_MCP_ORIGINS", "http://localhost:4000")
        .start();
    peer.call("wu_status", "{}")
        .assert_error(&[ORIGIN, "WU_MCP_ORIGINS"]);
    assert!(!peer.is_connected());
    assert_eq!(peer.call("wu_pages", "{}").json(), json!({"pages": []}));
    assert!(peer.call("wu_pages", json!({"select": page.id})).is_error);
    assert!(!names(&peer.tools()).contains(&"app_private"));

    let own = Page::open_on(
        Socket::open_from(holder.port.number(), "http://localhost:4000").unwrap(),
        "own",
        &[],
    );
    peer.await_page();
    peer.assert_reaches(&own);
    page.assert_quiet();
}

#[test]
fn a_relay_with_another_token_says_so_and_takes_the_port_once_it_is_free() {
    let (mut holder, page) = linked(launch());
    let port = holder.port.number();
    let mut other = launch()
        .port(&holder.port)
        .env("WU_MCP_TOKEN", OTHER_TOKEN)
        .start();
    other
        .call("wu_status", "{}")
        .assert_error(&[&port.to_string(), "token"]);
    assert!(!other.is_connected());
    holder.assert_in_step(&page);

    holder.kill();
    other.await_takeover();
    other.assert_in_step(&Page::stock_on(Socket::open(port), OTHER_TOKEN));
}

#[test]
fn a_refused_peer_is_not_taken_for_a_page_with_the_wrong_token() {
    let mut holder = launch().start();
    let before = holder.call("wu_status", "{}").text;
    launch()
        .port(&holder.port)
        .env("WU_MCP_TOKEN", OTHER_TOKEN)
        .start()
        .call("wu_status", "{}")
        .assert_error(&["token"]);
    assert_eq!(holder.call("wu_status", "{}").text, before);
}

/// Puts a program on a port, and asserts that the relay names the port and takes it once it is free.
fn assert_outlasts(program: impl Fn(std::net::TcpStream) + Sync) {
    let port = Port::free();
    let listener = TcpListener::bind(("127.0.0.1", port.number())).unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut relay = launch()
        .port(&port)
        .env("WU_MCP_AUTH_TIMEOUT", "1500")
        .spawn();
    assert_eq!(relay.tools().len(), 18);
    let answer = thread::scope(|scope| {
        let call = scope.spawn(|| relay.call("wu_status", "{}"));
        eventually("the call is answered", || {
            if let Ok((stream, _)) = listener.accept() {
                stream.set_nonblocking(false).unwrap();
                program(stream);
            }
            call.is_finished()
        });
        call.join().unwrap()
    });
    answer.assert_error(&[&port.number().to_string(), "program"]);

    drop(listener);
    // Until then a process that another test is starting may still hold a copy of the listener.
    eventually("the relay holds the port", || {
        relay.call("wu_status", "{}").text.contains("tried")
    });
    relay.assert_in_step(&Page::stock(port.number()));
}

#[test]
fn a_web_server_on_the_port_is_reported_and_outlasted() {
    assert_outlasts(|mut stream| {
        drop(stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"))
    });
}

#[test]
fn a_program_that_says_nothing_is_reported_and_outlasted() {
    assert_outlasts(|mut stream| drop(std::io::copy(&mut stream, &mut std::io::sink())));
}

#[test]
fn an_impostor_on_the_port_learns_no_token_and_gets_no_call() {
    assert_outlasts(|stream| {
        let Ok(mut socket) = tungstenite::accept(stream) else {
            return;
        };
        while let Ok(tungstenite::Message::Text(text)) = socket.read() {
            assert!(!text.contains(TOKEN));
            let frame: Value = serde_json::from_str(&text).unwrap();
            let answer = match frame["type"].as_str() {
                Some("auth_hello") => json!({"type": "auth_challenge", "nonce": NONCE}),
                Some("auth_proof") => {
                    json!({"type": "auth_result", "success": true, "proof": frame["proof"], "maxPayload": 1_048_576})
                }
                _ => panic!("the relay went on after a false proof: {text}"),
            };
            let _ = socket.send(answer.to_string().into());
        }
    });
}

#[test]
fn a_client_that_stops_reading_delays_no_other() {
    for holder_stalls in [true, false] {
        let (holder, page) = linked(launch());
        let peer = join(&holder, launch());
        let (mut stalled, mut other) = if holder_stalls {
            (holder, peer)
        } else {
            (peer, holder)
        };
        stalled.stop_reading();
        let ids = [(); 10].map(|()| {
            let (id, command) = stalled.begin_at(&page, "wu_status", "{}");
            page.reply(&command, string_of(900_000));
            other.assert_in_step(&page);
            id
        });
        stalled.resume_reading();
        for id in ids {
            assert_eq!(stalled.answer(id).ok().len(), 900_000);
        }
    }
}

#[test]
fn a_suspended_peer_delays_no_other() {
    let (mut holder, page) = linked(launch());
    let mut peer = join(&holder, launch());
    let calls = [(); 20].map(|()| peer.begin_at(&page, "wu_status", "{}"));
    peer.suspend();
    for (_, command) in &calls {
        page.reply(command, string_of(900_000));
    }
    holder.assert_in_step(&page);
    peer.signal(Signal::CONT);
    for (id, _) in calls {
        assert_eq!(peer.answer(id).ok().len(), 900_000);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn peers_pages_and_strangers_that_come_and_go_leave_no_thread_or_socket() {
    let mut holder = launch().start();
    let port = holder.port.number();
    let visit = |holder: &mut Relay, is_killed: bool| {
        let page = Page::stock(port);
        let mut peer = join(holder, launch());
        peer.assert_reaches(&page);
        Socket::open(port).send_token(OTHER_TOKEN);
        http(port, "GET / HTTP/1.1\r\n\r\n");
        if !is_killed {
            peer.end_input();
            assert!(peer.exit_status().success());
            page.close(Some(1000));
        }
        drop(page);
        holder.await_no_page();
    };
    // The first visit may start threads that the relay keeps for good.
    visit(&mut holder, false);
    let (threads, files) = (holder.count("task"), holder.count("fd"));
    for round in 0..10 {
        visit(&mut holder, round % 2 == 0);
    }
    eventually("all is released", || {
        holder.count("task") <= threads + 1 && holder.count("fd") <= files
    });
}

#[test]
fn a_suspended_holder_makes_calls_fail_in_time_and_serves_again_once_it_resumes() {
    let (holder, page) = linked(launch());
    let mut peer = join(&holder, launch().env("WU_MCP_TIMEOUT", "200"));
    holder.suspend();
    peer.call("wu_status", "{}").assert_error(&["may have run"]);
    let mut latecomer = launch().port(&holder.port).start();
    latecomer
        .call("wu_status", "{}")
        .assert_error(&[&holder.port.number().to_string()]);

    holder.signal(Signal::CONT);
    latecomer.await_page();
    latecomer.assert_in_step(&page);
}

#[test]
fn a_port_is_not_shared_without_a_token() {
    let (mut holder, page) = linked(launch().without_token());
    let port = holder.port.number();
    let peer = Socket::open_from(port, "wu-mcp://peer").unwrap();
    peer.send(no_token::bare_hello());
    peer.assert_refused();
    for launch in [launch().without_token(), launch()] {
        let mut second = launch.port(&holder.port).start();
        second
            .call("wu_status", "{}")
            .assert_error(&[&port.to_string(), "token"]);
    }
    holder.assert_in_step(&page);
}
