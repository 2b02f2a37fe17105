//! Why no page is connected.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use super::dev_servers::DevServers;

const UNTRIED: &str = "No page has tried to connect.";

/// The last thing that a page did here, other than log in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Absence {
    Untried,
    /// With the origin, where it is fit to show.
    Origin(Option<String>),
    WrongToken,
    PageHasNoToken,
    RelayHasNoToken,
    NotUnderstood,
    NoLogin,
    Left,
    /// In the words of the relay that holds the port.
    Reported(String),
}

impl Absence {
    /// `init` chooses the agent profile, and there a plugin connects the page with no code in the app.
    pub fn explain_to_agent(&self, dev_servers: &DevServers) -> String {
        let words = self.to_string();
        // By its words, since that is all that a holder reports.
        let is = |other: Self| words == other.to_string();
        if !dev_servers.all().is_empty() {
            let cause = if is(Self::Untried) { UNTRIED } else { &words };
            let place = match dev_servers.urls() {
                urls if urls.is_empty() => urls,
                urls => format!(" at {urls}"),
            };
            let troubles = dev_servers.troubles();
            return format!(
                "{cause}{troubles} The dev server is running{place}, so wu_open can open the app \
                 in a browser of its own."
            );
        }
        let no_server = match dev_servers.is_holder_too_old() {
            true => "",
            false => " No dev server is logged in.",
        };
        match () {
            () if is(Self::Untried) => format!(
                "{UNTRIED}{no_server} Start the dev server, and open or reload the app on localhost. \
                 If it is open, the dev server's terminal or `wu-mcp-server doctor` may say why."
            ),
            () if is(Self::Left) => words + no_server,
            () => words,
        }
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Untried => {
                "No page has tried to connect. Open the app in a browser, and have it call \
                 wu.mcp.connect(url, {token})."
            }
            Self::Origin(Some(origin)) => {
                return write!(
                    f,
                    "A page was refused because its Origin, {origin}, is not allowed. \
                     If that is your app, add it to WU_MCP_ORIGINS, or allow its name with \
                     `wu-mcp-server init --allow-host NAME`."
                );
            }
            Self::Origin(None) => {
                "A connection was refused because its Origin was missing, null or malformed. Serve \
                 the app over http(s), not from a file, at an origin that WU_MCP_ORIGINS allows."
            }
            Self::WrongToken => {
                "A page tried with the wrong token. Give it the relay's WU_MCP_TOKEN, and reload it."
            }
            Self::PageHasNoToken => {
                "A page tried with no token, but this relay requires one. Give it the relay's \
                 WU_MCP_TOKEN, and reload it."
            }
            Self::RelayHasNoToken => {
                "A page tried with a token, but this relay has none. Set WU_MCP_TOKEN to the \
                 page's token, or connect the page with {insecure: true}."
            }
            Self::NotUnderstood => {
                "A page tried, but its login was not understood. Connect it with the wu-mcp-bridge \
                 package; a WU 4 page needs createBridge(wu) from there."
            }
            Self::NoLogin => {
                "A page opened a socket but did not log in within WU_MCP_AUTH_TIMEOUT. Check that \
                 it passes the token to wu.mcp.connect."
            }
            Self::Left => {
                "The page left: its tab was closed, went elsewhere or disconnected. Open or reload \
                 the app."
            }
            Self::Reported(words) => words,
        })
    }
}
