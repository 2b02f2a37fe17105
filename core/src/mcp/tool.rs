//! What an entry of the catalog can say of a tool.

use core::time::Duration;

use super::params::Params;
use crate::json::Json;
use crate::link::Bridge;

#[derive(Clone, Copy)]
pub(super) struct Tool {
    /// The bridge's command. The tool's name is this after `wu_`.
    pub command: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub since: Since,
    pub effect: Effect,
    pub answerer: Answerer,
    pub arguments: &'static [Argument],
    /// What a schema could state only with a top-level `anyOf`, which hosts reject.
    pub rules: &'static [Rule],
    /// The argument for which the page may wait on top of the time-out, and its default in ms.
    pub waits: Option<(&'static str, u64)>,
}

/// Where a tool or an argument is offered, and the oldest page that knows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Since {
    /// In both profiles.
    Classic,
    /// In the agent profile.
    Agent(Bridge),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Safe to repeat, so in the agent profile it goes on across a reload.
    Reads,
    Changes,
    /// Changes the page as a person does. In the agent profile it settles, in the next document if
    /// it loads one.
    Acts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answerer {
    Page,
    DevServer,
    Connection,
    Pages,
    HeldResults,
    /// Its steps' own answerers, one after the other.
    Flow,
}

#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
    pub is_required: bool,
    pub since: Since,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Any string, the empty one too.
    Text,
    /// A string that is not empty. Where it is optional, an empty one means absent.
    Name,
    EventName,
    StorePath,
    Choice(&'static [&'static str]),
    Integer(u64, u64),
    Fraction,
    Number,
    Bool,
    Object,
    TextList,
    ChoiceList(&'static [&'static str]),
    /// Objects, each with a `selector` and a `value`.
    Fields,
    /// The relay gathers them, and sends them ahead of the command.
    Files,
    /// Objects, each with a `tool` and its `args`.
    Steps,
    Any,
    /// Any JSON. Where the named argument is given, `null` is a value and does not mean absent.
    ValueAt(&'static str),
}

pub(super) enum Rule {
    AtLeastOne(&'static [&'static str]),
    Together(&'static str, &'static str),
    Apart(&'static str, &'static str),
}

pub(super) const fn optional(
    name: &'static str,
    kind: Kind,
    description: &'static str,
) -> Argument {
    Argument {
        name,
        kind,
        description,
        is_required: false,
        since: Since::Classic,
    }
}

pub(super) const fn required(
    name: &'static str,
    kind: Kind,
    description: &'static str,
) -> Argument {
    Argument {
        is_required: true,
        ..optional(name, kind, description)
    }
}

impl Argument {
    /// Offered in the agent profile alone, and refused for a page older than `bridge`.
    pub const fn needing(self, bridge: Bridge) -> Self {
        Self {
            since: Since::Agent(bridge),
            ..self
        }
    }
}

impl Since {
    pub fn is_offered(self, is_agent: bool) -> bool {
        is_agent || self == Self::Classic
    }

    pub fn bridge(self) -> Bridge {
        match self {
            Self::Classic => Bridge::Stock,
            Self::Agent(bridge) => bridge,
        }
    }
}

/// The relay's own too. It says whose console is meant.
pub(super) const SOURCE: Argument = optional(
    "source",
    Kind::Choice(&["page", "server"]),
    "server: the dev server's log",
)
.needing(Bridge::Stock);

/// The relay's own, and never sent on.
pub(super) const PAGE: Argument = optional("page", Kind::Name, "Tab id").needing(Bridge::Stock);

pub(super) const MOST_STEPS: usize = 50;

const SETTLE: (&str, u64) = ("settle", 3000);
const HOLD: (&str, u64) = ("hold", 0);
/// How long the page waits for an act's target.
const TARGET_WAIT: Duration = Duration::from_secs(2);

static OF_EVERY_ACT: [Argument; 3] = [
    optional(SETTLE.0, Kind::Integer(0, 30_000), "Max ms").needing(Bridge::Agent),
    optional(
        "dialog",
        Kind::Choice(&["accept", "dismiss"]),
        "For confirm()",
    )
    .needing(Bridge::Agent),
    optional("promptText", Kind::Text, "For prompt()").needing(Bridge::Agent),
];

impl Tool {
    /// Its own, then those that follow from its effect and from who answers.
    pub fn arguments(&self, is_agent: bool) -> impl Iterator<Item = &'static Argument> + Clone {
        let of_acts = OF_EVERY_ACT.iter().filter(|_| self.effect == Effect::Acts);
        let page = matches!(self.answerer, Answerer::Page | Answerer::Flow).then_some(&PAGE);
        let all = self.arguments.iter().chain(of_acts).chain(page);
        all.filter(move |argument| argument.since.is_offered(is_agent))
    }

    pub fn has_files(&self) -> bool {
        self.arguments
            .iter()
            .any(|argument| matches!(argument.kind, Kind::Files))
    }

    /// How long the page may wait by design, given these parameters.
    pub fn waiting_time(&self, params: &Params<'_>, is_agent: bool) -> Duration {
        let time_in = |(name, usual): (&str, u64)| {
            let given = params.get(name).and_then(Json::as_number);
            Duration::from_millis(given.map_or(usual, |ms| ms as u64))
        };
        match self.effect {
            Effect::Acts if is_agent => TARGET_WAIT + time_in(SETTLE) + time_in(HOLD),
            Effect::Acts => time_in(HOLD),
            _ => self.waits.map(time_in).unwrap_or_default(),
        }
    }
}
