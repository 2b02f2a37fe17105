//! How one direct call differs from the usual.

use core::time::Duration;

/// For [`Relay::call_with`](crate::Relay::call_with). The default is a plain call.
///
/// ```
/// use std::time::Duration;
///
/// let options = wu_mcp_core::CallOptions::new().settle(true).timeout(Duration::from_secs(90));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct CallOptions {
    pub(crate) timeout: Option<Duration>,
    pub(crate) settles: bool,
}

impl CallOptions {
    /// Those of a plain call.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long the page has to answer, in place of [`Config::timeout`](crate::Config::timeout) and
    /// any wait that the parameters ask for. More than 10 minutes counts as 10 minutes.
    ///
    /// It counts from when the command is sent, and starts again with each report of progress.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Runs the command as the agent profile does, whichever profile the relay has.
    ///
    /// An act then waits for its target and for what it sets off, reports `changes`, and is followed
    /// into a document that it loads. A read goes on across a reload. A page that cannot do so runs
    /// nothing, and the call fails as [`Unsupported`](crate::ErrorKind::Unsupported).
    pub fn settle(mut self, settles: bool) -> Self {
        self.settles = settles;
        self
    }
}
