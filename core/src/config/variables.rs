//! Settings from `WU_MCP_*` variables, as people type them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;
use core::time::Duration;

use super::builder::{
    AUTH_TIMEOUT, MAX_PAYLOAD, PORT, RELOAD_GRACE, RESULT_BUDGET, Range, TIMEOUT,
};
use super::{Config, ConfigError, LogLevel, Profile};

/// The variables that [`Config::from_vars`] reads, laid out for a `--help` page.
pub const VARIABLES_HELP: &str = "\
Environment:
  WU_MCP_TOKEN          The secret shared with the page, 16 to 4096 bytes (required)
  WU_MCP_TOKEN_FILE     A file that holds the token, in place of WU_MCP_TOKEN
  WU_MCP_INSECURE       1 lets the token be left out, on a loopback host
  WU_MCP_HOST           Where to listen [127.0.0.1]
  WU_MCP_PORT           1 to 65535 [19100]
  WU_MCP_ORIGINS        Exact origins that may connect, comma-separated [any http(s) loopback]
  WU_MCP_ALLOW_HOSTS    More names that may connect, such as shop.localhost, comma-separated
  WU_MCP_PROFILE        classic (WU's 18 tools) or agent [classic]
  WU_MCP_OMIT           Tools to leave out of the list, comma-separated (agent) [none]
  WU_MCP_TIMEOUT        For each command, 50 to 300000 ms [30000]
  WU_MCP_AUTH_TIMEOUT   For a login, 50 to 60000 ms [5000]
  WU_MCP_RELOAD_GRACE   How long calls wait for a reloading page, 0 to 60000 ms [5000]
  WU_MCP_MAX_PAYLOAD    For each WebSocket message, 1024 to 16777216 bytes [1048576]
  WU_MCP_RESULT_BUDGET  For each part of a result (agent), 100 to 1000000 characters [40000]
  WU_MCP_FILES          The folder below which wu_upload may read files (agent) [none]
  WU_MCP_LOG            off, error, info or debug, to stderr [info]";

impl Config {
    /// Reads the `WU_MCP_*` variables.
    ///
    /// `lookup` gives a variable's value, and `read_file` the text of the file that
    /// `WU_MCP_TOKEN_FILE` names. An empty variable counts as unset. For the process's own
    /// variables, look up with `|name| env::var_os(name).map(OsString::into_encoded_bytes)`:
    /// `env::var(name).ok()` would take a token that is not UTF-8 for none.
    ///
    /// ```
    /// let config = wu_mcp_core::Config::from_vars(
    ///     |name| match name {
    ///         "WU_MCP_TOKEN" => Some("example-token-0123456789"),
    ///         "WU_MCP_PORT" => Some(" 4000 "),
    ///         _ => None,
    ///     },
    ///     |path| std::fs::read_to_string(path),
    /// )?;
    /// assert_eq!(config.port(), 4000);
    /// # Ok::<(), wu_mcp_core::ConfigError>(())
    /// ```
    #[doc(alias = "loadConfig")]
    pub fn from_vars<V: Into<Vec<u8>>, E: Display>(
        mut lookup: impl FnMut(&str) -> Option<V>,
        read_file: impl FnOnce(&str) -> Result<String, E>,
    ) -> Result<Self, ConfigError> {
        let mut vars = Variables(&mut |name| lookup(name).map(Into::into));
        let mut builder = Self::builder();

        match (
            vars.exact("WU_MCP_TOKEN")?,
            vars.trimmed("WU_MCP_TOKEN_FILE")?,
        ) {
            (Some(_), Some(_)) => {
                let problem = "and WU_MCP_TOKEN_FILE are both set; keep one of them";
                return Err(ConfigError::new("WU_MCP_TOKEN", problem));
            }
            (Some(token), None) => builder = builder.token(token),
            (None, Some(path)) => builder = builder.token(token_in(read_file(&path))?),
            (None, None) => {}
        }
        builder = builder.insecure(vars.trimmed("WU_MCP_INSECURE")?.as_deref() == Some("1"));
        if let Some(host) = vars.trimmed("WU_MCP_HOST")? {
            builder = builder.host(host);
        }
        if let Some(origins) = vars.trimmed("WU_MCP_ORIGINS")? {
            builder = builder.origins(origins.split(','));
        }
        if let Some(hosts) = vars.trimmed("WU_MCP_ALLOW_HOSTS")? {
            builder = builder.allowed_hosts(hosts.split(','));
        }
        if let Some(folder) = vars.trimmed("WU_MCP_FILES")? {
            builder = builder.files(folder);
        }

        if let Some(tools) = vars.trimmed("WU_MCP_OMIT")? {
            builder = builder.omit(tools.split(|c: char| c == ',' || c.is_whitespace()));
        }

        let config = &mut builder.config;
        let millis = |ms: u32| Duration::from_millis(ms.into());
        vars.number(&PORT, &mut config.port, |port| port as u16)?;
        vars.number(&TIMEOUT, &mut config.timeout, millis)?;
        vars.number(&AUTH_TIMEOUT, &mut config.auth_timeout, millis)?;
        vars.number(&RELOAD_GRACE, &mut config.reload_grace, millis)?;
        vars.number(&MAX_PAYLOAD, &mut config.max_payload, |bytes| {
            bytes as usize
        })?;
        vars.number(&RESULT_BUDGET, &mut config.result_budget, |count| {
            count as usize
        })?;
        let profiles = [("classic", Profile::Classic), ("agent", Profile::Agent)];
        vars.choice("WU_MCP_PROFILE", &mut config.profile, &profiles)?;
        let levels = [
            ("off", LogLevel::Off),
            ("error", LogLevel::Error),
            ("info", LogLevel::Info),
            ("debug", LogLevel::Debug),
        ];
        vars.choice("WU_MCP_LOG", &mut config.log_level, &levels)?;
        builder.build()
    }
}

fn token_in(file: Result<String, impl Display>) -> Result<String, ConfigError> {
    let invalid = |problem| ConfigError::new("WU_MCP_TOKEN_FILE", problem);
    let text = file.map_err(|why| invalid(format!("must name a readable UTF-8 file: {why}")))?;
    let token = text.trim_start_matches('\u{feff}').trim();
    if !(16..=4096).contains(&token.len()) {
        return Err(invalid(
            "must name a file that holds a token of 16 to 4096 bytes".into(),
        ));
    }
    Ok(token.into())
}

struct Variables<'a>(&'a mut dyn FnMut(&str) -> Option<Vec<u8>>);

impl Variables<'_> {
    fn exact(&mut self, name: &'static str) -> Result<Option<String>, ConfigError> {
        let value = (self.0)(name).map(String::from_utf8).transpose();
        let value = value.map_err(|_| ConfigError::new(name, "must be valid UTF-8"))?;
        Ok(value.filter(|text| !text.trim().is_empty()))
    }

    fn trimmed(&mut self, name: &'static str) -> Result<Option<String>, ConfigError> {
        Ok(self.exact(name)?.map(|text| text.trim().into()))
    }

    fn number<T>(
        &mut self,
        range: &Range,
        setting: &mut T,
        convert: impl Fn(u32) -> T,
    ) -> Result<(), ConfigError> {
        if let Some(text) = self.trimmed(range.0)? {
            let number: u32 = text.parse().map_err(|_| range.error())?;
            range.check(number.into())?;
            *setting = convert(number);
        }
        Ok(())
    }

    fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        setting: &mut T,
        choices: &[(&str, T)],
    ) -> Result<(), ConfigError> {
        let Some(text) = self.trimmed(name)? else {
            return Ok(());
        };
        let Some((_, chosen)) = choices
            .iter()
            .find(|(word, _)| text.eq_ignore_ascii_case(word))
        else {
            let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
            return Err(ConfigError::new(
                name,
                format!("must be one of: {}", words.join(", ")),
            ));
        };
        *setting = *chosen;
        Ok(())
    }
}
