//! The npm package, as an app has it installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

pub const NAME: &str = "wu-mcp-bridge";
pub const HOW_TO_INSTALL: &str = "Install the tarball that `bridge/pack` builds: \
                                  npm install --save-dev wu-mcp-bridge-VERSION.tgz.";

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

/// Where the package is installed for the app in `app`.
pub fn folder(app: &Path) -> Option<PathBuf> {
    installed(app, NAME).or_else(|| installed_by_yarn(app))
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
