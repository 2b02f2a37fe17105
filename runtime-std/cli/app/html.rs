//! Who makes a Vite app's HTML. The plugin reaches only the pages that Vite itself serves.

use std::path::Path;

/// Vite's `root` may be a folder such as `src/client`.
const DEEPEST: usize = 2;
/// The top of a project in a language other than JavaScript.
const OTHER_SERVERS: [&str; 10] = [
    "composer.json",
    "Gemfile",
    "manage.py",
    "pyproject.toml",
    "requirements.txt",
    "go.mod",
    "mix.exs",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
];
/// Their pages are not the app's source.
const NOT_SOURCE: [&str; 5] = ["node_modules", "vendor", "public", "dist", "coverage"];

#[derive(Clone, Copy)]
pub enum Html {
    FromDevServer,
    /// A plugin may render it, or another server.
    Unknown,
    /// A guess from this file.
    FromOtherServer(&'static str),
}

impl Html {
    pub fn of_vite_app(folder: &Path) -> Self {
        if has_index(folder, DEEPEST) {
            return Self::FromDevServer;
        }
        let sign = OTHER_SERVERS.iter().find(|name| folder.join(name).exists());
        sign.map_or(Self::Unknown, |name| Self::FromOtherServer(name))
    }

    /// Why the plugin may not reach the pages. It follows "because".
    pub fn doubt(self) -> Option<String> {
        match self {
            Self::FromDevServer => None,
            Self::Unknown => Some(
                "there is no index.html. That is fine if a Vite plugin renders the pages".into(),
            ),
            Self::FromOtherServer(sign) => Some(format!(
                "another server seems to make the HTML: there is a {sign}, and no index.html"
            )),
        }
    }
}

fn has_index(folder: &Path, depth: usize) -> bool {
    let is_source = |name: &str| !name.starts_with('.') && !NOT_SOURCE.contains(&name);
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    folder.join("index.html").exists()
        || depth > 0
            && entries.any(|entry| {
                is_source(&entry.file_name().to_string_lossy())
                    && has_index(&entry.path(), depth - 1)
            })
}
