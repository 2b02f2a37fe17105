//! A command, and the frame in which a page gets it.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use crate::json::{IntoJson, Json, Members, object};
use crate::link::legacy::Bridge;
use crate::{CallError, CallId};

/// All of a usual command's frame but its parameters.
const FRAME_ROOM: usize = 128;

#[derive(Clone, Copy)]
pub(crate) struct Command<'a> {
    pub name: &'a str,
    /// An object.
    pub params: Json<'a>,
    pub timeout: Duration,
    /// The page for this call alone, in place of the client's own.
    pub page: Option<&'a str>,
    /// It goes to a dev server, and to no page.
    pub is_for_dev_server: bool,
    /// Asks for the agent profile's behaviour, where the page has it.
    pub is_agent: bool,
    /// By this a page in the agent profile tells its clients apart, whichever relay each is on.
    pub client_tag: Option<u32>,
    /// A page in the agent profile may stop reading after so many characters.
    pub enough: Option<usize>,
    /// An older page would ignore some of the parameters and report success.
    pub needs: Bridge,
}

/// A command in the words that one page understands. Only the name and the parameters cross every
/// holder, so all that the page must know is in those two.
pub(crate) struct PageCommand<'a> {
    name: Cow<'a, str>,
    params: Json<'a>,
    is_agent: bool,
    client_tag: Option<u32>,
    enough: Option<usize>,
}

impl<'a> Command<'a> {
    /// One that is passed on as it is.
    pub fn verbatim(name: &'a str, params: Json<'a>, timeout: Duration) -> Self {
        Self {
            name,
            params,
            timeout,
            page: None,
            is_for_dev_server: false,
            is_agent: false,
            client_tag: None,
            enough: None,
            needs: Bridge::Stock,
        }
    }

    pub fn for_bridge(&self, bridge: Bridge) -> Result<PageCommand<'a>, CallError> {
        Ok(PageCommand {
            name: bridge.name_for(self.name, self.needs)?,
            params: self.params,
            is_agent: self.is_agent && bridge.may_know_agent_profile(),
            client_tag: self.client_tag,
            enough: self.enough,
        })
    }
}

impl<'a> PageCommand<'a> {
    pub fn verbatim(name: Cow<'a, str>, params: Json<'a>) -> Self {
        Self {
            name,
            params,
            is_agent: false,
            client_tag: None,
            enough: None,
        }
    }

    pub fn as_command(&self, timeout: Duration) -> Command<'_> {
        Command::verbatim(&self.name, self.params, timeout)
    }

    /// `more` follows the command's own members.
    pub fn frame(&self, id: CallId, more: impl Members) -> String {
        let frame = object! { "id": id, "command": &*self.name, "params": Params(self), ..more };
        frame.into_text_of_size(self.params.text().len() + FRAME_ROOM)
    }
}

struct Params<'a>(&'a PageCommand<'a>);

impl IntoJson for Params<'_> {
    fn write(self, out: &mut Vec<u8>) {
        let PageCommand {
            params,
            is_agent,
            client_tag,
            enough,
            ..
        } = *self.0;
        match is_agent {
            true => object! { "$agent": true, "$client"?: client_tag.map(u64::from), "$enough"?: enough, ..params }
                .write(out),
            false => params.write(out),
        }
    }
}
