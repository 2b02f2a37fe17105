//! Defaults, and what is valid.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::{Config, ConfigError, LogLevel, Profile, Token};
use crate::origin;

pub(crate) const SMALLEST_PAYLOAD: usize = 1024;
pub(crate) const LARGEST_PAYLOAD: usize = 16 << 20;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(300);
/// A wait adds its own time to the longest setting.
pub(crate) const LONGEST_CALL: Duration = LONGEST_TIMEOUT.saturating_mul(2);

/// A numeric setting's name, bounds and unit.
pub(super) struct Range(pub &'static str, u128, u128, &'static str);

pub(super) const PORT: Range = Range("WU_MCP_PORT", 1, 65535, "");
pub(super) const TIMEOUT: Range = Range("WU_MCP_TIMEOUT", 50, LONGEST_TIMEOUT.as_millis(), " (ms)");
pub(super) const AUTH_TIMEOUT: Range = Range("WU_MCP_AUTH_TIMEOUT", 50, 60_000, " (ms)");
pub(super) const RELOAD_GRACE: Range = Range("WU_MCP_RELOAD_GRACE", 0, 60_000, " (ms)");
pub(super) const MAX_PAYLOAD: Range = Range(
    "WU_MCP_MAX_PAYLOAD",
    SMALLEST_PAYLOAD as u128,
    LARGEST_PAYLOAD as u128,
    " (bytes)",
);
pub(super) const RESULT_BUDGET: Range =
    Range("WU_MCP_RESULT_BUDGET", 100, 1_000_000, " (characters)");

impl Range {
    pub fn check(&self, value: u128) -> Result<(), ConfigError> {
        if (self.1..=self.2).contains(&value) {
            Ok(())
        } else {
            Err(self.error())
        }
    }

    pub fn error(&self) -> ConfigError {
        let Self(name, least, most, unit) = self;
        ConfigError::new(
            name,
            format!("must be a whole number from {least} to {most}{unit}"),
        )
    }
}

/// Collects settings; [`build`](Self::build) checks them.
///
/// ```
/// let config = wu_mcp_core::Config::builder()
///     .token("example-token-0123456789")
///     .origins(["https://app.example.com"])
///     .max_calls(8)
///     .build()?;
/// assert_eq!(config.port(), 19100);
/// # Ok::<(), wu_mcp_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ConfigBuilder {
    pub(super) config: Config,
    insecure: bool,
}

impl Default for ConfigBuilder {
    fn default() -> Self {
        let config = Config {
            token: None,
            host: "127.0.0.1".into(),
            port: 19100,
            timeout: Duration::from_secs(30),
            auth_timeout: Duration::from_secs(5),
            max_payload: 1 << 20,
            origins: None,
            allowed_hosts: Vec::new(),
            profile: Profile::Classic,
            log_level: LogLevel::Info,
            reload_grace: Duration::from_secs(5),
            result_budget: 40_000,
            awaits_first_tab: true,
            files: None,
            omitted: Vec::new(),
            max_calls: 1024,
            max_queued_bytes: 64 << 20,
            max_line_bytes: 20 << 20,
            max_pending_sockets: 64,
        };
        Self {
            config,
            insecure: false,
        }
    }
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $kind:ty,)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $name: $kind) -> Self {
            self.config.$name = $name;
            self
        }
    )*};
}

impl ConfigBuilder {
    /// The secret that pages share: 16 to 4096 bytes.
    pub fn token(mut self, token: impl Into<String>) -> Self {
        self.config.token = Some(Token(token.into()));
        self
    }

    /// Lets the token be left out, on a loopback host. A token that is set is still demanded.
    pub fn insecure(mut self, insecure: bool) -> Self {
        self.insecure = insecure;
        self
    }

    /// Where to listen. Default `127.0.0.1`.
    pub fn host(mut self, host: impl Into<String>) -> Self {
        self.config.host = host.into();
        self
    }

    /// The exact origins that may connect, in place of the loopback ones.
    pub fn origins(mut self, origins: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.config.origins = Some(origins.into_iter().map(Into::into).collect());
        self
    }

    /// Names such as `shop.localhost` whose `http` and `https` pages may connect too, on any port.
    pub fn allowed_hosts(mut self, hosts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.config.allowed_hosts = hosts.into_iter().map(Into::into).collect();
        self
    }

    /// The folder below which `wu_upload` may read files. With none, it reads no file.
    pub fn files(mut self, folder: impl Into<String>) -> Self {
        self.config.files = Some(folder.into());
        self
    }

    /// Tools, such as `wu_list_apps`, to leave out of the agent profile's list. They can still be called.
    pub fn omit(mut self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = tools
            .into_iter()
            .filter_map(|name| tool_name(name.as_ref()));
        self.config.omitted = names.collect();
        self
    }

    setters! {
        /// The port; 0 lets the system choose. Default 19100.
        port: u16,
        /// How long a page has to answer a command: 50 ms to 300 s. Default 30 s.
        timeout: Duration,
        /// How long a socket has to log in: 50 ms to 60 s. Default 5 s.
        auth_timeout: Duration,
        /// The most bytes in one WebSocket message: 1 KiB to 16 MiB. Default 1 MiB.
        max_payload: usize,
        /// Which tools are listed. Default [`Profile::Classic`].
        profile: Profile,
        /// How much becomes an event. Default [`LogLevel::Info`].
        log_level: LogLevel,
        /// How long calls wait for a page that is reloading: up to 60 s. Default 5 s.
        reload_grace: Duration,
        /// The most characters in one part of a result: 100 to 1,000,000. Default 40,000.
        /// Unless it is raised, a result's text is also kept within 40,000 bytes.
        result_budget: usize,
        /// The most calls in flight for each client; more are told "busy". Default 1,024.
        max_calls: usize,
        /// The bytes that may wait for one client or socket: 1 KiB or more. Default 64 MiB.
        max_queued_bytes: usize,
        /// The longest line of MCP input: 256 bytes or more. Default 20 MiB.
        max_line_bytes: usize,
        /// The most sockets not logged in; the oldest makes room for a new one. Default 64.
        max_pending_sockets: usize,
    }

    /// Checks the settings, and names the first one that is not valid.
    pub fn build(self) -> Result<Config, ConfigError> {
        let mut config = self.config;
        TIMEOUT.check(config.timeout.as_millis())?;
        AUTH_TIMEOUT.check(config.auth_timeout.as_millis())?;
        RELOAD_GRACE.check(config.reload_grace.as_millis())?;
        MAX_PAYLOAD.check(config.max_payload as u128)?;
        RESULT_BUDGET.check(config.result_budget as u128)?;
        for (name, value, least) in [
            ("max_calls", config.max_calls, 1),
            ("max_queued_bytes", config.max_queued_bytes, 1024),
            ("max_line_bytes", config.max_line_bytes, 256),
            ("max_pending_sockets", config.max_pending_sockets, 1),
        ] {
            if value < least {
                return Err(ConfigError::new(name, format!("must be at least {least}")));
            }
        }
        check_host(&config.host)?;
        config.origins = config
            .origins
            .as_deref()
            .map(canonical_origins)
            .transpose()?;
        config.allowed_hosts = canonical_hosts(&config.allowed_hosts)?;
        check_token(&config, self.insecure)?;
        Ok(config)
    }
}

/// A built-in tool's name may be typed in any case, and without its `wu_`.
fn tool_name(typed: &str) -> Option<String> {
    let name = typed.trim().trim_matches(['"', '\'']);
    let lower = name.to_ascii_lowercase();
    match name {
        "" => None,
        _ if name.starts_with("app_") => Some(name.into()),
        _ => Some(format!(
            "wu_{}",
            lower.strip_prefix("wu_").unwrap_or(&lower)
        )),
    }
}

fn check_host(host: &str) -> Result<(), ConfigError> {
    if host.is_empty() || host.contains(|c: char| c.is_whitespace() || c.is_control() || c == '/') {
        let problem =
            "must be a host name or IP address with no white space or '/', like 127.0.0.1";
        return Err(ConfigError::new("WU_MCP_HOST", problem));
    }
    Ok(())
}

fn canonical_origins(typed: &[String]) -> Result<Vec<String>, ConfigError> {
    let invalid = |problem: &str| {
        let rule = "must be exact origins separated by commas, like https://app.example.com:8443, \
                    in ASCII and with no path or wildcard";
        ConfigError::new("WU_MCP_ORIGINS", format!("{rule}; {problem}"))
    };
    let entries = typed
        .iter()
        .map(|entry| entry.trim())
        .filter(|entry| !entry.is_empty());
    let origins: Vec<String> = entries
        .zip(1..)
        .map(|(entry, n)| {
            origin::canonical(entry).ok_or_else(|| invalid(&format!("entry {n} is not one")))
        })
        .collect::<Result<_, _>>()?;
    if origins.is_empty() {
        Err(invalid("it lists none"))
    } else {
        Ok(origins)
    }
}

fn canonical_hosts(typed: &[String]) -> Result<Vec<String>, ConfigError> {
    let rule = "must be host names separated by commas, like shop.localhost, \
                in ASCII and with no wildcard";
    let entries = typed.iter().map(|entry| entry.trim());
    (entries.filter(|entry| !entry.is_empty()))
        .map(|entry| {
            origin::canonical_host(entry)
                .ok_or_else(|| ConfigError::new("WU_MCP_ALLOW_HOSTS", rule))
        })
        .collect()
}

fn check_token(config: &Config, insecure: bool) -> Result<(), ConfigError> {
    let problem = match config.token() {
        Some(token) if (16..=4096).contains(&token.len()) => return Ok(()),
        Some(_) => "must be 16 to 4096 bytes of UTF-8",
        None if !insecure => {
            "is required: set it (16 to 4096 bytes) or WU_MCP_TOKEN_FILE, run `wu-mcp-server init`, \
             or set WU_MCP_INSECURE=1 to go without"
        }
        None if config.listen_ip().is_some_and(|ip| ip.is_loopback()) => return Ok(()),
        None => "is required where WU_MCP_HOST is not loopback, even with WU_MCP_INSECURE=1",
    };
    Err(ConfigError::new("WU_MCP_TOKEN", problem))
}
