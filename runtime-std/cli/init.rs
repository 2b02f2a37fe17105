//! `init`: a token, a port, a client's entry and the dev server's config, for the project in the
//! working folder.

use std::path::Path;
use std::process::ExitCode;

use similar::TextDiff;
use wu_mcp_std::Config;

use crate::app::{self, App, Html};
use crate::client::{Client, Entry, TOKEN};
use crate::config_edit::{self, Change, Edit};
use crate::project::{Project, Store, current_folder};
use crate::writer::Writer;
use crate::{Result, files, package, say, warn};

#[derive(clap::Args)]
pub struct Options {
    /// The client to set up; may be repeated [default: those that have our entry, or else those
    /// that have a file in the project, or else claude]
    #[arg(long = "client", value_name = "CLIENT", ignore_case = true)]
    clients: Vec<Client>,
    /// Write an entry with no path, port or secret, which a team can commit
    #[arg(long)]
    shared: bool,
    /// Leave the dev server's config alone, and print the lines that it needs
    #[arg(long)]
    no_edit: bool,
    /// Also let pages connect under this name, such as shop.localhost; may be repeated
    #[arg(long = "allow-host", value_name = "NAME")]
    hosts: Vec<String>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let store = Store::open()?;
    let here = current_folder()?;
    let root = project_root(&store, &here)?;
    let writer = store.writer()?;
    let (mut project, outer) = match store.get(root)? {
        Some(project) => (project, None),
        None => (store.draft(root)?, store.find(root).ok().flatten()),
    };
    allow_hosts(&mut project, &options.hosts)?;
    let apps = app::all_in(root);
    let program = package::program(apps.iter().map(|app| &*app.folder).chain([root]))?;
    let clients = chosen_clients(root, &options.clients);
    let uses_wu = app::uses_wu(root);

    // One file that cannot be used stops the run before anything is written.
    let mut entries = Vec::new();
    for client in Client::one_for_each_file(clients.iter().copied(), root) {
        let old = client.entry(root)?;
        let is_new = old.is_none();
        let mut entry = match old {
            Some(old) if old.is_shared() => old,
            _ if options.shared => Entry::for_a_team(root, &program, client)?,
            old => Entry::for_this_machine(&project, &program, old.as_ref())?,
        };
        if is_new && !uses_wu {
            entry.omit_tools_for_wu();
        }
        client.edited(root, &entry)?;
        entries.push((client, entry));
    }
    let token = store.save(&project, &writer)?;
    say(format_args!("Project  {}", root.display()));
    say(format_args!("Port     {}", project.port));
    say(format_args!(
        "Token    {} ({token})",
        project.token_file.display()
    ));
    if !project.hosts.is_empty() {
        let hosts = project.hosts.join(", ");
        say(format_args!(
            "Names    {hosts} (a running MCP client needs a restart for a new one)"
        ));
    }
    for (client, entry) in &entries {
        add_entry(*client, root, entry, &writer)?;
    }
    for app in &apps {
        set_up(app, options.no_edit, &writer);
    }
    if apps.is_empty() {
        say(format_args!("\n{}", app::for_other_servers(root)));
    }
    if let Some(outer) = outer {
        say(format_args!(
            "\nThis folder was part of the project {}, whose clients will no longer see its \
             pages. To undo that, delete {}.",
            outer.root.display(),
            store.folder_of(root).display()
        ));
    }
    say_what_is_next(&clients, root);
    if files::have_other_owners(root, &project.token_file) {
        warn(
            "the project's folder belongs to another user, who cannot read this token. \
             Run `init` as the user who runs the editor and the dev server.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn say_what_is_next(clients: &[Client], root: &Path) {
    say("\nStart the dev server, and open the app on localhost.");
    let mut steps: Vec<_> = clients.iter().map(|client| client.next_step()).collect();
    steps.dedup();
    steps.iter().for_each(say);
    let runner = package::runner(root).map_or(String::new(), |name| format!("{name} "));
    say(format_args!(
        "With the page open, `{runner}wu-mcp-server doctor` checks the link."
    ));
    for objection in clients.iter().filter_map(|client| client.objection(root)) {
        warn(objection);
    }
}

/// The nearest folder that looks like the top of a project, or else `here`.
fn project_root<'a>(store: &Store, here: &'a Path) -> Result<&'a Path> {
    if store.home.starts_with(here) {
        return Err(format!(
            "{} is or holds your home folder, where the token is kept. \
             Run `init` in the project's own folder.",
            here.display()
        ));
    }
    let is_top = |folder: &&Path| {
        folder.join("package.json").exists()
            || folder.join(".git").exists()
            || Client::all().any(|client| client.file(folder).exists())
            || store.folder_of(folder).exists()
    };
    let mut below_home = here.ancestors().take_while(|f| !store.home.starts_with(f));
    Ok(below_home.find(is_top).unwrap_or(here))
}

fn allow_hosts(project: &mut Project, typed: &[String]) -> Result<()> {
    for name in typed.iter().flat_map(|names| names.split(',')) {
        // The relay's own rule, so that the two cannot differ.
        let checked = Config::builder()
            .insecure(true)
            .allowed_hosts([name])
            .build();
        let checked = checked.map_err(|_| {
            format!("--allow-host takes a name like shop.localhost, with no wildcard, not {name:?}")
        })?;
        for host in checked.allowed_hosts() {
            if !project.hosts.contains(host) {
                project.hosts.push(host.clone());
            }
        }
    }
    Ok(())
}

fn chosen_clients(root: &Path, named: &[Client]) -> Vec<Client> {
    let has_entry = |client: &Client| matches!(client.entry(root), Ok(Some(_)));
    let has_file = |client: &Client| client.file(root).exists();
    let with_old_file = |client: Client| match client {
        Client::Vscode if has_entry(&Client::VscodeFolder) => vec![client, Client::VscodeFolder],
        _ => vec![client],
    };
    let with_new_file = |client: Client| match client {
        Client::VscodeFolder => Client::Vscode,
        _ => client,
    };
    let choices: [Vec<_>; 3] = [
        named.iter().copied().flat_map(with_old_file).collect(),
        Client::one_for_each_file(Client::all().filter(has_entry), root),
        Client::one_for_each_file(Client::all().filter(has_file).map(with_new_file), root),
    ];
    let choice = choices.into_iter().find(|clients| !clients.is_empty());
    choice.unwrap_or(vec![Client::Claude])
}

/// Reads the file afresh, since one client's file may be a link to another's.
fn add_entry(client: Client, root: &Path, entry: &Entry, writer: &Writer) -> Result<()> {
    let path = client.file(root);
    let old = client.entry(root)?;
    let is_kept = entry.is_shared() && old.as_ref().is_some_and(Entry::is_shared);
    let outcome = match client.edited(root, entry)?.filter(|_| !is_kept) {
        None => "unchanged",
        Some(text) => {
            writer.write(&path, &text)?;
            match old {
                Some(old) if old.env.contains_key(TOKEN) => {
                    "updated; WU_MCP_TOKEN is removed, and the page needs the new token and port"
                }
                _ if entry.is_shared() => "shared; commit it, and each teammate runs `init` once",
                None => "added; it holds this machine's paths, which --shared would leave out",
                Some(_) => "updated for this machine",
            }
        }
    };
    say(format_args!("Entry    {} ({outcome})", path.display()));
    Ok(())
}

/// A config that cannot be edited is no failure: the lines do the same.
fn set_up(app: &App, no_edit: bool, writer: &Writer) {
    let apply = |change: &Change| {
        writer.write(&app.config, &change.new)?;
        show_change(app, change);
        Result::Ok(())
    };
    let (cause, first) = match (config_edit::edit(app), app.html()) {
        (Edit::Present { doubt, mend }, _) => {
            let outcome = mend.filter(|_| !no_edit).map(|change| apply(&change));
            if outcome != Some(Ok(())) {
                say(format_args!(
                    "App      {app} (unchanged; it has the plugin)"
                ));
            }
            outcome.and_then(Result::err).into_iter().for_each(warn);
            return app.warning(doubt.as_deref()).into_iter().for_each(say);
        }
        (Edit::NoPackage(cause), _) => (cause, format!("{} Then add", package::HOW_TO_INSTALL)),
        (_, html @ Html::FromOtherServer(_)) => (
            html.doubt().unwrap_or_default(),
            format!(
                "{}\n\nIf Vite does serve the pages, add",
                app.for_other_html()
            ),
        ),
        _ if no_edit => ("of --no-edit".into(), "Add".into()),
        (Edit::Refused(cause), _) => (cause, "Add".into()),
        (Edit::Changed { doubt, change }, _) => match apply(&change) {
            Ok(()) => {
                say(
                    "Remove any permission that the agent should not have. runScripts, for wu_evaluate, is off.",
                );
                return app.warning(doubt.as_deref()).into_iter().for_each(say);
            }
            Err(cause) => (format!("we {cause}"), "Add".into()),
        },
    };
    let cause = cause.trim_end_matches('.');
    say(format_args!("App      {app} (not edited, because {cause})"));
    say(format_args!(
        "\n{first} at the top of that file:\n\n{}",
        app.lines()
    ));
}

fn show_change(app: &App, Change { old, new }: &Change) {
    let outcome = if old.is_empty() { "created" } else { "edited" };
    let diff = TextDiff::from_lines(files::without_bom(old), files::without_bom(new));
    // No lines of context: a config may hold secrets.
    let mut lines = diff.unified_diff();
    say(format_args!("App      {app} ({outcome})\n"));
    say(lines.context_radius(0).missing_newline_hint(false));
}
