//! How a client starts the relay.

use std::collections::BTreeMap;
use std::path::Path;

use super::Client;
use crate::project::Project;
use crate::{Result, files, package};

pub const TOKEN: &str = "WU_MCP_TOKEN";
pub const TOKEN_FILE: &str = "WU_MCP_TOKEN_FILE";
pub const PORT: &str = "WU_MCP_PORT";
pub const FILES: &str = "WU_MCP_FILES";
pub const HOSTS: &str = "WU_MCP_ALLOW_HOSTS";
pub const PROJECT: &str = "WU_MCP_PROJECT";
pub const OMIT: &str = "WU_MCP_OMIT";
const PROFILE: &str = "WU_MCP_PROFILE";
const PROGRAM: &str = "wu-mcp-server";
const TOOLS_FOR_WU: &str =
    "wu_list_apps,wu_mount_app,wu_unmount_app,wu_navigate,wu_emit_event,wu_list_events";

#[derive(Clone)]
pub struct Entry {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

/// What a relay for this project runs with.
pub fn variables_of(project: &Project) -> Result<BTreeMap<String, String>> {
    let variables = [
        (PORT, project.port.to_string()),
        (PROFILE, "agent".into()),
        (TOKEN_FILE, files::as_text(&project.token_file)?.into()),
        (FILES, files::as_text(&project.root)?.into()),
        (HOSTS, project.hosts.join(",")),
    ];
    let set = variables.into_iter().filter(|(_, value)| !value.is_empty());
    Ok(set.map(|(name, value)| (name.into(), value)).collect())
}

impl Entry {
    /// Paths are absolute: an editor started from a dock has neither the shell's PATH nor a
    /// working folder to rely on.
    pub fn for_this_machine(project: &Project, program: &Path, old: Option<&Self>) -> Result<Self> {
        let mut env = variables_of(project)?;
        // A folder that the user chose stays, unless it came with another machine's entry.
        let own = old.filter(|old| old.env.get(TOKEN_FILE) == env.get(TOKEN_FILE));
        if let Some(folder) = own.and_then(|old| old.env.get(FILES)) {
            env.insert(FILES.into(), folder.clone());
        }
        Ok(Self {
            command: files::as_text(program)?.into(),
            args: Vec::new(),
            env,
        })
    }

    /// The same on every machine: the relay finds the project from its working folder.
    pub fn for_a_team(root: &Path, program: &Path, client: Client) -> Result<Self> {
        let mut entry = Self {
            command: PROGRAM.into(),
            args: Vec::new(),
            env: BTreeMap::new(),
        };
        let runner = package::runner(root);
        let (own_flag, folder_flag) = match runner {
            Some("yarn") => (None, "--cwd"),
            _ => (Some("--no-install"), "--prefix"),
        };
        if let Some(runner) = runner {
            entry.command = runner.into();
            entry.args = own_flag
                .into_iter()
                .chain([PROGRAM])
                .map(Into::into)
                .collect();
        } else if program.iter().any(|part| part == "node_modules") {
            return Err(format!(
                "a shared entry runs `npx {PROGRAM}` in {}, where it is not installed. \
                 Install wu-mcp-bridge there too.",
                root.display()
            ));
        }
        // Cursor promises no working folder, but fills this in.
        if client == Client::Cursor {
            let folder = "${workspaceFolder}";
            entry.env.insert(PROJECT.into(), folder.into());
            if !entry.args.is_empty() {
                entry.args.splice(..0, [folder_flag.into(), folder.into()]);
            }
        }
        Ok(entry)
    }

    /// The list is in every conversation, and these tools serve only the WU framework.
    pub fn omit_tools_for_wu(&mut self) {
        self.env.insert(OMIT.into(), TOOLS_FOR_WU.into());
    }

    /// Whether it leaves the login and the port to the relay.
    pub fn is_shared(&self) -> bool {
        let own = [TOKEN, TOKEN_FILE, PORT, "WU_MCP_INSECURE"];
        self.words().any(|word| word == PROGRAM)
            && !own.iter().any(|name| self.env.contains_key(*name))
    }

    /// The variables that must not stand beside this entry's own.
    pub(super) fn unwanted(&self) -> impl Iterator<Item = &'static str> {
        let ours = [TOKEN, TOKEN_FILE, PORT, PROFILE, FILES, HOSTS];
        (ours.into_iter()).filter(|name| !self.env.contains_key(*name))
    }

    pub(super) fn starts_like(&self, wanted: &Self) -> bool {
        self.words().eq(wanted.words())
            && wanted.unwanted().all(|name| !self.env.contains_key(name))
            && (wanted.env.iter()).all(|(name, value)| self.env.get(name) == Some(value))
    }

    /// True also for what a teammate's `init` wrote, and for an entry of WU's Node relay.
    pub(super) fn is_ours(&self) -> bool {
        self.words().any(|word| word.contains("wu-mcp"))
            || self.env.keys().any(|name| name.starts_with("WU_MCP_"))
    }

    fn words(&self) -> impl Iterator<Item = &String> {
        [&self.command].into_iter().chain(&self.args)
    }
}
