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
    /// `mend` corrects what an earlier release wrote.
    Present {
        doubt: Option<String>,
        mend: Option<Change>,
    },
    Changed {
        doubt: Option<String>,
        change: Change,
    },
    Refused(String),
    NoPackage(String),
}

pub struct Change {
    pub old: String,
    pub new: String,
}

/// Where Node would find `path` from `folder`.
fn installed(folder: &Path, path: &str) -> Option<PathBuf> {
    let mut places = folder
        .ancestors()
        .map(|f| f.join("node_modules").join(path));
    places.find(|place| place.exists())
}

/// Yarn's Plug'n'Play has no `node_modules`. Its map of the packages is a script.
fn installed_by_yarn(folder: &Path) -> Option<PathBuf> {
    const RESOLVE: &str = "const [, map, name, from] = process.argv, yarn = require(map), \
                           path = yarn.resolveToUnqualified(name, from); \
                           yarn.resolveVirtual?.(path) ?? path";
    let mut maps = folder.ancestors().map(|f| f.join(".pnp.cjs"));
    let output = Command::new("node")
        .args(["--print", RESOLVE])
        .arg(maps.find(|map| map.exists())?)
        .arg(NAME)
        .arg(folder.join("package.json"))
        .output()
        .ok()?;
    let path = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| path.trim_end().into())
}

/// The program that starts the package's launcher in `folder`, if it is installed there.
pub fn runner(folder: &Path) -> Option<&'static str> {
    let npx = installed(folder, ".bin/wu-mcp-server").map(|_| "npx");
    npx.or_else(|| installed_by_yarn(folder).map(|_| "yarn"))
}

pub fn runner_to_suggest(folder: &Path) -> &'static str {
    runner(folder).unwrap_or("npx")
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
    let Some(package) = installed(&app.folder, NAME).or_else(|| installed_by_yarn(&app.folder))
    else {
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
            Edit::Present {
                doubt: None,
                mend: None,
            }
        }
        Err(edit) => edit,
        Ok(answer) => read_answer(&answer, &old.unwrap_or_default()),
    }
}

fn read_answer(answer: &Value, old: &str) -> Edit {
    let text = |key: &str| answer[key].as_str().map(str::to_owned);
    let change = |key| {
        text(key).map(|new| Change {
            old: old.into(),
            new,
        })
    };
    let doubt = text("doubt");
    match (change("text"), text("cause")) {
        (Some(change), _) => Edit::Changed { doubt, change },
        (None, Some(cause)) => Edit::Refused(cause),
        (None, None) => Edit::Present {
            doubt,
            mend: change("mended"),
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
