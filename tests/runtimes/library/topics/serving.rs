use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;

use super::*;

/// An MCP client on a socket pair, the client's end of the pair, and the call of `serve`.
fn connect(server: &Arc<Server>) -> (Client, UnixStream, Background<io::Result<()>>) {
    let (near, far) = UnixStream::pair().unwrap();
    let serving = Background::start(server, |server| serve(server, far));
    let mut client = Client::new(near.try_clone().unwrap(), near.try_clone().unwrap());
    client.initialize("2025-11-25");
    (client, near, serving)
}

#[test]
fn clients_and_direct_calls_share_a_page_without_crossing() {
    let (server, page) = linked(config());
    let [mut first, mut second] = [(); 2].map(|()| connect(&server).0);
    let (first_id, first_command) = first.begin_at(&page, "wu_status", "{}");
    let (second_id, second_command) = second.begin_at(&page, "wu_status", "{}");
    assert_eq!(first_id, second_id);
    assert_reaches(&server, &page);
    first.cancel(first_id);
    page.assert_cancelled(&first_command);
    page.reply(&second_command, 2);
    assert_eq!(second.answer(second_id).json(), 2);
    first.assert_in_step(&page);
}

#[test]
fn the_end_of_one_clients_input_ends_only_its_session() {
    let (server, page) = linked(config());
    let (mut client, stream, serving) = connect(&server);
    let (id, command) = client.begin_at(&page, "wu_status", "{}");
    stream.shutdown(Shutdown::Write).unwrap();
    client.answer(id).assert_error(&["may have run"]);
    serving.finish().unwrap();
    page.assert_cancelled(&command);
    connect(&server).0.assert_in_step(&page);
}

#[test]
fn a_failed_write_is_returned_and_harms_no_other_client() {
    let (server, page) = linked(config());
    let (mut client, stream, serving) = connect(&server);
    stream.shutdown(Shutdown::Read).unwrap();
    let (_, command) = client.begin_at(&page, "wu_status", "{}");
    page.reply(&command, 1);
    assert_reaches(&server, &page);
    stream.shutdown(Shutdown::Write).unwrap();
    assert_eq!(
        serving.finish().unwrap_err().kind(),
        io::ErrorKind::BrokenPipe
    );
    connect(&server).0.assert_in_step(&page);
}

#[test]
fn a_client_that_stops_reading_delays_no_other_and_loses_nothing() {
    let (server, page) = linked(config());
    let [mut stalled, mut other] = [(); 2].map(|()| connect(&server).0);
    stalled.stop_reading();
    let result = json!("x".repeat(900_000));
    let ids = [(); 5].map(|()| {
        let (id, command) = stalled.begin_at(&page, "wu_status", "{}");
        page.reply(&command, &result);
        other.assert_in_step(&page);
        assert_reaches(&server, &page);
        id
    });
    stalled.resume_reading();
    assert!(
        ids.into_iter()
            .all(|id| stalled.answer(id).json() == result)
    );
}

#[test]
fn with_the_limits_set_low_a_flood_of_requests_is_held_back_and_none_is_lost() {
    let server = bind(config().max_queued_bytes(1024).max_line_bytes(256));
    let mut client = connect(&server).0;
    client.stop_reading();
    let ids = Vec::from_iter((0..20_000).map(|_| client.begin_request("ping", "{}")));
    connect(&server).0.assert_quiet();
    client.resume_reading();
    for id in ids {
        assert_eq!(
            client.message(),
            json!({"jsonrpc": "2.0", "id": id, "result": {}})
        );
    }
    client.begin_request("ping", json!({"padding": "x".repeat(256)}));
    assert_mentions(&client.message()["error"].to_string(), &["256"]);
}

#[test]
fn a_clients_calls_fail_once_the_server_has_closed() {
    let (server, page) = linked(config());
    let mut client = connect(&server).0;
    let (id, _) = client.begin_at(&page, "wu_status", "{}");
    server.close();
    client.answer(id).assert_error(&["may have run"]);
}
