//! What only the async library promises.

use std::rc::Rc;
use std::thread;

use smol::future::{block_on, poll_once};
use smol::{LocalExecutor, unblock};
use wu_mcp_smol::{Config, Driver, ErrorKind, Server};
use wu_mcp_tests::{PATIENCE, Page, Port, TOKEN, eventually};

fn bind(port: &Port) -> (Server, Driver) {
    let config = Config::builder()
        .token(TOKEN)
        .port(port.number())
        .timeout(PATIENCE * 2);
    Server::bind(config.build().unwrap()).unwrap()
}

fn drive_until<T>(driver: &mut Driver, work: impl Future<Output = T>) -> T {
    let driving = async {
        driver.await;
        panic!("the driver ended by itself")
    };
    block_on(smol::future::or(work, driving))
}

#[test]
fn dropping_a_calls_future_cancels_the_call() {
    let port = Port::free();
    let (server, driver) = bind(&port);
    thread::spawn(|| block_on(driver));
    let page = Page::open(port.number(), "tab");

    drop(server.call("never_polled", "{}"));
    let mut call = Box::pin(server.call("status", "{}"));
    assert!(block_on(poll_once(&mut call)).is_none());
    let command = page.command();
    assert_eq!(command.name, "status");
    drop(call);
    page.assert_cancelled(&command);
    page.reply(&command, 1);
    page.assert_quiet();
}

#[test]
fn dropping_the_future_of_serve_cancels_its_clients_calls() {
    let port = Port::free();
    let (server, driver) = bind(&port);
    thread::spawn(|| block_on(driver));
    let page = Page::open(port.number(), "tab");

    let (near, far) = std::os::unix::net::UnixStream::pair().unwrap();
    wu_mcp_tests::Client::new(std::io::empty(), near.try_clone().unwrap()).begin("wu_status", "{}");
    let far = smol::Async::new(far).unwrap();
    let serving = async { panic!("{:?}", server.serve(&far, &far).await) };
    let (command, page) = block_on(smol::future::or(
        serving,
        unblock(|| (page.command(), page)),
    ));
    page.assert_cancelled(&command);
}

#[test]
fn it_runs_on_the_hosts_own_executor_and_starts_no_global_one() {
    let port = Port::free();
    let (server, driver) = bind(&port);
    let server = Rc::new(server);
    let number = port.number();
    let page = thread::spawn(move || {
        let page = Page::stock(number);
        let commands: Vec<_> = (0..100).map(|_| page.command()).collect();
        commands
            .iter()
            .rev()
            .for_each(|command| page.reply(command, &command.params["n"]));
        page.close_code()
    });

    let executor = LocalExecutor::new();
    let driver = executor.spawn(driver);
    block_on(executor.run(async {
        server.wait_for_page(PATIENCE).await.unwrap();
        let calls = Vec::from_iter((0..100).map(|n| {
            let server = server.clone();
            executor.spawn(async move { server.call("echo", &format!(r#"{{"n":{n}}}"#)).await })
        }));
        for (n, call) in calls.into_iter().enumerate() {
            assert_eq!(call.await.unwrap().as_str(), n.to_string());
        }
        server.close().await;
        driver.await;
    }));
    assert_eq!(page.join().unwrap(), 1001);

    // The threads of smol's global executor are named `smol-1`, `smol-2` and so on.
    #[cfg(target_os = "linux")]
    for task in std::fs::read_dir("/proc/self/task").unwrap().flatten() {
        let name = std::fs::read_to_string(task.path().join("comm")).unwrap_or_default();
        assert!(!name.starts_with("smol-"), "{name}");
    }
}

#[test]
fn dropping_the_driver_fails_calls_and_frees_the_port() {
    let port = Port::free();
    let (server, mut driver) = bind(&port);
    let number = port.number();
    let page = drive_until(&mut driver, unblock(move || Page::stock(number)));
    let mut call = Box::pin(server.call("status", "{}"));
    assert!(block_on(poll_once(&mut call)).is_none());
    drop(driver);
    let gives_up = async {
        smol::Timer::after(PATIENCE).await;
        panic!("the call hangs")
    };
    let error = block_on(smol::future::or(call, gives_up)).unwrap_err();
    assert!(matches!(
        error.kind(),
        ErrorKind::Closed | ErrorKind::Disconnected
    ));
    assert!(!port.is_open() && !server.is_connected());
    drop(page);
}

#[test]
fn a_busy_page_does_not_keep_the_hosts_executor_to_itself() {
    let port = Port::free();
    let (server, mut driver) = bind(&port);
    let number = port.number();
    let mut calls = Vec::from_iter((0..100).map(|_| Box::pin(server.call("status", "{}"))));
    let page = drive_until(&mut driver, unblock(move || Page::stock(number)));
    for call in &mut calls {
        assert!(block_on(poll_once(call)).is_none());
    }
    let (commands, page) = drive_until(
        &mut driver,
        unblock(|| ([(); 100].map(|()| page.command()), page)),
    );
    let replying = thread::spawn(move || {
        let result = format!("\"{}\"", "x".repeat(200_000));
        commands
            .iter()
            .for_each(|command| page.reply(command, &result));
        page
    });

    // Between two polls of the driver, a host's other tasks get their turn.
    eventually("all calls are done", || {
        block_on(poll_once(&mut driver));
        let done = calls
            .extract_if(.., |call| block_on(poll_once(call)).is_some())
            .count();
        assert!(
            done <= 10,
            "one poll of the driver took in {done} results of 200 kB"
        );
        calls.is_empty()
    });
    replying.join().unwrap();
}

/// Checked by the compiler: a host may move any of these to another thread.
#[allow(dead_code)]
fn futures_are_send(server: &Server, driver: Driver) -> impl Send {
    let serve = server.serve(smol::io::empty(), smol::io::sink());
    (
        driver,
        serve,
        server.call("", ""),
        server.run_command("", ""),
        server.wait_for_page(PATIENCE),
        server.next_event(),
        server.close(),
    )
}
