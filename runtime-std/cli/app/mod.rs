//! The web apps of a project: each one's framework and config file.

mod framework;
mod html;
mod workspace;

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use self::framework::Framework;
pub use self::html::Html;
use crate::{files, package};

pub fn for_other_servers(root: &Path) -> String {
    format!(
        "No Vite, SvelteKit, Astro, Nuxt, React Router or Next app is here. With any other dev \
         server, {}",
        script_steps(root)
    )
}

fn script_steps(folder: &Path) -> String {
    format!(
        "leave `{} wu-mcp-server script ORIGIN` running, where ORIGIN is like \
         http://localhost:4200, and put this first in the page's <head>, in development only:\n\n    \
         <script src=\"http://127.0.0.1:19180/@wu-mcp/connect\" crossorigin></script>",
        package::runner_to_suggest(folder)
    )
}

pub struct App {
    pub folder: PathBuf,
    pub framework: Framework,
    /// It may not exist yet.
    pub config: PathBuf,
    manifest: Manifest,
}

/// A folder's `package.json`. One that cannot be read says nothing; npm names its fault.
struct Manifest(Value);

impl Manifest {
    fn of(folder: &Path) -> Self {
        let text = files::read(&folder.join("package.json")).ok().flatten();
        Self(
            serde_json::from_str(files::without_bom(&text.unwrap_or_default())).unwrap_or_default(),
        )
    }

    fn has(&self, package: &str) -> bool {
        let lists = ["dependencies", "devDependencies"];
        lists.iter().any(|list| self.0[list].get(package).is_some())
    }

    /// The words after `program` in the script that starts the dev server with it.
    fn dev_arguments(&self, program: &str) -> Option<Vec<&str>> {
        ["dev", "start"].iter().find_map(|script| {
            let mut words = self.0["scripts"][script]
                .as_str()?
                .split([' ', '=', '"', '\'']);
            words.find(|word| *word == program)?;
            let own = words.take_while(|word| !matches!(*word, "&&" | "&" | "||" | ";"));
            Some(own.filter(|word| !word.is_empty()).collect())
        })
    }
}

/// The app at `root`. In a workspace, the members that depend on our package, or else all apps.
pub fn all_in(root: &Path) -> Vec<App> {
    let members = workspace::members(root, &Manifest::of(root).0);
    let is_workspace = !members.is_empty();
    let folders = [root.to_owned()].into_iter().chain(members);
    let mut apps: Vec<_> = folders.filter_map(App::at).collect();
    if is_workspace {
        let asks = |app: &App| app.folder != root && app.manifest.has(package::NAME);
        match apps.iter().any(asks) {
            true => apps.retain(|app| app.has_pages() && app.folder == root || asks(app)),
            false => apps.retain(App::has_pages),
        }
    }
    apps
}

/// Whether the project, or a member of its workspace, depends on the WU framework.
pub fn uses_wu(root: &Path) -> bool {
    let manifest = Manifest::of(root);
    let members = workspace::members(root, &manifest.0);
    let mut manifests = members.iter().map(|folder| Manifest::of(folder));
    manifest.has("wu-framework") || manifests.any(|member| member.has("wu-framework"))
}

impl App {
    fn at(folder: PathBuf) -> Option<Self> {
        let manifest = Manifest::of(&folder);
        let config_of = |framework: Framework| {
            let kind = framework.config_kind();
            let arguments = manifest.dev_arguments(kind).unwrap_or_default();
            let named = (arguments.windows(2)).find(|pair| matches!(pair[0], "-c" | "--config"));
            let usual = (framework.config_endings().iter())
                .map(|ending| folder.join(format!("{kind}.config.{ending}")));
            let mut candidates = named
                .map(|pair| folder.join(pair[1]))
                .into_iter()
                .chain(usual);
            candidates.find(|file| file.exists())
        };
        let is_used = |framework: &Framework| match *framework {
            Framework::SvelteKit | Framework::ReactRouter => manifest.has(framework.package()),
            _ if config_of(*framework).is_some() => true,
            // With no config, the package may be there for types or for tests.
            _ if manifest.dev_arguments(framework.package()).is_some() => true,
            Framework::Vite => manifest.has("vite") && folder.join("index.html").exists(),
            _ => manifest.has(framework.package()) && config_of(Framework::Vite).is_none(),
        };
        let framework = Framework::ALL.into_iter().find(is_used)?;
        let new = folder.join(format!("{}.config.mjs", framework.config_kind()));
        Some(Self {
            config: config_of(framework).unwrap_or(new),
            folder,
            framework,
            manifest,
        })
    }

    /// A workspace's libraries have Vite configs and frameworks' packages too.
    fn has_pages(&self) -> bool {
        let arguments = self.manifest.dev_arguments(self.framework.config_kind());
        let is_served = arguments.is_some_and(|words| !words.contains(&"build"));
        is_served
            || match self.framework {
                Framework::Vite => self.folder.join("index.html").exists(),
                _ => self.config.exists(),
            }
    }

    pub fn html(&self) -> Html {
        match self.framework {
            Framework::Vite => Html::of_vite_app(&self.folder),
            _ => Html::FromDevServer,
        }
    }

    pub fn for_other_html(&self) -> String {
        let steps = script_steps(&self.folder);
        format!("If another server makes the HTML, {steps}")
    }

    /// A sentence on why the plugin may do nothing, with what to do then.
    pub fn warning(&self, config_doubt: Option<&str>) -> Option<String> {
        let remedy =
            "If no page connects, put it where that function takes the framework's options.";
        let (cause, remedy) = match config_doubt {
            Some(doubt) => (doubt.to_owned(), remedy.to_owned()),
            None => (self.html().doubt()?, self.for_other_html()),
        };
        Some(format!(
            "The plugin may have no effect, because {cause}. {remedy}"
        ))
    }

    /// What to add to the config by hand.
    pub fn lines(&self) -> String {
        let text = files::read(&self.config).ok().flatten().unwrap_or_default();
        let is_typescript = self.config.to_string_lossy().ends_with("ts");
        (self.framework).lines(text.contains("module.exports"), is_typescript)
    }
}

impl fmt::Display for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.framework.name(), self.config.display())
    }
}
