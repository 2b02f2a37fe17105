//! `doctor`: each link from the configuration to the page, and the remedy where one is broken.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::Value;
use wu_mcp_std::{Config, ErrorKind, PageInfo, PortState, Server};

use crate::app::{self, App, Html};
use crate::client::{Client, Entry, HOSTS, PORT, TOKEN, TOKEN_FILE};
use crate::config_edit::{self, Edit};
use crate::project::{Project, Store};
use crate::visit::{self, Visit, describe};
use crate::{Result, exit_code, files, package, say, settings};

const RUN_INIT: &str = "Run `wu-mcp-server init`, then restart the client.";

pub fn run(options: &visit::Options) -> ExitCode {
    let mut report = Report { is_healthy: true };
    check_all(&mut report, options);
    exit_code(report.is_healthy)
}

struct Report {
    is_healthy: bool,
}

impl Report {
    /// Prints a finding, and says whether it is a good one.
    fn check(&mut self, subject: &str, finding: Result<String>) -> bool {
        match &finding {
            Ok(text) => say(format_args!("ok    {subject:<14} {text}")),
            Err(text) => say(format_args!("FAIL  {subject:<14} {text}")),
        }
        self.is_healthy &= finding.is_ok();
        finding.is_ok()
    }

    /// For a step that later checks depend on.
    fn require<T>(&mut self, subject: &str, step: Result<T>) -> Option<T> {
        step.map_err(|text| self.check(subject, Err(text))).ok()
    }

    fn note(&self, subject: &str, text: impl Display) {
        say(format_args!("note  {subject:<14} {text}"));
    }
}

/// Stops at the first failure that leaves nothing more to learn.
fn check_all(report: &mut Report, options: &visit::Options) -> Option<()> {
    let project = report.require("configuration", settings::project())?;
    let config = report.require("configuration", settings::config(project.as_ref()))?;
    report.check("configuration", configuration(&config, project.as_ref()));
    if let Some(project) = &project {
        check_clients(report, project);
    }

    let visit = report.require("port", Visit::begin(config, options))?;
    let holder = port_holder(&visit.server, project.as_ref());
    report.check("port", holder).then_some(())?;

    let pages = visit.wait_for_pages(|| false);
    let presence = visit.server.wait_for_page(Duration::ZERO);
    if let Some(project) = &project {
        check_apps(report, project, presence.is_ok());
    }
    let remedy = "The page's console may say more.";
    report.require(
        "page",
        presence.map_err(|error| format!("{error} {remedy}")),
    )?;
    for page in &pages {
        report.check("page", Ok(describe(page)));
        if report.check("round trip", round_trip(&visit.server, page)) {
            check_permissions(report, &visit.server);
        }
    }
    Some(())
}

fn configuration(config: &Config, project: Option<&Project>) -> Result<String> {
    let source = match project {
        Some(project) if files::is_open_to_others(&project.token_file) => {
            return Err(format!(
                "other users can read {}. Delete it. {RUN_INIT}",
                project.token_file.display()
            ));
        }
        Some(project) if project.port != config.port() => {
            let port = project.port;
            return Err(format!(
                "this shell's {PORT} hides the project's port, {port}. Unset it."
            ));
        }
        Some(project) => format!("the project {}", project.root.display()),
        None => "this shell's WU_MCP_ variables, which hide anything that `init` set up".into(),
    };
    let profile = format!("{:?}", config.profile()).to_lowercase();
    Ok(format!("{profile} profile, from {source}"))
}

fn check_clients(report: &mut Report, project: &Project) {
    let mut has_entry = false;
    for client in Client::one_for_each_file(Client::all(), &project.root) {
        if let Some(entry) = client.entry(&project.root).transpose() {
            let file = client.file(&project.root).display().to_string();
            let finding = entry.and_then(|entry| match entry_fault(&entry, project) {
                Some(fault) => Err(format!("in {file}, {fault}")),
                None => client.objection(&project.root).map_or(Ok(file), Err),
            });
            report.check("client", finding);
            has_entry = true;
        }
    }
    if !has_entry {
        let text = "no file here has our entry. `wu-mcp-server init --client NAME` adds it.";
        report.note("client", text);
    }
}

fn entry_fault(entry: &Entry, project: &Project) -> Option<String> {
    let differs = |name, wanted: &str| entry.env.get(name).map(|v| v.trim()) != Some(wanted);
    let command = Path::new(&entry.command);
    let fault = if entry.is_shared() {
        let runner = entry.command.as_str();
        if !matches!(runner, "npx" | "yarn") || package::runner(&project.root).is_some() {
            return settings::config_of(entry, project).err();
        }
        return Some(format!(
            "{runner} finds no wu-mcp-server here. Install the project's packages."
        ));
    } else if entry.env.contains_key(TOKEN) {
        "the entry holds a token"
    } else if differs(TOKEN_FILE, &project.token_file.to_string_lossy())
        || differs(PORT, &project.port.to_string())
    {
        "the token file or the port is that of another machine or folder"
    } else if !project.hosts.is_empty() && differs(HOSTS, &project.hosts.join(",")) {
        "the allowed names are not those of the project"
    } else if command.is_absolute() && !command.is_file() {
        "the command does not exist"
    } else {
        return settings::config_of(entry, project).err();
    };
    Some(format!("{fault}. {RUN_INIT}"))
}

/// A config may get the plugin in a way that we cannot see, so a page that is here settles it.
fn check_apps(report: &mut Report, project: &Project, has_page: bool) {
    let apps = app::all_in(&project.root);
    if apps.is_empty() && !has_page {
        report.note("app", app::for_other_servers(&project.root));
    }
    for app in apps {
        check_app(report, &app, has_page);
    }
}

fn check_app(report: &mut Report, app: &App, has_page: bool) {
    let init = format!(
        "`{} wu-mcp-server init`",
        package::runner_to_suggest(&app.folder)
    );
    let missing_step = match (config_edit::edit(app), app.html()) {
        (Edit::Present { doubt, mend }, _) => {
            if mend.is_some() {
                let fault = "our lines would fail a strict type check";
                report.note("app", format_args!("{app}: {fault}. {init} mends them."));
            }
            let step = "Start or restart its dev server, and open it on localhost.";
            return match app.warning(doubt.as_deref()) {
                _ if has_page => drop(report.check("app", Ok(app.to_string()))),
                Some(warning) => report.note("app", format_args!("{app}: {warning}")),
                None => drop(report.check("app", Ok(format!("{app} is set up. {step}")))),
            };
        }
        (Edit::NoPackage(cause), _) => {
            format!("{cause}. {} Then run {init}.", package::HOW_TO_INSTALL)
        }
        (_, Html::FromOtherServer(_)) if has_page => return,
        (_, html @ Html::FromOtherServer(_)) => {
            let (cause, remedy) = (html.doubt().unwrap_or_default(), app.for_other_html());
            return report.note("app", format_args!("{app}: {cause}. {remedy}"));
        }
        (Edit::Changed { .. } | Edit::Refused(_), _) => format!(
            "the config does not load {}. {init} adds it, or prints the lines.",
            app.framework.entry_point()
        ),
    };
    match has_page {
        true => report.note("app", format_args!("{app}: {missing_step}")),
        false => drop(report.check("app", Err(format!("{app}: {missing_step}")))),
    }
}

fn port_holder(server: &Server, project: Option<&Project>) -> Result<String> {
    let port = server.local_addr().port();
    match (server.port_state(), project) {
        (PortState::Blocked(error), None) => Err(error.to_string()),
        (PortState::Blocked(error), Some(project)) => Err(format!(
            "{error} After a change of token, restart your MCP clients. To move this project to \
             a free port, delete {} and run `wu-mcp-server init`.",
            Store::open()?.folder_of(&project.root).display()
        )),
        (PortState::Holding, _) => Ok(format!(
            "{port} was free, so no MCP client is running the relay; doctor stands in for it"
        )),
        _ => Ok(format!("{port} is held by a relay with the same token")),
    }
}

fn round_trip(server: &Server, page: &PageInfo) -> Result<String> {
    let began = Instant::now();
    server
        .select_page(&page.id)
        .and_then(|()| server.call("status", "{}"))
        .or_else(|error| match error.kind() {
            // A program that is the page may have actions only.
            ErrorKind::Unsupported => server.call("list_actions", "{}"),
            _ => Err(error),
        })
        .map_err(|error| format!("{error} If the tab is stuck, reload it."))?;
    Ok(format!("{:.1?}", began.elapsed()))
}

/// A permission that is off is the app's choice, not a fault.
fn check_permissions(report: &mut Report, server: &Server) {
    let reply = match server.call("permissions", "{}") {
        Ok(reply) => serde_json::from_str(reply.as_str()).unwrap_or(Value::Null),
        Err(error) if error.kind() == ErrorKind::Unsupported => Value::Null,
        Err(error) => {
            report.check("permissions", Err(error.to_string()));
            return;
        }
    };
    let Some(flags) = reply["permissions"].as_object() else {
        return report.note("permissions", "this page's bridge does not report them");
    };
    let off = flags.iter().filter(|(_, on)| **on != true);
    let off: Vec<_> = off.map(|(flag, _)| flag.as_str()).collect();
    if off.is_empty() {
        report.check("permissions", Ok("all are on".into()));
    } else {
        let remedy = "Switch on those that you need in the dev server's config, or with \
                      wu.ai.init({ permissions }).";
        let off = off.join(", ");
        report.note("permissions", format_args!("off: {off}. {remedy}"));
    }
}
