//! What a program offers, and what it is asked to do.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::ConfigError;
use crate::json::{IntoJson, Json, JsonBuf, object};
use crate::link::LONGEST_PAGE_ID;
use crate::text::is_plain_name;

/// Something that a program lets an agent do. In the agent profile it is the tool `app_NAME`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Action {
    name: String,
    description: String,
    parameters: String,
    is_read_only: bool,
}

impl Action {
    /// An action with no parameters. The description is for the agent.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            parameters: object! { "type": "object" }.into_text(),
            is_read_only: false,
        }
    }

    /// The JSON Schema of its parameters, as text or as a `serde_json::Value`. It only tells the
    /// agent what to send: the program must check what it gets.
    pub fn parameters(mut self, schema: impl ToString) -> Self {
        self.parameters = schema.to_string();
        self
    }

    /// Says that it changes nothing, so that a host need not ask its user first.
    pub fn read_only(mut self) -> Self {
        self.is_read_only = true;
        self
    }
}

/// One call of an action. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionCallId(pub(super) u64);

/// A call that the program is to start now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionCall {
    pub(super) id: ActionCallId,
    pub(super) action: String,
    pub(super) params: String,
}

impl ActionCall {
    /// The reason for a call whose handle is dropped. For our own runtimes, and no part of the
    /// promised API.
    #[doc(hidden)]
    pub const DROPPED: &str = "The program gave up the call without an answer. It may have run.";

    /// Names the call in its answer, its progress and its cancel.
    pub fn id(&self) -> ActionCallId {
        self.id
    }

    /// The name of one of the declared actions.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// A well-formed JSON object, which nothing has checked against the action's schema.
    pub fn params(&self) -> &str {
        &self.params
    }

    /// Reads the parameters into a type.
    pub fn parse<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T, serde_json::Error> {
        serde_json::from_str(&self.params)
    }
}

/// A page's id and its actions, once they are checked.
pub(crate) struct Declaration {
    pub id: String,
    /// Each action's name, and its entry in the list that a relay gets.
    pub actions: Vec<(String, JsonBuf)>,
}

impl Declaration {
    pub fn new(id: &str, actions: impl IntoIterator<Item = Action>) -> Result<Self, ConfigError> {
        if !is_plain_name(id, LONGEST_PAGE_ID) {
            let rule = "must be 1 to 64 characters of A-Z, a-z, 0-9, _ and -";
            return Err(ConfigError::new("id", rule));
        }
        let mut declared = Self {
            id: id.into(),
            actions: Vec::new(),
        };
        actions.into_iter().try_for_each(|one| declared.add(one))?;
        Ok(declared)
    }

    fn add(&mut self, action: Action) -> Result<(), ConfigError> {
        let name = action.name;
        let fault = |rule| ConfigError::new("actions", [rule, ", unlike \"", &name, "\""].concat());
        if name.is_empty() || self.has(&name) {
            return Err(fault("must each have a name of their own"));
        }
        let schema = Json::parse(&action.parameters).filter(|schema| schema.is_object());
        let entry = object! {
            "name": &*name,
            "description": action.description,
            "parameters": schema.ok_or_else(|| fault("must each have a JSON object as their schema"))?,
            "annotations": object! { "readOnlyHint": action.is_read_only },
        };
        let entry = entry.into_json();
        self.actions.push((name, entry));
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.actions.iter().any(|(known, _)| known == name)
    }
}
