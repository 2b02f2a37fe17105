//! Our entry in Codex's TOML file.

use toml_edit::{DocumentMut, Item, Table, Value};

use super::{Document, ENTRY_NAME, Entry};
use crate::Result;

const SERVERS_KEY: &str = "mcp_servers";

pub struct Toml {
    document: DocumentMut,
    crlf: bool,
}

impl Toml {
    pub fn parse(text: &str) -> Result<Self> {
        // The library's own message quotes the line, which may hold a secret.
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|b| *b == b'\n').count();
            format!("{} on line {line}", error.message().trim_end())
        })?;
        let crlf = text.contains("\r\n");
        Ok(Self { document, crlf })
    }
}

impl Document for Toml {
    fn entry(&self) -> Option<Entry> {
        let servers = self.document.get(SERVERS_KEY)?;
        let entry = servers.get(ENTRY_NAME)?.as_table_like()?;
        let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let command = entry.get("command").and_then(Item::as_value);
        let args = entry.get("args").and_then(Item::as_array);
        let env = entry.get("env").and_then(Item::as_table_like);
        Some(Entry {
            command: command.map(text).unwrap_or_default(),
            args: args.into_iter().flatten().map(text).collect(),
            env: (env.iter().flat_map(|env| env.iter()))
                .filter_map(|(name, item)| Some((name.to_owned(), text(item.as_value()?))))
                .collect(),
        })
    }

    fn with_entry(&mut self, wanted: &Entry) -> Result<String> {
        if self.document.is_empty() {
            // Comments with no key after them would end up below our entry, and a
            // `#:schema` line only counts at the top.
            let comments = self.document.trailing().as_str().unwrap_or("").trim_end();
            if !comments.is_empty() {
                let heading = format!("{comments}\n\n");
                self.document.decor_mut().set_prefix(heading);
            }
            self.document.set_trailing("");
        }
        let entry = table(table(self.document.as_item_mut(), SERVERS_KEY)?, ENTRY_NAME)?;
        set(entry, "command", &wanted.command);
        match wanted.args.is_empty() {
            true => remove(entry, "args"),
            false => entry["args"] = toml_edit::value(toml_edit::Array::from_iter(&wanted.args)),
        }
        if !wanted.env.is_empty() || entry.get("env").is_some() {
            let env = table(entry, "env")?;
            for (name, value) in &wanted.env {
                set(env, name, value);
            }
            wanted.unwanted().for_each(|name| remove(env, name));
        }

        let text = self.document.to_string();
        // The library writes LF.
        Ok(match self.crlf {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text,
        })
    }
}

/// The table under `name`, made in its parent's style where it is missing.
fn table<'a>(parent: &'a mut Item, name: &str) -> Result<&'a mut Item> {
    let inline = parent.is_inline_table();
    let item = parent[name].or_insert(if inline {
        toml_edit::value(toml_edit::InlineTable::new())
    } else {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    });
    if !item.is_table_like() {
        return Err(format!("\"{name}\" is not a table"));
    }
    Ok(item)
}

/// Keeps the comment that follows an old value.
fn set(table: &mut Item, name: &str, text: &str) {
    let mut value = Value::from(text);
    if let Some(old) = table.get(name).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[name] = Item::Value(value);
}

fn remove(table: &mut Item, name: &str) {
    table.as_table_like_mut().and_then(|t| t.remove(name));
}
