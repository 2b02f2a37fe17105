mod calls;
mod configuration;
mod lifecycle;
mod program;
mod serving;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use library::*;
use serde_json::json;
// The libraries have a `Page` too.
use wu_mcp_tests::{Page, *};

use super::{Server, library, serve};

/// A token, a port that the system picks, and time-outs that no test reaches.
fn config() -> ConfigBuilder {
    Config::builder()
        .token(TOKEN)
        .port(0)
        .timeout(PATIENCE * 2)
        .auth_timeout(PATIENCE * 2)
}

fn bind(config: ConfigBuilder) -> Arc<Server> {
    Arc::new(Server::bind(config.build().unwrap()).unwrap())
}

fn linked(config: ConfigBuilder) -> (Arc<Server>, Page) {
    let server = bind(config);
    let page = Page::open(server.local_addr().port(), "tab");
    (server, page)
}

/// Work on a thread of its own, so that a library that hangs fails the test and cannot hang it.
struct Background<T>(JoinHandle<T>);

impl<T: Send + 'static> Background<T> {
    fn start(server: &Arc<Server>, work: impl FnOnce(&Server) -> T + Send + 'static) -> Self {
        let server = server.clone();
        Self(thread::spawn(move || work(&server)))
    }

    #[track_caller]
    fn finish(self) -> T {
        eventually("the library returns", || self.0.is_finished());
        self.0.join().unwrap()
    }
}

/// Begins a call, and waits until `page` has it.
fn begin(server: &Arc<Server>, page: &Page) -> (Background<Result<Reply, CallError>>, Command) {
    (
        Background::start(server, |server| server.call("status", "{}")),
        page.command(),
    )
}

#[track_caller]
fn assert_reaches(server: &Arc<Server>, page: &Page) {
    let (call, command) = begin(server, page);
    page.reply(&command, 1);
    assert_eq!(call.finish().unwrap().as_str(), "1");
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(
    outcome: Result<T, CallError>,
    kind: ErrorKind,
    may_have_run: bool,
) {
    let error = outcome.unwrap_err();
    assert_eq!(
        (error.kind(), error.may_have_run()),
        (kind, may_have_run),
        "{error}"
    );
}
