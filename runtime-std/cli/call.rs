//! `call`: one tool call from a shell.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use wu_mcp_std::PageInfo;

use crate::session::{Outcome, Session};
use crate::visit::{self, Visit, describe};
use crate::{Result, exit_code, files, inert, settings, warn};

#[derive(clap::Args)]
pub struct Options {
    /// Such as wu_snapshot, or app_<name> for one of the page's actions
    tool: String,
    /// The tool's arguments as a JSON object; - reads them from stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// The page to use where several are open; `call wu_pages` lists them
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    page: Option<String>,
    /// Save the result's image here
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    #[command(flatten)]
    visit: visit::Options,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let tool = options.tool.trim();
    let arguments = read_arguments(&options.arguments, tool)?;
    let config = settings::config(settings::project()?.as_ref())?;
    let visit = Visit::begin(config, &options.visit)?;
    let parsed: Value = serde_json::from_str(&arguments).unwrap_or_default();
    let calls = calls_in(tool, &parsed);
    let outcome = Session::with(&visit.server, |session| {
        if !(visit.is_agent && tool.starts_with("app_")) {
            check_listed(&visit, session, tool)?;
        }
        match (&options.page, calls.first()) {
            (Some(id), _) => select_page(&visit, session, id.trim())?,
            (None, Some(("wu_open", arguments))) => wait_for_lender(&visit, arguments),
            (None, Some(("wu_console", arguments))) if arguments["source"] == "server" => {}
            (None, first) => wait_for_sole_page(&visit, first.map_or(tool, |(name, _)| name))?,
        }
        // With no page, the call itself gives the better error.
        if visit.server.is_connected() {
            // A page sends its actions after it logs in, and an app may register them later still.
            let mut names = calls.iter().map(|(name, _)| *name);
            let awaited = names.find(|name| name.starts_with("app_")).unwrap_or(tool);
            visit.wait_until(|| check_listed(&visit, session, awaited).is_ok());
            check_listed(&visit, session, tool)?;
        }
        session.call(tool, &arguments)
    })?;
    match writeln!(io::stdout(), "{}", inert(&outcome.text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            return Err(format!(
                "the call ran, but its result cannot be printed: {error}"
            ));
        }
        _ => {}
    }
    if let Some(note) = &outcome.note {
        warn(note);
    }
    // A flow that has failed may have taken a picture before.
    if !outcome.is_error || outcome.image_base64.is_some() {
        save_image(&outcome, options.image.as_deref())?;
    }
    Ok(exit_code(!outcome.is_error))
}

/// The tools that will run, each with its arguments.
fn calls_in<'a>(tool: &'a str, arguments: &'a Value) -> Vec<(&'a str, &'a Value)> {
    let named = |step: &'a Value| Some((step["tool"].as_str()?, &step["args"]));
    match arguments["steps"].as_array().filter(|_| tool == "wu_run") {
        Some(steps) => steps.iter().filter_map(named).collect(),
        None => vec![(tool, arguments)],
    }
}

/// The arguments as one line of JSON.
fn read_arguments(given: &str, tool: &str) -> Result<String> {
    let text = match given {
        "-" => io::read_to_string(io::stdin()).map_err(|e| format!("cannot read stdin: {e}"))?,
        _ => given.to_owned(),
    };
    let problem = match serde_json::from_str::<&RawValue>(files::without_bom(&text)) {
        // Valid JSON has line breaks only between tokens.
        Ok(json) if json.get().starts_with('{') => {
            return Ok(json.get().replace(['\r', '\n'], " "));
        }
        Ok(json) if tool == "wu_run" && json.get().starts_with('[') => {
            return Ok(format!(r#"{{"steps":{json}}}"#).replace(['\r', '\n'], " "));
        }
        Ok(_) => "found another kind of value".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(format!(
        "the arguments are not a JSON object: {problem}. Quote them for the shell, \
         as in '{{\"text\":\"Save\"}}', or give - and pipe them in."
    ))
}

fn check_listed(visit: &Visit, session: &mut Session, tool: &str) -> Result<()> {
    let names = session.tool_names()?;
    if names.iter().any(|name| name == tool) {
        return Ok(());
    }
    let hint = match visit.is_agent {
        true => "",
        false => " WU_MCP_PROFILE=agent has more.",
    };
    let names = names.join(", ");
    Err(format!(
        "there is no tool {tool:?}. These exist: {names}.{hint}"
    ))
}

fn select_page(visit: &Visit, session: &mut Session, id: &str) -> Result<()> {
    if !visit.is_agent {
        return Err("--page needs WU_MCP_PROFILE=agent".into());
    }
    visit.wait_until(|| visit.server.pages().iter().any(|page| page.id == id));
    let outcome = session.call("wu_pages", &json!({ "select": id }).to_string())?;
    match outcome.is_error {
        false => Ok(()),
        true if visit.server.is_connected() => {
            Err(choose(&format!("no page has the id {id:?}"), visit))
        }
        true => Err(outcome.text),
    }
}

/// `wu_open` needs no page, unless it copies the login of a tab.
fn wait_for_lender(visit: &Visit, arguments: &Value) {
    if matches!(arguments["login"].to_string().trim_matches('"'), "true") {
        visit.wait_until(|| visit.server.pages().iter().any(|page| !page.opened));
    }
}

fn wait_for_sole_page(visit: &Visit, tool: &str) -> Result<()> {
    let has_own_page = || visit.server.pages().iter().any(is_opened_by_a_shell);
    let pages = visit.wait_for_pages(|| tool != "wu_pages" && has_own_page());
    let tabs = pages.iter().filter(|page| !page.opened).count();
    let candidates = if tabs > 0 { tabs } else { pages.len() };
    let has_choice = candidates > 1 && !has_own_page() && visit.is_agent;
    if has_choice && !matches!(tool, "wu_pages" | "wu_conexion") {
        return Err(choose("several pages are open", visit));
    }
    Ok(())
}

/// The relay sends a shell's calls there. docs/wire-protocol.md has the form of these ids.
fn is_opened_by_a_shell(page: &PageInfo) -> bool {
    page.id.starts_with("opened-shell-")
}

fn choose(problem: &str, visit: &Visit) -> String {
    let pages: Vec<_> = visit.server.pages().iter().map(describe).collect();
    let pages = pages.join("\n  ");
    format!("{problem}. Choose one with --page ID:\n  {pages}")
}

fn save_image(outcome: &Outcome, path: Option<&Path>) -> Result<()> {
    match (&outcome.image_base64, path) {
        (Some(base64), Some(path)) => {
            let bytes = data_encoding::BASE64.decode(base64.as_bytes());
            let bytes = bytes.map_err(|error| format!("the page's image is damaged: {error}"))?;
            fs::write(path, bytes).map_err(|error| files::cannot_write(path, &error))?;
        }
        (Some(_), None) => warn("the result has an image, which --image FILE would save"),
        (None, Some(_)) => return Err("the call ran, but its result has no image to save".into()),
        (None, None) => {}
    }
    Ok(())
}
