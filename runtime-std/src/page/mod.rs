//! A program as the page, with its link on threads of its own.

mod link;

use std::sync::Arc;
use std::{fmt, io, ops};

use wu_mcp_core::{Action, ActionCall, Config, LoginError};

use self::link::Link;

/// Offers a program's actions to agents, through the relay that a [`Config`] names.
///
/// It dials until it finds the relay, and again whenever the link breaks. Dropping it closes it.
///
/// ```no_run
/// use wu_mcp_std::{Action, Page, load_config};
///
/// let ring = Action::new("ring", "Rings the bell");
/// let page = Page::connect(load_config()?, "door", [ring])?;
/// while let Some(call) = page.next_call()? {
///     println!("Ding dong");
///     call.answer("null");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Page(Arc<Link>);

/// A call that the program is to start now. It may move to another thread.
///
/// Dropping it unanswered fails the call. Keeping it for ever holds up no other.
#[must_use = "dropping a call fails it"]
pub struct Call {
    call: ActionCall,
    link: Arc<Link>,
}

impl Page {
    /// Starts to dial, and returns at once. `id` names the page to agents: 1 to 64 characters of
    /// `[A-Za-z0-9_-]`. An id or an action that is not valid gives [`io::ErrorKind::InvalidInput`].
    pub fn connect(
        config: Config,
        id: &str,
        actions: impl IntoIterator<Item = Action>,
    ) -> io::Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        let page = wu_mcp_core::Page::new(config, seed, id, actions);
        Link::start(page.map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?)
            .map(Self)
    }

    /// Waits for the next call. Gives `None` once the page is closed, and an error if the login has
    /// failed. Any number of threads may wait at once.
    pub fn next_call(&self) -> Result<Option<Call>, LoginError> {
        let call = self.0.wait_for(|page, now| match page.error() {
            Some(error) => Some(Err(error)),
            None if page.is_finished() => Some(Ok(None)),
            None => page.poll_call(now).map(|call| Ok(Some(call))),
        })?;
        let link = Arc::clone(&self.0);
        Ok(call.map(|call| Call { call, link }))
    }

    /// Whether a relay has let the page in, and the link still stands.
    pub fn is_connected(&self) -> bool {
        self.0.look(wu_mcp_core::Page::is_connected)
    }

    /// Cancels every call, sends the answers already given and says goodbye: at most half a second.
    pub fn close(&self) {
        self.0.with(|page, now| page.shut_down(now));
        self.0.wait_for(|page, _| page.is_finished().then_some(()));
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.close();
    }
}

impl Call {
    /// Ends the call with its result, as JSON text or as a `serde_json::Value`.
    pub fn answer(self, result: impl ToString) {
        self.end(Ok(&result.to_string()));
    }

    /// Ends the call with the reason why it failed.
    pub fn fail(self, reason: impl ToString) {
        self.end(Err(&reason.to_string()));
    }

    /// Tells how far it has come, which also starts its time-out again. `done` should rise.
    pub fn report_progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        (self.link).with(|page, _| page.report_progress(self.id(), done, total, message));
    }

    /// Whether it is no longer wanted: it was cancelled, it timed out, or the link broke.
    pub fn is_cancelled(&self) -> bool {
        self.link.look(|page| !page.is_wanted(self.id()))
    }

    /// Waits until [`is_cancelled`](Self::is_cancelled).
    pub fn wait_for_cancel(&self) {
        (self.link).wait_for(|page, _| (!page.is_wanted(self.id())).then_some(()));
    }

    fn end(&self, outcome: Result<&str, &str>) {
        self.link.with(|page, _| page.answer(self.id(), outcome));
    }
}

impl ops::Deref for Call {
    type Target = ActionCall;

    fn deref(&self) -> &ActionCall {
        &self.call
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.end(Err(ActionCall::DROPPED));
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.look(|page| page.fmt(f))
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.call.fmt(f)
    }
}
