//! Why a call failed, in words that say what to do next.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::time::Duration;

use crate::json::Json;
use crate::text::is_plain_name;

/// Why a call gave no result. `Display` says what happened and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallError {
    kind: ErrorKind,
    may_have_run: bool,
    message: String,
}

/// The cause of a [`CallError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No page is connected.
    NoPage,
    /// Something that this relay cannot join holds the port.
    PortTaken,
    /// Several pages are connected and none is chosen, or the chosen one is not there.
    PageChoice,
    /// The page's script is not running.
    PageFrozen,
    /// Too many calls, or too many bytes, are waiting.
    Busy,
    /// The command or its result is over a limit.
    TooLarge,
    /// The page did not answer in time.
    Timeout,
    /// The link dropped before the page answered.
    Disconnected,
    /// The relay has shut down.
    Closed,
    /// The page answered with an error.
    Page,
    /// The page's bridge lacks the command, or the page has actions only.
    Unsupported,
    /// The parameters are not a JSON object.
    InvalidParams,
}

const MAY_HAVE_RUN: &str = "The command may have run: check the page's state before repeating it.";
pub(crate) const ACTIONS_ONLY: &str = "This page has actions only: it is a program, with no DOM. \
    Nothing ran. Use its app_* tools, or wu_list_actions and wu_execute_action.";
const RAISE_TIMEOUT: &str = "For slow work, raise WU_MCP_TIMEOUT.";

impl CallError {
    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the page may have acted on the command. If not, trying again is always safe.
    pub fn may_have_run(&self) -> bool {
        self.may_have_run
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn new(kind: ErrorKind, may_have_run: bool, message: impl Into<String>) -> Self {
        Self {
            kind,
            may_have_run,
            message: message.into(),
        }
    }

    pub(crate) fn unsent(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::new(kind, false, message)
    }

    pub(crate) fn unanswered(kind: ErrorKind, what_happened: &str) -> Self {
        Self::new(kind, true, format!("{what_happened} {MAY_HAVE_RUN}"))
    }

    pub(crate) fn timeout(after: Duration) -> Self {
        let ms = after.as_millis();
        let what = format!(
            "The command timed out: the page did not answer within {ms} ms. {RAISE_TIMEOUT}"
        );
        Self::unanswered(ErrorKind::Timeout, &what)
    }

    /// Corrects the remedy. The time-out may have been noticed by the holder, which cannot know it.
    pub(crate) fn with_own_timeout(mut self) -> Self {
        if self.kind == ErrorKind::Timeout {
            let remedy = "For slow work, give the call a longer time-out.";
            self.message = self.message.replace(RAISE_TIMEOUT, remedy);
        }
        self
    }

    pub(crate) fn froze(after: Duration) -> Self {
        let what = format!(
            "The command timed out after {} ms, because the page stopped responding: its tab is \
             showing a dialog, paused in a debugger, or frozen. Close the dialog or resume the tab.",
            after.as_millis()
        );
        Self::unanswered(ErrorKind::Timeout, &what)
    }

    pub(crate) fn closed(was_sent: bool) -> Self {
        match was_sent {
            true => Self::unanswered(
                ErrorKind::Closed,
                "The relay closed before the page answered.",
            ),
            false => Self::unsent(
                ErrorKind::Closed,
                "The relay has closed; the command was not sent.",
            ),
        }
    }

    pub(crate) fn frozen() -> Self {
        let message = "The page is not responding: its tab is paused in a debugger, frozen, or \
                       showing a dialog. The command was not sent. Resume the tab or close the \
                       dialog, then try again.";
        Self::unsent(ErrorKind::PageFrozen, message)
    }

    pub(crate) fn too_many_calls(limit: usize) -> Self {
        let message = format!(
            "The relay is busy: {limit} calls are already in flight. The command was not sent. \
             Wait for some to finish, then try again."
        );
        Self::unsent(ErrorKind::Busy, message)
    }

    pub(crate) fn too_many_bytes() -> Self {
        let message = "The relay is busy: too much is already waiting to reach the page. \
                       The command was not sent. Try again shortly.";
        Self::unsent(ErrorKind::Busy, message)
    }

    pub(crate) fn result_dropped() -> Self {
        let what = "The result was dropped, because too many earlier answers are still unread.";
        Self::unanswered(ErrorKind::Busy, what)
    }

    pub(crate) fn command_too_large(size: usize, limit: usize) -> Self {
        let message = format!(
            "The command is too large: {size} bytes, where WU_MCP_MAX_PAYLOAD allows {limit}. \
             It was not sent. Send less, or raise WU_MCP_MAX_PAYLOAD."
        );
        Self::unsent(ErrorKind::TooLarge, message)
    }

    pub(crate) fn reply_too_large(limit: usize) -> Self {
        let what = format!(
            "The page's link was closed over a message that is too large: WU_MCP_MAX_PAYLOAD \
             allows {limit} bytes. Ask for less, or raise WU_MCP_MAX_PAYLOAD."
        );
        Self::unanswered(ErrorKind::TooLarge, &what)
    }

    pub(crate) fn answer_too_large() -> Self {
        let what = "The result is too large: it would make a line of over 10 MiB, on which MCP \
                    clients hang up. Ask for less, or use WU_MCP_PROFILE=agent to read it in parts.";
        Self::unanswered(ErrorKind::TooLarge, what)
    }

    pub(crate) fn from_page(error: Json<'_>) -> Self {
        let message = &error.as_str().unwrap_or(error.text().into());
        let unknown = message.strip_prefix("Unknown command: ");
        if unknown.is_some_and(|command| is_plain_name(command, 100)) {
            return Self::unsupported(message);
        }
        Self::new(
            ErrorKind::Page,
            true,
            format!("The page reported an error: {message}"),
        )
    }

    pub(crate) fn unsupported(detail: &str) -> Self {
        let message = format!(
            "This page's bridge does not support that ({detail}). A stock WU page has only the \
             classic commands; connect it with the wu-mcp-bridge package to get the rest. If it \
             has that package, update it."
        );
        Self::unsent(ErrorKind::Unsupported, message)
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for CallError {}
