//! The relay's settings.

mod builder;
mod variables;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use core::time::Duration;

use crate::origin::{PROGRAM_ORIGIN, is_origin_allowed, web_host};

pub use builder::ConfigBuilder;
pub(crate) use builder::{LARGEST_PAYLOAD, LONGEST_CALL, SMALLEST_PAYLOAD};
pub use variables::VARIABLES_HELP;

/// Valid settings, from [`Config::from_vars`] or [`Config::builder`]. `Debug` hides the token.
#[derive(Clone, Debug)]
pub struct Config {
    token: Option<Token>,
    host: String,
    port: u16,
    timeout: Duration,
    auth_timeout: Duration,
    max_payload: usize,
    origins: Option<Vec<String>>,
    allowed_hosts: Vec<String>,
    profile: Profile,
    log_level: LogLevel,
    reload_grace: Duration,
    result_budget: usize,
    awaits_first_tab: bool,
    files: Option<String>,
    omitted: Vec<String>,
    max_calls: usize,
    max_queued_bytes: usize,
    max_line_bytes: usize,
    max_pending_sockets: usize,
}

/// Which tools are listed, and how results are shaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// WU's 18 tools and one page.
    Classic,
    /// Also page actions as tools, more tools, up to 8 pages, and results cut to a budget.
    Agent,
}

/// How much becomes an [`Event`](crate::Event). Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LogLevel {
    /// Nothing.
    Off,
    /// What keeps pages away until someone acts.
    Error,
    /// The port, pages and peers coming and going, and refusals.
    Info,
    /// Each command's name, never its arguments or its result.
    Debug,
}

impl Config {
    /// Starts from the defaults.
    pub fn builder() -> ConfigBuilder {
        ConfigBuilder::default()
    }

    /// Whether pages must prove that they have the token.
    pub fn requires_token(&self) -> bool {
        self.token.is_some()
    }

    /// The host as it was given.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The port as it was given; 0 lets the system choose.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// How long a page has to answer a command.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// How long a socket has to log in, counted from its accept.
    pub fn auth_timeout(&self) -> Duration {
        self.auth_timeout
    }

    /// The most bytes in one WebSocket message to or from a page.
    pub fn max_payload(&self) -> usize {
        self.max_payload
    }

    /// The allowed origins, or `None` for the loopback ones.
    pub fn origins(&self) -> Option<&[String]> {
        self.origins.as_deref()
    }

    /// The further names whose pages may connect, in lower case.
    pub fn allowed_hosts(&self) -> &[String] {
        &self.allowed_hosts
    }

    /// Which tools are listed.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// How much becomes an event.
    pub fn log_level(&self) -> LogLevel {
        self.log_level
    }

    /// How long calls wait for a page that is reloading.
    pub fn reload_grace(&self) -> Duration {
        self.reload_grace
    }

    /// The most characters in one part of a result, in the agent profile.
    pub fn result_budget(&self) -> usize {
        self.result_budget
    }

    pub(crate) fn awaits_first_tab(&self) -> bool {
        self.awaits_first_tab && self.is_agent()
    }

    /// For our own command line, which has its own wait. No part of the promised API.
    #[doc(hidden)]
    pub fn without_wait_for_first_tab(self) -> Self {
        Self {
            awaits_first_tab: false,
            ..self
        }
    }

    /// The host and port to listen on. Whoever listens there holds the port.
    pub fn listen_address(&self) -> (&str, u16) {
        // Were the resolver to choose, two relays could get one address each.
        let is_localhost = self.host.eq_ignore_ascii_case("localhost");
        let host = if is_localhost {
            "127.0.0.1"
        } else {
            self.host.trim_matches(['[', ']'])
        };
        (host, self.port)
    }

    /// Where the holder of `address` listens as well, since pages dial `localhost`.
    pub fn twin_address(&self, address: SocketAddr) -> Option<SocketAddr> {
        (address.ip() == Ipv4Addr::LOCALHOST).then(|| (Ipv6Addr::LOCALHOST, address.port()).into())
    }

    pub(crate) fn files(&self) -> Option<&str> {
        self.files.as_deref()
    }

    /// The names of the tools that are left out of the list.
    pub(crate) fn omitted(&self) -> &[String] {
        &self.omitted
    }

    /// Whether the tool named by these two parts is left out of the list.
    pub(crate) fn omits(&self, prefix: &str, rest: &str) -> bool {
        let is_it = |name: &String| name.strip_prefix(prefix) == Some(rest);
        self.is_agent() && self.omitted.iter().any(is_it)
    }

    pub(crate) fn max_calls(&self) -> usize {
        self.max_calls
    }

    pub(crate) fn max_queued_bytes(&self) -> usize {
        self.max_queued_bytes
    }

    pub(crate) fn max_line_bytes(&self) -> usize {
        self.max_line_bytes
    }

    pub(crate) fn max_pending_sockets(&self) -> usize {
        self.max_pending_sockets
    }

    pub(crate) fn token(&self) -> Option<&str> {
        self.token.as_ref().map(|token| token.0.as_str())
    }

    /// Whether a stranger's text holds the token, as it would from a page that mixed up its fields.
    pub(crate) fn is_given_away_by(&self, text: &str) -> bool {
        self.token().is_some_and(|token| {
            text.to_ascii_lowercase()
                .contains(&token.to_ascii_lowercase())
        })
    }

    pub(crate) fn allows_origin(&self, origin: &str) -> bool {
        origin == PROGRAM_ORIGIN
            || is_origin_allowed(origin, self.origins())
            || web_host(origin).is_some_and(|host| self.allowed_hosts.iter().any(|h| h == host))
    }

    pub(crate) fn is_agent(&self) -> bool {
        self.profile == Profile::Agent
    }

    fn listen_ip(&self) -> Option<IpAddr> {
        self.listen_address().0.parse().ok()
    }

    /// The loopback address at which the port's holder answers, if there is one.
    pub(crate) fn loopback_ip(&self) -> Option<IpAddr> {
        match self.listen_ip()? {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Some(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Some(Ipv6Addr::LOCALHOST.into()),
            ip => ip.is_loopback().then_some(ip),
        }
    }

    /// What a page passes to `connect`.
    pub(crate) fn page_url(&self, port: u16) -> String {
        format!("ws://{}", self.page_address(port))
    }

    pub(crate) fn page_address(&self, port: u16) -> String {
        match self.loopback_ip().or(self.listen_ip()) {
            Some(ip) => format!("{}", SocketAddr::new(ip, port)),
            None => format!("{}:{port}", self.host),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Token(pub String);

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<hidden>")
    }
}

/// A setting that is not valid, as one line that names it and says what is.
///
/// It never repeats the value, which could be the token pasted into the wrong place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    setting: &'static str,
    problem: String,
}

impl ConfigError {
    pub(crate) fn new(setting: &'static str, problem: impl Into<String>) -> Self {
        Self {
            setting,
            problem: problem.into(),
        }
    }

    /// For a binary that cannot listen on the configured address, for a reason other than its
    /// being taken. For our own binaries, and no part of the promised API.
    #[doc(hidden)]
    pub fn cannot_listen(cause: impl fmt::Display) -> Self {
        let rule =
            "and WU_MCP_PORT must name an address of this machine that this user may listen on";
        Self::new("WU_MCP_HOST", format!("{rule}: {cause}"))
    }

    /// The variable at fault, or the builder's method or the argument for a setting that has none.
    pub fn setting(&self) -> &'static str {
        self.setting
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.setting, self.problem)
    }
}

impl core::error::Error for ConfigError {}
