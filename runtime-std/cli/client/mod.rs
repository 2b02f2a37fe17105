//! The MCP clients that `init` knows, and our entry in their project files.

mod entry;
mod json;
mod toml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::value::RawValue;

pub use self::entry::{Entry, FILES, HOSTS, OMIT, PORT, PROJECT, TOKEN, TOKEN_FILE, variables_of};
use self::json::{Json, Layout};
use crate::{Result, files};

/// Short, because clients put it in front of every tool's name and limit the sum.
const ENTRY_NAME: &str = "wu";
const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Client {
    /// Claude Code: .mcp.json
    Claude,
    /// Cursor: .cursor/mcp.json
    Cursor,
    /// VS Code: .mcp.json
    Vscode,
    /// Codex: .codex/config.toml
    Codex,
    /// Gemini CLI: .gemini/settings.json
    Gemini,
    /// OpenCode: opencode.json
    Opencode,
    /// VS Code's older file, where we keep an entry up but add none.
    #[value(skip)]
    VscodeFolder,
}

/// A client's file, parsed so that an edit keeps everything else as it was.
trait Document {
    fn entry(&self) -> Option<Entry>;
    /// The whole text with `wanted` merged into our entry, less the variables that it rules out.
    fn with_entry(&mut self, wanted: &Entry) -> Result<String>;
}

impl Client {
    pub fn all() -> impl Iterator<Item = Self> {
        let named = Self::value_variants().iter().copied();
        named.chain([Self::VscodeFolder])
    }

    pub fn one_for_each_file(clients: impl IntoIterator<Item = Self>, root: &Path) -> Vec<Self> {
        let mut seen = BTreeSet::new();
        let is_first = |client: &Self| seen.insert(client.file(root));
        clients.into_iter().filter(is_first).collect()
    }

    pub fn file(self, root: &Path) -> PathBuf {
        match self {
            Self::Claude | Self::Vscode => root.join(".mcp.json"),
            Self::Cursor => root.join(".cursor").join("mcp.json"),
            Self::VscodeFolder => root.join(".vscode").join("mcp.json"),
            Self::Codex => root.join(".codex").join("config.toml"),
            Self::Gemini => root.join(".gemini").join("settings.json"),
            Self::Opencode => Some(root.join("opencode.jsonc"))
                .filter(|file| file.exists())
                .unwrap_or(root.join("opencode.json")),
        }
    }

    /// What makes the client load a new entry.
    pub fn next_step(self) -> &'static str {
        match self {
            Self::Claude => "Start Claude Code in the project and approve the server \"wu\".",
            Self::Cursor => "Open the project in Cursor and switch on the MCP server \"wu\".",
            Self::Vscode | Self::VscodeFolder => {
                "Open the project in VS Code and start \"wu\" from MCP: List Servers."
            }
            Self::Codex => {
                "Start Codex in the project and mark the folder as trusted. Codex asks before each \
                 tool that changes the page, and `codex exec` refuses those. To let them run, add \
                 default_tools_approval_mode = \"approve\" under [mcp_servers.wu]."
            }
            Self::Gemini => "Start Gemini CLI in the project and trust the folder.",
            Self::Opencode => "Start OpenCode in the project.",
        }
    }

    /// Why the client would pass over a file that we can read.
    pub fn objection(self, root: &Path) -> Option<String> {
        let path = self.file(root);
        let text = files::read(&path).ok()?.filter(|_| self == Self::Claude)?;
        let error = serde_json::from_str::<&RawValue>(text.trim_start_matches(BOM)).err()?;
        Some(format!(
            "Claude Code ignores {} while it has a comment or a trailing comma. \
             Remove the one on line {}.",
            path.display(),
            error.line()
        ))
    }

    /// Our entry as the file has it now.
    pub fn entry(self, root: &Path) -> Result<Option<Entry>> {
        let path = self.file(root);
        let text = files::read(&path)?.unwrap_or_default();
        let document = self.parse(&text).map_err(|cause| unusable(&path, &cause))?;
        Ok(document.entry().filter(Entry::is_ours))
    }

    /// The file's text with `wanted` in it, or `None` where it is there already.
    pub fn edited(self, root: &Path, wanted: &Entry) -> Result<Option<String>> {
        let path = self.file(root);
        self.check_literal(wanted)?;
        let text = files::read(&path)?.unwrap_or_default();
        self.edit(&text, wanted)
            .map_err(|cause| unusable(&path, &cause))
    }

    /// Clients expand variables in an entry and offer no way to escape them.
    fn check_literal(self, entry: &Entry) -> Result<()> {
        let marks: &[&str] = match self {
            _ if entry.is_shared() => &[],
            Self::Gemini => &["$"],
            Self::Opencode => &["${", "{env:", "{file:"],
            _ => &["${"],
        };
        for text in entry.env.values().chain([&entry.command]) {
            if let Some(mark) = marks.iter().find(|mark| text.contains(**mark)) {
                return Err(format!(
                    "MCP clients would read the \"{mark}\" in {text} as a variable. \
                     Rename that folder, or use --shared."
                ));
            }
        }
        Ok(())
    }

    fn edit(self, text: &str, wanted: &Entry) -> Result<Option<String>> {
        let mut document = self.parse(text)?;
        match document.entry() {
            Some(entry) if entry.starts_like(wanted) => {
                return Ok(None);
            }
            Some(entry) if !entry.is_ours() => {
                return Err(format!("another server is called \"{ENTRY_NAME}\""));
            }
            _ => {}
        }
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        Ok(Some(format!("{bom}{}", document.with_entry(wanted)?)))
    }

    fn parse(self, text: &str) -> Result<Box<dyn Document>> {
        let text = text.trim_start_matches(BOM);
        let usual = Layout {
            servers_key: "mcpServers",
            entry_type: Some("stdio"),
            env_key: "env",
            is_one_list: false,
        };
        let layout = match self {
            Self::Codex => return Ok(Box::new(toml::Toml::parse(text)?)),
            Self::Claude | Self::Cursor | Self::Vscode => usual,
            Self::VscodeFolder => Layout {
                servers_key: "servers",
                ..usual
            },
            Self::Gemini => Layout {
                entry_type: None,
                ..usual
            },
            Self::Opencode => Layout {
                servers_key: "mcp",
                entry_type: Some("local"),
                env_key: "environment",
                is_one_list: true,
            },
        };
        Ok(Box::new(Json::parse(text, layout)?))
    }
}

fn unusable(path: &Path, cause: &str) -> String {
    format!(
        "cannot use {}: {cause}. Correct that and try again; the file is unchanged.",
        path.display()
    )
}
