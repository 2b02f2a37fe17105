//! A copy of a command that may yet have to be sent.

use alloc::string::String;
use core::time::Duration;

use crate::json::{IntoJson, JsonBuf};
use crate::link::legacy::Bridge;
use crate::link::wire::command::Command;

pub(in crate::link) struct SavedCommand {
    name: String,
    params: JsonBuf,
    timeout: Duration,
    is_for_dev_server: bool,
    is_agent: bool,
    client_tag: Option<u32>,
    enough: Option<usize>,
    needs: Bridge,
    /// The page that the call names, or else the client's when it began. A later choice must not
    /// redirect it.
    choice: Option<String>,
    names_its_page: bool,
    wait_until: Duration,
}

impl SavedCommand {
    pub(super) fn new(command: &Command<'_>, choice: Option<&str>, wait_until: Duration) -> Self {
        Self {
            name: command.name.into(),
            params: command.params.into_json(),
            timeout: command.timeout,
            is_for_dev_server: command.is_for_dev_server,
            is_agent: command.is_agent,
            client_tag: command.client_tag,
            enough: command.enough,
            needs: command.needs,
            choice: choice.map(Into::into),
            names_its_page: command.page.is_some(),
            wait_until,
        }
    }

    pub fn command(&self) -> Command<'_> {
        Command {
            name: &self.name,
            params: self.params.as_json(),
            timeout: self.timeout,
            page: self.choice().filter(|_| self.names_its_page),
            is_for_dev_server: self.is_for_dev_server,
            is_agent: self.is_agent,
            client_tag: self.client_tag,
            enough: self.enough,
            needs: self.needs,
        }
    }

    pub fn choice(&self) -> Option<&str> {
        self.choice.as_deref()
    }

    /// When it stops waiting for a page.
    pub(super) fn wait_until(&self) -> Duration {
        self.wait_until
    }

    pub(super) fn size(&self) -> usize {
        self.name.len() + self.params.size()
    }
}
