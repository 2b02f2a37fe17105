//! What `init` stores for each project, under `~/.wu-mcp/projects`.
//!
//! docs/setup.md promises this format, and the npm package reads it too.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};
use std::ops::Range;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::files::without_bom;
use crate::writer::Writer;
use crate::{Result, files};

/// Clear of the relay's default port, and below the ports that systems hand out by themselves.
const PORTS: Range<u16> = 20000..24000;
const RECORD: &str = "project.json";

/// A folder that `init` has set up.
pub struct Project {
    pub root: PathBuf,
    pub port: u16,
    pub token_file: PathBuf,
    /// Names besides `localhost` under which its pages may be opened.
    pub hosts: Vec<String>,
}

impl Project {
    /// Why a relay would not take the stored token.
    pub fn token_fault(&self) -> Option<&'static str> {
        let is_usable = |text: &str| (16..=4096).contains(&without_bom(text).trim().len());
        match fs::read_to_string(&self.token_file) {
            Ok(text) if is_usable(&text) => None,
            Ok(_) => Some("is not 16 to 4096 bytes long"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Some("is gone"),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Some("is not text"),
            // It may be a good token, and whoever reads it next names the cause.
            Err(_) => None,
        }
    }
}

/// The projects of this user.
pub struct Store {
    pub home: PathBuf,
    folder: PathBuf,
}

impl Store {
    pub fn open() -> Result<Self> {
        let home = std::env::home_dir()
            .and_then(|home| dunce::canonicalize(home).ok())
            .ok_or("cannot find your home folder. Set HOME (USERPROFILE on Windows) to it.")?;
        let folder = home.join(".wu-mcp").join("projects");
        Ok(Self { home, folder })
    }

    /// The nearest project at or above `start`. A repository never borrows from the folders
    /// around it, so that a worktree kept inside its checkout is a project of its own.
    pub fn find(&self, start: &Path) -> Result<Option<Project>> {
        for folder in start.ancestors() {
            let project = self.get(folder)?;
            if project.is_some() || folder.join(".git").exists() {
                return Ok(project);
            }
        }
        Ok(None)
    }

    /// The project whose folder is exactly `root`.
    pub fn get(&self, root: &Path) -> Result<Option<Project>> {
        Ok(
            read_record(&self.folder_of(root))?.map(|(port, record)| Project {
                hosts: hosts_in(&record),
                ..self.project(root, port)
            }),
        )
    }

    /// Keeps other runs of `init` out until it is dropped, so that two never pick one port.
    pub fn writer(&self) -> Result<Writer> {
        let writer = Writer::lock(&self.home.join(".wu-mcp"))?;
        writer.create_private_folder(&self.folder)?;
        Ok(writer)
    }

    /// A project that is not saved yet, on a port that no other project has and nothing uses.
    pub fn draft(&self, root: &Path) -> Result<Project> {
        let taken: BTreeSet<u16> = fs::read_dir(&self.folder)
            .map_err(|error| format!("cannot read {}: {error}", self.folder.display()))?
            .filter_map(|other| Some(read_record(&other.ok()?.path()).ok()??.0))
            .collect();
        // Starting from the key spreads out users who share a machine but not a store.
        let key = key(root);
        let offset = u16::from_be_bytes([key[0], key[1]]) % (PORTS.end - PORTS.start);
        let first = PORTS.start + offset;
        (first..PORTS.end)
            .chain(PORTS.start..first)
            .find(|port| !taken.contains(port) && is_free(*port))
            .map(|port| self.project(root, port))
            .ok_or_else(|| {
                format!(
                    "no port from {} to {} is free. Delete the projects that are gone from {}.",
                    PORTS.start,
                    PORTS.end - 1,
                    self.folder.display()
                )
            })
    }

    /// Writes whatever is missing or unusable. Says what became of the token.
    pub fn save(&self, project: &Project, writer: &Writer) -> Result<String> {
        let (folder, token_file) = (self.folder_of(&project.root), &project.token_file);
        writer.create_private_folder(&folder)?;
        let outcome = match project.token_fault() {
            Some(fault) if token_file.exists() => format!("new, since the old one {fault}"),
            Some(_) => "new".to_owned(),
            None => "kept".to_owned(),
        };
        if project.token_fault().is_some() {
            writer.write_private(token_file, &new_token()?)?;
        } else if let Some(token) = files::read(token_file)?
            && files::is_open_to_others(token_file)
        {
            writer.write_private(token_file, &token)?;
        }

        let old = read_record(&folder)?.map(|(_, record)| record);
        let new = json!({ "path": files::as_text(&project.root)?, "port": project.port });
        let mut record = old.clone().unwrap_or(new);
        if hosts_in(&record) != project.hosts {
            record["hosts"] = json!(project.hosts);
        }
        if old.as_ref() != Some(&record) {
            writer.write_private(&folder.join(RECORD), &format!("{record:#}\n"))?;
        }
        Ok(outcome)
    }

    pub fn folder_of(&self, root: &Path) -> PathBuf {
        self.folder.join(HEXLOWER.encode(&key(root)[..8]))
    }

    fn project(&self, root: &Path, port: u16) -> Project {
        Project {
            root: root.to_owned(),
            port,
            token_file: self.folder_of(root).join("token"),
            hosts: Vec::new(),
        }
    }
}

/// The working folder with links resolved, so that every way of reaching it gives one key.
pub fn current_folder() -> Result<PathBuf> {
    dunce::canonicalize(".").map_err(|error| format!("cannot read the current folder: {error}"))
}

fn key(root: &Path) -> [u8; 32] {
    Sha256::digest(root.to_string_lossy().as_bytes()).into()
}

fn hosts_in(record: &Value) -> Vec<String> {
    let hosts = record["hosts"].as_array().into_iter().flatten();
    hosts.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The port, and all that the record holds.
fn read_record(folder: &Path) -> Result<Option<(u16, Value)>> {
    let path = folder.join(RECORD);
    let Some(text) = files::read(&path)? else {
        return Ok(None);
    };
    serde_json::from_str::<Value>(without_bom(&text))
        .ok()
        .and_then(|record| Some((u16::try_from(record["port"].as_u64()?).ok()?, record)))
        .filter(|(port, _)| *port != 0)
        .map(Some)
        .ok_or_else(|| {
            format!(
                "{} is not JSON with a \"port\" from 1 to 65535. \
                 Delete it and run `wu-mcp-server init` in the project.",
                path.display()
            )
        })
}

fn is_free(port: u16) -> bool {
    let bind = |address: IpAddr| TcpListener::bind((address, port)).map(drop);
    // Pages dial `localhost`, which may mean [::1]. A machine without IPv6 fails in other ways.
    bind(Ipv4Addr::LOCALHOST.into()).is_ok()
        && !bind(Ipv6Addr::LOCALHOST.into()).is_err_and(|e| e.kind() == io::ErrorKind::AddrInUse)
}

fn new_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| format!("cannot make a token: {error}"))?;
    Ok(HEXLOWER.encode(&bytes) + "\n")
}
