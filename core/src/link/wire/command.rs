//! A command, and the frame in which a page of each age gets it.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use core::fmt::Write;
use core::time::Duration;

use crate::json::quoted;
use crate::text::is_plain_name;
use crate::{CallError, CallId};

#[derive(Clone, Copy)]
pub(crate) struct Command<'a> {
    pub name: &'a str,
    /// A JSON object.
    pub params: &'a str,
    pub timeout: Duration,
    /// The page for this call alone, in place of the client's own.
    pub page: Option<&'a str>,
    /// Asks for the agent profile's behaviour, where the page has it.
    pub is_agent: bool,
    /// By this a page in the agent profile tells its clients apart, whichever relay each is on.
    pub client_tag: Option<u32>,
    /// An older page would ignore some of the parameters and report success.
    pub needs: Bridge,
}

/// What a page understands. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bridge {
    /// WU's own.
    Stock,
    /// Ours, without the feature `agent`.
    Early,
    /// Ours, behind a holder that is too old to say whether it has that feature.
    Unknown,
    /// It settles acts, and itself refuses a parameter that it does not know.
    Agent,
}

/// A command in the words that one page understands. Only the name and the parameters cross every
/// holder, so all that the page must know is in those two.
#[derive(Debug, PartialEq)]
pub(crate) struct PageCommand<'a> {
    name: Cow<'a, str>,
    params: &'a str,
    is_agent: bool,
    client_tag: Option<u32>,
}

impl<'a> Command<'a> {
    /// One that is passed on as it is.
    pub fn verbatim(name: &'a str, params: &'a str, timeout: Duration) -> Self {
        Self {
            name,
            params,
            timeout,
            page: None,
            is_agent: false,
            client_tag: None,
            needs: Bridge::Stock,
        }
    }

    pub fn for_bridge(&self, bridge: Bridge) -> Result<PageCommand<'a>, CallError> {
        let name = match (bridge, self.needs) {
            // A page that lacks the feature knows no command by this name, and so runs nothing.
            (Bridge::Unknown, Bridge::Agent) => ["agent-", self.name].concat().into(),
            _ if bridge >= self.needs => self.name.into(),
            _ => {
                return Err(CallError::unsupported(
                    "it would ignore some of these arguments",
                ));
            }
        };
        Ok(PageCommand {
            name,
            params: self.params,
            is_agent: self.is_agent && bridge >= Bridge::Unknown,
            client_tag: self.client_tag,
        })
    }
}

impl<'a> PageCommand<'a> {
    pub fn verbatim(name: Cow<'a, str>, params: &'a str) -> Self {
        Self {
            name,
            params,
            is_agent: false,
            client_tag: None,
        }
    }

    pub fn as_command(&self, timeout: Duration) -> Command<'_> {
        Command::verbatim(&self.name, self.params, timeout)
    }

    /// What the frame of this call begins with, and no other command's.
    pub fn opening(id: CallId) -> String {
        format!(r#"{{"id":"{}","command":"#, id.0)
    }

    /// The frame without its closing brace.
    pub fn open_frame(&self, id: CallId) -> String {
        let mut frame = String::with_capacity(self.params.len() + 128);
        _ = write!(frame, r#"{{"id":"{}","command":"#, id.0);
        match is_plain_name(&self.name, usize::MAX) {
            true => frame.extend(["\"", &self.name, "\""]),
            false => frame.push_str(&quoted(&self.name)),
        }
        frame.push_str(r#","params":"#);
        match self.params.strip_prefix('{') {
            Some(members) if self.is_agent => {
                let comma = if members == "}" { "" } else { "," };
                frame.push_str(r#"{"$agent":true"#);
                if let Some(tag) = self.client_tag {
                    _ = write!(frame, r#","$client":{tag}"#);
                }
                frame.extend([comma, members]);
            }
            _ => frame.push_str(self.params),
        }
        frame
    }
}
