//! The npm package, as an app has it installed. Its code edits configs, since they are JavaScript.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::app::App;
use crate::{Result, files};

pub const NAME: &str = "wu-mcp-bridge";
pub const HOW_TO_INSTALL: &str = "Install the tarball that `bridge/pack` builds: \
                                  npm install --save-dev wu-mcp-bridge-VERSION.tgz.";

/// What would become of an app's config. The texts are causes, which follow "because".
pub enum Edit {
    Present,
    Changed { old: String, new: String },
    Refused(String),
    NoPackage(String),
}

/// Where Node would find `path` from `folder`.
fn installed(folder: &Path, path: &str) -> Option<PathBuf> {
    let mut places = folder
        .ancestors()
        .map(|f| f.join("node_modules").join(path));
    places.find(|place| place.exists())
}

pub fn has_launcher(folder: &Path) -> bool {
    installed(folder, ".bin/wu-mcp-server").is_some()
}

/// This program. Inside the package, it is named through the package's link, since what pnpm
/// links to changes with each install.
pub fn program<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<PathBuf> {
    let program = std::env::current_exe()
        .and_then(dunce::canonicalize)
        .map_err(|error| format!("cannot find this program's own path: {error}"))?;
    let through_link = folders.into_iter().find_map(|folder| {
        let link = installed(folder, NAME)?;
        let target = dunce::canonicalize(&link).ok()?;
        let inside = program.strip_prefix(target).ok()?;
        inside.starts_with("native").then(|| link.join(inside))
    });
    Ok(through_link.unwrap_or(program))
}

/// Writes nothing.
pub fn edit(app: &App) -> Edit {
    let old = match files::read(&app.config) {
        Ok(text) => text,
        Err(cause) => return Edit::Refused(cause),
    };
    let Some(package) = installed(&app.folder, NAME) else {
        return Edit::NoPackage(format!("the package {NAME} is not installed"));
    };
    let editor = package.join("dist").join("edit-config.js");
    let text = old.as_deref().unwrap_or(app.framework.empty_config());
    let answer = match editor.exists() {
        true => run_editor(&editor, app, text)
            .map_err(|error| Edit::Refused(format!("Node.js could not run the editor ({error})"))),
        false => Err(Edit::NoPackage(format!("the installed {NAME} is too old"))),
    };
    match answer {
        // The first release's package works as it is, where the config has its plugin.
        Err(_) if app.framework.is_plain_vite() && text.contains(app.framework.entry_point()) => {
            Edit::Present
        }
        Err(edit) => edit,
        Ok(answer) => match (answer["text"].as_str(), answer["cause"].as_str()) {
            (Some(new), _) => Edit::Changed {
                old: old.unwrap_or_default(),
                new: new.to_owned(),
            },
            (None, Some(cause)) => Edit::Refused(cause.to_owned()),
            (None, None) => Edit::Present,
        },
    }
}

fn run_editor(editor: &Path, app: &App, text: &str) -> io::Result<Value> {
    let mut node = Command::new("node")
        .arg(editor)
        .arg(app.framework.config_kind())
        .arg(&app.config)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    // It answers only once it has read everything, so this cannot block for good.
    node.stdin
        .take()
        .map_or(Ok(()), |mut stdin| stdin.write_all(text.as_bytes()))?;
    let output = node.wait_with_output()?;
    if !output.status.success() {
        return Err(io::Error::other(output.status.to_string()));
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
