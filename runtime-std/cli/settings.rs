//! Where the relay, `doctor` and `call` get their configuration.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use wu_mcp_std::{Config, ConfigError};

use crate::Result;
use crate::client::{Client, Entry, FILES, HOSTS, OMIT, PROJECT, TOKEN, TOKEN_FILE, variables_of};
use crate::project::{Project, Store, current_folder};

type Variables = BTreeMap<String, String>;

/// What `init` set up for the working folder, unless the shell has a login of its own.
pub fn project() -> Result<Option<Project>> {
    if has_login() {
        return Ok(None);
    }
    let here = start_folder()?;
    let project = Store::open()?.find(&here)?.ok_or_else(|| {
        format!(
            "{} is not set up. Run `wu-mcp-server init` in the project, \
             or set WU_MCP_TOKEN and WU_MCP_PORT as your MCP client does.",
            here.display()
        )
    })?;
    with_good_token(project).map(Some)
}

/// The same for a relay, which leaves it to the variables to say what a folder with no project lacks.
pub fn project_to_serve() -> Result<Option<Project>> {
    if has_login() || from_shell(PROJECT).is_some() {
        return project();
    }
    let (Ok(store), Ok(here)) = (Store::open(), current_folder()) else {
        return Ok(None);
    };
    store.find(&here)?.map(with_good_token).transpose()
}

fn has_login() -> bool {
    let login = [TOKEN, TOKEN_FILE, "WU_MCP_INSECURE"];
    login.iter().any(|name| from_shell(name).is_some())
}

fn start_folder() -> Result<PathBuf> {
    let Some(folder) = env::var_os(PROJECT).filter(|_| from_shell(PROJECT).is_some()) else {
        return current_folder();
    };
    dunce::canonicalize(&folder).map_err(|error| {
        format!(
            "{PROJECT} must name a folder: {}: {error}",
            folder.display()
        )
    })
}

fn with_good_token(project: Project) -> Result<Project> {
    match project.token_fault() {
        None => Ok(project),
        Some(fault) => Err(format!(
            "this project's token {fault}: {}. Run `wu-mcp-server init`, which makes a new one.",
            project.token_file.display()
        )),
    }
}

/// The process's variables, over what `init` stored.
pub fn config_to_serve(project: &Project) -> std::result::Result<Config, ConfigError> {
    config_from(&variables_of(project).unwrap_or_default(), from_shell)
}

/// The shell's variables, over what `init` stored, over what the user added to a client's entry.
pub fn config(project: Option<&Project>) -> Result<Config> {
    // Our own commands find out from the list which tools exist.
    let from_shell = |name: &str| from_shell(name).filter(|_| name != OMIT);
    let Some(project) = project else {
        return config_from(&Variables::new(), from_shell).map_err(|error| error.to_string());
    };
    let entry = Client::all().find_map(|client| client.entry(&project.root).ok()?);
    let mut variables = entry.map(|entry| entry.env).unwrap_or_default();
    // The file may have come with a clone: it must not choose our token, or open us to the network.
    for name in [TOKEN, "WU_MCP_HOST", HOSTS, OMIT] {
        variables.remove(name);
    }
    let chosen_folder = variables.remove_entry(FILES);
    variables.extend(variables_of(project)?.into_iter().chain(chosen_folder));
    config_from(&variables, from_shell).map_err(|error| error.to_string())
}

/// What a relay started from `entry` would run with.
pub fn config_of(entry: &Entry, project: &Project) -> Result<Config> {
    let mut variables = match entry.is_shared() {
        true => variables_of(project)?,
        false => Variables::new(),
    };
    variables.extend(entry.env.clone());
    config_from(&variables, |_| None).map_err(|error| error.to_string())
}

fn config_from(
    variables: &Variables,
    overrides: fn(&str) -> Option<Vec<u8>>,
) -> std::result::Result<Config, ConfigError> {
    // Only the client can expand its own `${...}`. The token's file is always ours.
    let is_literal = |name: &str, value: &str| name == TOKEN_FILE || !value.contains("${");
    let literal = |name: &str| variables.get(name).filter(|value| is_literal(name, value));
    Config::from_vars(
        |name| overrides(name).or_else(|| Some(literal(name)?.clone().into_bytes())),
        |path| io::read_to_string(File::open(path)?.take(1 << 20)),
    )
}

fn from_shell(name: &str) -> Option<Vec<u8>> {
    let value = env::var_os(name)?.into_encoded_bytes();
    (!value.trim_ascii().is_empty()).then_some(value)
}
