//! All that exists only for older pages and older relays.
//!
//! | The other side | Lacks | So this relay |
//! |---|---|---|
//! | A stock WU page | The v2 login, and all optional frames | Takes [`v1_login`], and sends only the classic commands |
//! | The first release's page | The agent profile | Sends it no parameter that it would ignore |
//! | The first release's holder | `agent` in its reports | Renames a command that an old page must not run |
//! | A relay from before `ask` | `ask` and `go` | Does not ask it, and takes its lost calls to have run |
//! | A relay from before `Page` | A program's own origin | Names a program by [`STAND_IN_ORIGIN`], as the program does itself |

use alloc::borrow::Cow;

use super::absence::Absence;
use super::wire::proof::token_matches;
use crate::CallError;
use crate::json::Json;

/// What stands for a program's origin towards a relay that knows only those of the web.
pub(crate) const STAND_IN_ORIGIN: &str = "http://localhost";
const RENAMED: &str = "agent-";

/// For a page that knows the agent profile, and so runs a renamed command too.
pub(crate) fn plain_command_name(name: &str) -> &str {
    name.strip_prefix(RENAMED).unwrap_or(name)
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

impl Bridge {
    /// From the `stock` and `agent` that a holder, or a page's own login, gives.
    pub(super) fn of(is_stock: bool, has_agent: Option<bool>) -> Self {
        match (is_stock, has_agent) {
            (true, _) => Self::Stock,
            (false, Some(false)) => Self::Early,
            (false, None) => Self::Unknown,
            (false, Some(true)) => Self::Agent,
        }
    }

    /// Ours tells of its actions, and dials again when its link breaks.
    pub(super) fn is_ours(self) -> bool {
        self != Self::Stock
    }

    /// Whether it may be sent `$agent` among a command's parameters.
    pub(super) fn may_know_agent_profile(self) -> bool {
        self >= Self::Unknown
    }

    /// The name under which this page gets a command that only a bridge of `needs` runs in full.
    pub(super) fn name_for(self, command: &str, needs: Self) -> Result<Cow<'_, str>, CallError> {
        match (self, needs) {
            // A page that lacks the feature knows no command by this name, and so runs nothing.
            (Self::Unknown, Self::Agent) => Ok([RENAMED, command].concat().into()),
            _ if self >= needs => Ok(command.into()),
            _ => Err(CallError::unsupported(
                "it would ignore some of these arguments",
            )),
        }
    }
}

/// The age of the relay at the other end of a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RelayRelease {
    /// As a peer it answers no `ask`. As a holder it passes each call on at once.
    BeforeAsk,
    Current,
}

impl RelayRelease {
    /// From the `ask` of a peer's call or of a holder's `ready`.
    pub fn of(ask: Option<Json<'_>>) -> Self {
        match ask.is_some_and(Json::is_truthy) {
            true => Self::Current,
            false => Self::BeforeAsk,
        }
    }

    pub fn knows_ask(self) -> bool {
        self == Self::Current
    }
}

/// Checks the login of a stock page, in which the token itself is sent.
pub(super) fn v1_login(frame: Json<'_>, token: &str) -> Result<(), Absence> {
    let [sent] = frame.fields(["token"]);
    let sent = sent.and_then(Json::as_str).ok_or(Absence::PageHasNoToken)?;
    token_matches(&sent, token)
        .then_some(())
        .ok_or(Absence::WrongToken)
}

#[cfg(test)]
mod tests {
    use super::Bridge::{Agent, Early, Stock, Unknown};
    use super::*;

    #[test]
    fn no_page_runs_a_command_of_which_it_would_ignore_a_part() {
        let names =
            |needs| [Stock, Early, Unknown, Agent].map(|page| page.name_for("a", needs).ok());
        let [plain, renamed] = ["a", "agent-a"].map(|name| move || Some(Cow::from(name)));
        assert_eq!(names(Stock), [plain(), plain(), plain(), plain()]);
        assert_eq!(names(Early), [None, plain(), plain(), plain()]);
        assert_eq!(names(Agent), [None, None, renamed(), plain()]);
    }

    #[test]
    fn a_page_behind_an_old_holder_is_offered_the_agent_profile() {
        let reports = [
            (true, None),
            (false, Some(false)),
            (false, None),
            (false, Some(true)),
        ];
        let bridges = reports.map(|(stock, agent)| Bridge::of(stock, agent));
        assert_eq!(bridges, [Stock, Early, Unknown, Agent]);
        assert_eq!(
            bridges.map(Bridge::may_know_agent_profile),
            [false, false, true, true]
        );
        assert_eq!(bridges.map(Bridge::is_ours), [false, true, true, true]);
    }
}
