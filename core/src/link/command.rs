//! A command, and the frame in which a page of each age gets it.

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
    /// An older page would ignore some of the parameters and report success.
    pub needs: Bridge,
}

/// What a page understands. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bridge {
    /// WU's own.
    Stock,
    /// Ours, without the feature `agent`.
    Early,
    /// Ours, behind a holder that is too old to say whether it has that feature.
    Untold,
    /// It settles acts, and itself refuses a parameter that it does not know.
    Agent,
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
            needs: Bridge::Stock,
        }
    }

    /// The frame without its closing brace. Only the name and the parameters cross every holder,
    /// so all that the page must know is in those two.
    pub(super) fn open_frame(&self, id: CallId, bridge: Bridge) -> Result<String, CallError> {
        // A page that lacks the feature knows no command by this name, and so runs nothing.
        let is_guarded = (bridge, self.needs) == (Bridge::Untold, Bridge::Agent);
        if bridge < self.needs && !is_guarded {
            return Err(CallError::unsupported(
                "it would ignore some of these arguments",
            ));
        }
        let mut frame = String::with_capacity(self.params.len() + 128);
        _ = write!(frame, r#"{{"id":"{}","command":"#, id.0);
        match is_plain_name(self.name, usize::MAX) {
            true if is_guarded => frame.extend(["\"agent-", self.name, "\""]),
            true => frame.extend(["\"", self.name, "\""]),
            false => frame.push_str(&quoted(self.name)),
        }
        frame.push_str(r#","params":"#);
        match self.params.strip_prefix('{') {
            Some(members) if self.is_agent && bridge >= Bridge::Untold => {
                let comma = if members == "}" { "" } else { "," };
                frame.extend([r#"{"$agent":true"#, comma, members]);
            }
            _ => frame.push_str(self.params),
        }
        Ok(frame)
    }
}
