//! A page inside the relay, with no socket and no login.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::Relay;
use crate::page::{Declaration, Responder};
use crate::{Action, ActionCall, ActionCallId, Config, ConfigError, Outgoing};

/// The page of [`Relay::with_page`], at one moment. It takes calls as a [`Page`](crate::Page) does.
///
/// ```
/// use std::time::Duration;
/// use wu_mcp_core::{Action, Config, Profile, Relay};
///
/// let config = Config::builder().insecure(true).profile(Profile::Agent).build()?;
/// let read = Action::new("read", "Gives the temperature").read_only();
/// let mut relay = Relay::with_page(config, [7; 32], "sensor", [read])?;
/// let (client, now) = (relay.open_client(), Duration::ZERO);
///
/// let line = br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"app_read"}}
/// "#;
/// assert_eq!(relay.handle_input(now, client, line), line.len());
/// let mut page = relay.own_page(now).unwrap();
/// while let Some(call) = page.poll_call() {
///     page.answer(call.id(), Ok(r#"{"celsius":21}"#));
/// }
/// let mut output = Vec::new();
/// relay.poll_output(client, &mut output);
/// assert!(String::from_utf8(output)?.contains("celsius"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OwnPage<'a> {
    relay: &'a mut Relay,
    now: Duration,
}

impl Relay {
    /// A relay that holds a page of its own, so that a program serves its actions over MCP with no
    /// socket. `id` and `actions` are as for [`Page::new`](crate::Page::new).
    ///
    /// It may also listen for other pages, but it cannot [share a port](Self::share_port).
    pub fn with_page(
        config: Config,
        seed: [u8; 32],
        id: &str,
        actions: impl IntoIterator<Item = Action>,
    ) -> Result<Self, ConfigError> {
        let mut responder = Responder::new(&config, Declaration::new(id, actions)?);
        responder.begin(config.max_payload(), usize::MAX);
        let mut relay = Self::new(config, seed);
        relay.own_page = Some(Box::new(responder));
        relay.step(Duration::ZERO, |relay| relay.link.add_own_page(id));
        relay.exchange_with_own_page(Duration::ZERO);
        Ok(relay)
    }

    /// The page of [`with_page`](Self::with_page). Look at it at
    /// [`Task::OwnPage`](crate::Task::OwnPage), and whenever you have an answer. Take it anew after
    /// slow work, so that a call whose time has run out meanwhile never starts.
    pub fn own_page(&mut self, now: Duration) -> Option<OwnPage<'_>> {
        self.own_page.as_ref()?;
        if self.poll_timeout().is_some_and(|deadline| deadline <= now) {
            self.handle_timeout(now);
        }
        self.exchange_with_own_page(now);
        Some(OwnPage { relay: self, now })
    }

    /// Passes frames both ways until neither side has any.
    fn exchange_with_own_page(&mut self, now: Duration) {
        while let Some(responder) = &mut self.own_page {
            let Some(socket) = self.link.own_socket() else {
                return responder.end();
            };
            if let Some(text) = responder.poll_frame() {
                self.step(now, |relay| {
                    let delivery = relay.link.handle_page_text(socket, &text);
                    relay.take_delivery(delivery);
                });
            } else if let Some(Outgoing::Text(text)) = self.link.poll_frame(socket) {
                responder.handle_text(now, &text);
            } else {
                return;
            }
        }
    }
}

impl OwnPage<'_> {
    /// The next call to start.
    pub fn poll_call(&mut self) -> Option<ActionCall> {
        self.relay.own_page.as_mut()?.poll_call(self.now)
    }

    /// As [`Page::answer`](crate::Page::answer).
    pub fn answer(&mut self, call: ActionCallId, outcome: Result<&str, &str>) {
        self.send(|responder| responder.answer(call, outcome));
    }

    /// As [`Page::report_progress`](crate::Page::report_progress).
    pub fn report_progress(
        &mut self,
        call: ActionCallId,
        done: f64,
        total: Option<f64>,
        message: Option<&str>,
    ) {
        self.send(|responder| responder.report_progress(call, done, total, message));
    }

    /// As [`Page::poll_cancel`](crate::Page::poll_cancel).
    pub fn poll_cancel(&mut self) -> Option<ActionCallId> {
        self.relay.own_page.as_mut()?.poll_cancel()
    }

    fn send(&mut self, write: impl FnOnce(&mut Responder)) {
        if let Some(responder) = &mut self.relay.own_page {
            write(responder);
        }
        self.relay.exchange_with_own_page(self.now);
    }
}

impl fmt::Debug for OwnPage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnPage").finish_non_exhaustive()
    }
}
