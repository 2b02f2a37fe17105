//! Adds the plugin to a dev server's config. The npm package's code does it, since a config is JavaScript.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::app::App;
use crate::files;
use crate::package::{self, NAME};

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

/// Writes nothing.
pub fn edit(app: &App) -> Edit {
    let old = match files::read(&app.config) {
        Ok(text) => text,
        Err(cause) => return Edit::Refused(cause),
    };
    let Some(package) = package::folder(&app.folder) else {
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
