//! Signals, and stdio of every kind.

use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::{io, thread};

use rustix::process::Signal;

use super::shutdown::{assert_ends_cleanly, with_unread_answers};
use super::*;

#[test]
fn sigint_does_the_same() {
    assert_ends_cleanly(|relay| relay.signal(Signal::INT));
}

#[test]
fn sigterm_does_the_same() {
    assert_ends_cleanly(|relay| relay.signal(Signal::TERM));
}

#[test]
fn a_probe_that_gets_discover_and_sigterm_leaves_the_port_to_the_real_server() {
    let mut probe = launch().spawn();
    probe.request("server/discover", stateless(json!({})));
    probe.signal(Signal::TERM);
    let mut relay = launch().port(&probe.port).spawn();
    assert_eq!(probe.exit_status().code(), Some(0));
    eventually("the port is open", || relay.port.is_open());
    relay.assert_in_step(&Page::stock(probe.port.number()));
}

#[test]
fn a_client_that_never_reads_again_does_not_keep_the_process() {
    let (mut relay, _page, _) = with_unread_answers();
    relay.end_input();
    assert!(relay.exit_status().success());
}

#[test]
fn a_signal_ends_the_relay_though_neither_client_nor_page_reads() {
    let (mut relay, page, _) = with_unread_answers();
    page.set_stalled(true);
    relay.signal(Signal::TERM);
    assert!(relay.exit_status().success());
}

#[test]
fn a_closed_stdout_ends_the_relay_without_a_crash() {
    let ((stdin, to_stdin), (_, stdout)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let launch = launch().stdin(stdin).stdout(stdout);
    let process = thread::spawn(|| launch.output());
    // If this test fails, dropping the client ends stdin and so the process.
    let mut client = Client::new(io::empty(), to_stdin);
    eventually("the relay exits", || {
        client.begin_request("ping", "{}");
        process.is_finished()
    });
    assert_eq!(process.join().unwrap().status.code(), Some(0));
}

#[test]
fn stdin_and_stdout_may_be_plain_files() {
    let directory = tempfile::tempdir().unwrap();
    let (input, output) = (directory.path().join("in"), directory.path().join("out"));
    fs::write(
        &input,
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}\n".repeat(100),
    )
    .unwrap();
    let launch = launch()
        .stdin(File::open(input).unwrap())
        .stdout(File::create(&output).unwrap());
    assert!(launch.output().status.success());
    assert_eq!(
        Client::new(File::open(output).unwrap(), io::sink())
            .remaining()
            .len(),
        100
    );
}

/// Node gives its children sockets in place of pipes.
#[test]
fn stdin_and_stdout_may_be_sockets() {
    let ((to_stdin, stdin), (from_stdout, stdout)) =
        (UnixStream::pair().unwrap(), UnixStream::pair().unwrap());
    let port = Port::free();
    let launch = launch()
        .port(&port)
        .stdin(OwnedFd::from(stdin))
        .stdout(OwnedFd::from(stdout));
    let process = thread::spawn(|| launch.output());
    let mut client = Client::new(from_stdout, to_stdin);
    eventually("the port is open", || port.is_open());
    let page = Page::stock(port.number());
    client.stop_reading();
    let ids = [(); 3].map(|()| {
        let (id, command) = client.begin_at(&page, "wu_status", "{}");
        page.reply(&command, string_of(900_000));
        id
    });
    page.assert_quiet();
    client.end_input();
    assert_eq!(page.close_code(), 1001);
    client.resume_reading();
    assert!(
        ids.into_iter()
            .all(|id| client.answer(id).ok().len() == 900_000)
    );
    assert!(process.join().unwrap().status.success());
}

#[test]
fn pipes_work_whether_they_block_or_not_and_are_left_as_they_were() {
    use std::io::{BufRead, BufReader, Write, pipe};

    use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

    for flags in [OFlags::NONBLOCK, OFlags::empty()] {
        let ((stdin, mut input), (output, stdout)) = (pipe().unwrap(), pipe().unwrap());
        fcntl_setfl(&stdin, flags).unwrap();
        fcntl_setfl(&stdout, flags).unwrap();
        let relay = launch()
            .stdin(stdin.try_clone().unwrap())
            .stdout(stdout.try_clone().unwrap());
        let running = std::thread::spawn(|| relay.output());

        // Far more than a pipe holds, and each round finds stdin empty.
        let mut lines = BufReader::new(output).lines();
        for _ in 0..2 {
            let request = r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#.to_owned() + "\n";
            input.write_all(request.repeat(100).as_bytes()).unwrap();
            let reading = std::thread::spawn(|| (lines.by_ref().take(100).count(), lines));
            eventually("every answer arrives", || reading.is_finished());
            let count;
            (count, lines) = reading.join().unwrap();
            assert_eq!(count, 100);
        }
        drop(input);
        assert!(running.join().unwrap().status.success());
        for now in [fcntl_getfl(&stdin), fcntl_getfl(&stdout)] {
            assert_eq!(now.unwrap() & OFlags::NONBLOCK, flags);
        }
    }
}
