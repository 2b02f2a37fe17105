//! The command line.

mod app;
mod call;
mod client;
mod config_edit;
mod doctor;
mod files;
mod init;
mod package;
mod project;
mod session;
mod settings;
mod visit;
mod writer;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An error here is a finished message for a person: the cause, then the remedy.
type Result<T> = std::result::Result<T, String>;

/// Links an MCP client to a running web page. With no command, serves MCP on stdin and stdout.
#[derive(Parser)]
#[command(name = "wu-mcp-server", version, after_help = variables_help())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Set this project up: a token, a port, the MCP client's entry and the dev server's config
    Init(init::Options),
    /// Check each link from the configuration to the page
    Doctor(visit::Options),
    /// Call one tool and print its result
    Call(call::Options),
    /// Serve the bridge to the pages of any dev server, through one script tag (with npx)
    #[command(disable_help_flag = true)]
    Script {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn variables_help() -> String {
    let own =
        "WU_MCP_PROJECT        Where to look for a project, given no token [the working folder]";
    format!("{}\n  {own}", wu_mcp_std::VARIABLES_HELP.trim_end())
}

fn main() -> ExitCode {
    // Every editor window starts a relay, and that start should not pay for a parser.
    let has_arguments = std::env::args_os().len() > 1;
    let outcome = match has_arguments.then(|| Cli::parse().command).flatten() {
        None => return serve(),
        Some(Command::Init(options)) => init::run(options),
        Some(Command::Doctor(options)) => Ok(doctor::run(&options)),
        Some(Command::Call(options)) => call::run(&options),
        Some(Command::Script { .. }) => Err(format!(
            "`script` is a part of the npm package. {} Then run `npx wu-mcp-server script`.",
            package::HOW_TO_INSTALL
        )),
    };
    outcome
        .inspect_err(|e| warn(e))
        .unwrap_or(ExitCode::FAILURE)
}

fn serve() -> ExitCode {
    match settings::project_to_serve() {
        Ok(None) => wu_mcp_std::main(),
        Ok(Some(project)) => wu_mcp_std::main_with(settings::config_to_serve(&project)),
        Err(problem) => {
            warn(problem);
            ExitCode::from(2)
        }
    }
}

fn exit_code(has_succeeded: bool) -> ExitCode {
    ExitCode::from(u8::from(!has_succeeded))
}

/// Prints a line. Unlike `println!`, it does not panic once a reader such as `head` has left.
fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", inert(line));
}

fn warn(line: impl Display) {
    let _ = writeln!(io::stderr(), "wu-mcp-server: {}", inert(line));
}

/// Escapes what a terminal would obey, in the form that leaves JSON's meaning as it was.
fn inert(line: impl Display) -> String {
    let mut text = String::new();
    for character in line.to_string().replace("\r\n", "\n").chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}
